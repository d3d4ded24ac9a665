package codec

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"hash/crc32"
	"io"
)

const lzopMagic = "\x89LZO\x00\r\n\x1a\n"

// The flags of an lzop header.
const (
	lzopPlainAdler      = 0x1
	lzopCompressedAdler = 0x2
	lzopExtraField      = 0x40
	lzopPlainCRC        = 0x100
	lzopCompressedCRC   = 0x200
	lzopFilter          = 0x800
)

// lzopReader reads lzop files, which may follow one another. Each is a header and then
// blocks: plain length, compressed length, checksums, data. A plain length of 0 ends it.
type lzopReader struct {
	in         *bufio.Reader
	flags      uint32
	compressed []byte
}

func newLzopReader(in io.Reader) (io.ReadCloser, error) {
	r := &lzopReader{in: bufio.NewReader(in)}
	return &blockReader{next: r.next}, r.readHeader()
}

func (r *lzopReader) readHeader() error {
	// After the magic: three versions, method, level, flags, mode, time and the name's length.
	var header [len(lzopMagic) + 25]byte
	if _, err := io.ReadFull(r.in, header[:]); err != nil {
		return err
	}
	if string(header[:len(lzopMagic)]) != lzopMagic {
		return errors.New("it does not begin as an lzop file does")
	}
	fields := header[len(lzopMagic):]
	r.flags = binary.BigEndian.Uint32(fields[8:])
	if binary.BigEndian.Uint16(fields) < 0x940 || r.flags&(lzopExtraField|lzopFilter) != 0 {
		return errors.New("lzop files with filters or extra fields, or from before version 0.94, are not supported")
	}
	_, err := r.in.Discard(int(fields[24]) + 4) // the name and the header's checksum
	return unexpectedEOF(err)
}

func (r *lzopReader) next(dst []byte) ([]byte, error) {
	size, err := readLength(r.in)
	if err != nil {
		return nil, unexpectedEOF(err)
	}
	if size == 0 {
		return dst, r.readHeader()
	}
	block, err := r.readBlock(dst, size)
	return block, unexpectedEOF(err)
}

func (r *lzopReader) readBlock(dst []byte, size int) ([]byte, error) {
	compressedSize, err := readLength(r.in)
	if err != nil {
		return nil, err
	}
	stored := compressedSize == size
	var sums [4]int
	for i, flag := range [4]uint32{lzopPlainAdler, lzopPlainCRC, lzopCompressedAdler, lzopCompressedCRC} {
		if r.flags&flag != 0 && (i < 2 || !stored) {
			if sums[i], err = readLength(r.in); err != nil {
				return nil, err
			}
		}
	}
	if r.compressed, err = readBlock(r.compressed, r.in, compressedSize); err != nil {
		return nil, err
	}
	if stored {
		dst = append(dst, r.compressed...)
	} else if dst, err = decompressLZO(dst, r.compressed, min(size, maxFramedBlock)); err != nil {
		return nil, err
	}
	if len(dst) != size || r.flags&lzopPlainAdler != 0 && int(adler32.Checksum(dst)) != sums[0] ||
		r.flags&lzopPlainCRC != 0 && int(crc32.ChecksumIEEE(dst)) != sums[1] {
		return nil, errors.New("a block does not match its length or checksum")
	}
	return dst, nil
}
