package synced

import (
	"encoding/binary"
	"errors"
	"io"

	"hs2d/data/writable"
	"hs2d/storage/format"
)

// MaxRecord is the size of the largest record, block or column that is read.
const MaxRecord = 1 << 30

// ErrDamaged says that a file's lengths contradict each other.
var ErrDamaged = errors.New("the file is damaged")

// Cursor reads a file forwards. After an error it gives zeros, and Err has the error.
type Cursor struct {
	Err error
	// Offset is where the next byte comes from. It may be moved.
	Offset int64

	in        io.ReaderAt
	size      int64
	readAhead int64
	buffer    []byte
	start     int64 // of the buffer in the file
}

// NewCursor returns a cursor at the start of a file, which reads at least readAhead bytes at a time.
func NewCursor(in io.ReaderAt, size, readAhead int64) *Cursor {
	return &Cursor{in: in, size: size, readAhead: readAhead}
}

// Close lets the cursor's buffer be reused.
func (c *Cursor) Close() {
	format.PutBuffer(c.buffer)
	c.buffer = nil
}

// Fail notes an error, unless it is nil or there has been one.
func (c *Cursor) Fail(err error) {
	if c.Err == nil {
		c.Err = err
	}
}

// Skip moves past n bytes, which must be there.
func (c *Cursor) Skip(n int64) {
	switch {
	case n < 0:
		c.Fail(ErrDamaged)
	case n > c.size-c.Offset:
		c.Fail(format.ErrTruncated)
	case c.Err == nil:
		c.Offset += n
	}
}

// Take returns the next n bytes, which last until the next call.
func (c *Cursor) Take(n int64) []byte {
	from := c.Offset
	if c.Skip(n); n > MaxRecord {
		c.Fail(errors.New("a record is larger than 1 GiB"))
	}
	if c.Err == nil && (from < c.start || c.Offset > c.start+int64(len(c.buffer))) {
		format.PutBuffer(c.buffer)
		c.buffer, c.start = format.GetBuffer(int(min(max(n, c.readAhead), c.size-from))), from
		c.Err = format.ReadFull(c.in, c.buffer, from)
	}
	if c.Err != nil {
		return nil
	}
	return c.buffer[from-c.start : c.Offset-c.start]
}

// Byte reads one byte.
func (c *Cursor) Byte() byte {
	if b := c.Take(1); b != nil {
		return b[0]
	}
	return 0
}

// Int reads a big-endian number of four bytes.
func (c *Cursor) Int() int64 {
	if b := c.Take(4); b != nil {
		return int64(int32(binary.BigEndian.Uint32(b)))
	}
	return 0
}

// VLong reads a variable-length number.
func (c *Cursor) VLong() int64 {
	first := c.Byte()
	c.Offset--
	n, _ := writable.VLong(c.Take(int64(writable.VLongSize(first))))
	return n
}

// Text reads a string behind its variable-length size.
func (c *Cursor) Text() string { return string(c.Take(c.VLong())) }

// AppendText adds what [Cursor.Text] reads.
func AppendText[T string | []byte](dst []byte, text T) []byte {
	return append(writable.AppendVLong(dst, int64(len(text))), text...)
}

// AppendInt adds what [Cursor.Int] reads.
func AppendInt(dst []byte, n int) []byte { return binary.BigEndian.AppendUint32(dst, uint32(n)) }
