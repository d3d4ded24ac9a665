package avro

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"hs2d/storage/codec"
	"hs2d/storage/format"
)

const (
	magic    = "Obj\x01"
	syncSize = 16

	schemaKey = "avro.schema"
	codecKey  = "avro.codec"
	zoneKey   = "writer.time.zone" // written by Hive since 3.1

	maxHeaderSize = 64 << 20
	maxBlockSize  = 512 << 20 // compressed or not
)

var codecs = map[string]*codec.Codec{
	"null": codec.None, "deflate": codec.Deflate, "snappy": codec.Snappy, "bzip2": codec.Bzip2, "zstandard": codec.Zstd,
}

func codecNamed(name string) (*codec.Codec, error) {
	c := codecs[cmp.Or(name, "null")]
	if c == nil {
		return nil, fmt.Errorf("the Avro codec %q is not supported", name)
	}
	return c, nil
}

// compress appends a block's bytes. Snappy, having no checksum, is followed by one.
func compress(c *codec.Codec, dst, rows []byte) ([]byte, error) {
	dst, err := c.Compress(dst, rows)
	if c == codec.Snappy {
		dst = binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(rows))
	}
	return dst, err
}

func decompress(c *codec.Codec, dst, block []byte) ([]byte, error) {
	if c != codec.Snappy {
		return c.Decompress(dst, block, maxBlockSize)
	}
	end := len(block) - crc32.Size
	if end < 0 {
		return nil, errDamaged
	}
	rows, err := c.Decompress(dst, block[:end], maxBlockSize)
	if err == nil && crc32.ChecksumIEEE(rows) != binary.BigEndian.Uint32(block[end:]) {
		err = errors.New("the checksum of an Avro block is wrong")
	}
	return rows, err
}

type header struct {
	metadata map[string]string
	sync     []byte
	// syncAt is where the header's own marker starts, before the first block.
	syncAt int64
}

// readHeader reads ever more of a file, until it has the whole header.
func readHeader(in io.ReaderAt, size int64) (header, error) {
	for length := int64(16 << 10); ; length *= 8 {
		start := make([]byte, min(length, size))
		if err := format.ReadFull(in, start, 0); err != nil {
			return header{}, err
		}
		c := newCursor(start)
		if string(c.take(int64(len(magic)))) != magic {
			return header{}, errors.New("not an Avro file")
		}
		h := header{metadata: map[string]string{}}
		for left := c.run(); left > 0 && c.err == nil; left = c.next(left) {
			key := string(c.bytes())
			h.metadata[key] = string(c.bytes())
		}
		h.syncAt = int64(c.at)
		h.sync = slices.Clone(c.take(syncSize))
		switch {
		case c.err == nil:
			return h, nil
		case length >= min(size, maxHeaderSize):
			return header{}, errors.New("the header of the Avro file is damaged or cut short")
		}
	}
}

// window reads a file forwards through a buffer.
type window struct {
	in     io.ReaderAt
	size   int64
	buffer []byte
	from   int64 // of buffer in the file
}

const readAhead = 1 << 20

// at returns n bytes from an offset, or as many as the file has. They last until the next call.
func (w *window) at(offset, n int64) ([]byte, error) {
	n = min(n, w.size-offset)
	if offset < w.from || offset+n > w.from+int64(len(w.buffer)) {
		w.close()
		w.buffer, w.from = format.GetBuffer(int(min(max(n, readAhead), w.size-offset))), offset
		if err := format.ReadFull(w.in, w.buffer, offset); err != nil {
			return nil, err
		}
	}
	return w.buffer[offset-w.from:][:n], nil
}

func (w *window) close() {
	format.PutBuffer(w.buffer)
	w.buffer = nil
}

// frame is what comes before a block's bytes.
type frame struct {
	rows, size int64
	length     int64 // of the frame itself
}

const maxFrameLength = 2 * binary.MaxVarintLen64

// parseFrame reads a frame that has the given number of the file's bytes after its start.
func parseFrame(data []byte, rest int64) (frame, error) {
	c := newCursor(data)
	f := frame{rows: c.long(), size: c.long(), length: int64(c.at)}
	switch {
	case f.rows < 0 || f.size < 0:
		return f, errDamaged
	case c.err != nil || f.size > rest-f.length-syncSize:
		return f, format.ErrTruncated
	case f.size > maxBlockSize:
		return f, fmt.Errorf("an Avro block is larger than %d bytes", maxBlockSize)
	}
	return f, nil
}
