package codec

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/anchore/go-lzo"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

func copyAll(dst, src []byte) ([]byte, error) { return append(dst, src...), nil }

func copyWithin(dst, src []byte, limit int) ([]byte, error) {
	if len(src) > limit {
		return nil, ErrTooLarge
	}
	return append(dst, src...), nil
}

// room returns dst with space for n more bytes, and that space.
func room(dst []byte, n int) (grown, space []byte) {
	grown = slices.Grow(dst, n)
	return grown, grown[len(dst) : len(dst)+n]
}

// growUntilFits serves the blocks that do not say how large they become. decode
// fills a space, or fails with tooSmall.
func growUntilFits(dst []byte, compressed, limit int, tooSmall error, decode func(space []byte) (int, error)) ([]byte, error) {
	size := cap(dst) - len(dst)
	if size < limit {
		size = max(size, 4*compressed, 256)
	}
	for ; ; size *= 2 {
		size = min(size, limit)
		grown, space := room(dst, size)
		n, err := decode(space)
		switch {
		case err == nil:
			return grown[:len(dst)+n], nil
		case !errors.Is(err, tooSmall):
			return nil, err
		case size == limit:
			return nil, ErrTooLarge
		}
	}
}

// maxSnappyRatio follows from the densest element, which copies 64 bytes with 3.
const maxSnappyRatio = 22

func decompressSnappy(dst, src []byte, limit int) ([]byte, error) {
	size, err := s2.DecodedLen(src)
	switch {
	case err != nil:
		return nil, err
	case size > limit:
		return nil, ErrTooLarge
	case size > maxSnappyRatio*len(src):
		return nil, s2.ErrCorrupt
	}
	grown, space := room(dst, size+snappySlack)
	if !decodeSnappyQuickly(space[:size], src) {
		_, err = s2.Decode(space, src)
	}
	return grown[:len(dst)+size], err
}

func compressSnappy(dst, src []byte) ([]byte, error) {
	size := s2.MaxEncodedLen(len(src))
	if size < 0 {
		return dst, s2.ErrTooLarge
	}
	grown, space := room(dst, size)
	return grown[:len(dst)+len(s2.EncodeSnappy(space, src))], nil
}

// maxLZ4Ratio follows from a length byte, which adds at most 255.
const maxLZ4Ratio = 256

func decompressLZ4(dst, src []byte, limit int) ([]byte, error) {
	// The library has one error for a short buffer and for damage.
	out, err := growUntilFits(dst, len(src), min(limit, maxLZ4Ratio*len(src)), lz4.ErrInvalidSourceShortBuffer,
		func(space []byte) (int, error) { return lz4.UncompressBlock(src, space) })
	if errors.Is(err, ErrTooLarge) {
		err = fmt.Errorf("the block is damaged, or %w", err)
	}
	return out, err
}

func compressLZ4(dst, src []byte) ([]byte, error) {
	grown, space := room(dst, lz4.CompressBlockBound(len(src)))
	n, err := lz4.CompressBlock(src, space, nil)
	return grown[:len(dst)+n], err
}

func decompressLZO(dst, src []byte, limit int) ([]byte, error) {
	return growUntilFits(dst, len(src), limit, lzo.ErrOutputOverrun,
		func(space []byte) (int, error) { return lzo.Decompress(src, space) })
}

// maxZstdWindow is what the zstd program accepts unless told otherwise.
const maxZstdWindow = 128 << 20

var (
	zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true),
			zstd.WithDecoderMaxWindow(maxZstdWindow))
	})
	zstdEncoder = sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true))
	})
)

func decompressZstd(dst, src []byte, limit int) ([]byte, error) {
	decoder, err := zstdDecoder()
	if err != nil {
		return nil, err
	}
	return growUntilFits(dst, len(src), limit, zstd.ErrDecoderSizeExceeded, func(space []byte) (int, error) {
		out, err := decoder.DecodeAll(src, space[:0:len(space)])
		switch {
		case err != nil:
			return 0, err
		case len(out) > len(space):
			return 0, zstd.ErrDecoderSizeExceeded
		case len(out) > 0 && &out[0] != &space[0]: // the decoder wanted some slack
			copy(space, out)
		}
		return len(out), nil
	})
}

func compressZstd(dst, src []byte) ([]byte, error) {
	encoder, err := zstdEncoder()
	if err != nil {
		return dst, err
	}
	return encoder.EncodeAll(src, dst), nil
}
