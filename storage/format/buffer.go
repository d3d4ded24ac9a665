package format

import (
	"errors"
	"io"
	"math/bits"
	"sync"
)

// Pooled buffers have sizes that are powers of two in this range.
const (
	minBufferBits = 12
	maxBufferBits = 26
)

var buffers [maxBufferBits + 1]sync.Pool

// GetBuffer returns n bytes with unspecified contents. A scan reads gigabytes through
// such buffers, and reusing them spares the clearing and the collector.
func GetBuffer(n int) []byte {
	class := max(bits.Len(uint(max(n, 1)-1)), minBufferBits)
	if class > maxBufferBits {
		return make([]byte, n)
	}
	if buffer, ok := buffers[class].Get().(*[]byte); ok {
		return (*buffer)[:n]
	}
	return make([]byte, n, 1<<class)
}

// PutBuffer gives up a buffer, which may be nil. Nothing may refer to it afterwards.
func PutBuffer(buffer []byte) {
	if class := bits.Len(uint(cap(buffer))) - 1; class >= minBufferBits && class <= maxBufferBits {
		buffers[class].Put(&buffer)
	}
}

// ErrTruncated says that a file ends before what its own metadata describes.
var ErrTruncated = errors.New("the file is cut short")

// ReadFull fills buffer from an offset of a file.
func ReadFull(in io.ReaderAt, buffer []byte, offset int64) error {
	n, err := in.ReadAt(buffer, offset)
	switch {
	case n == len(buffer):
		return nil
	case errors.Is(err, io.EOF):
		return ErrTruncated
	}
	return err
}
