package orc

import (
	"encoding/binary"
	"errors"
	"io"

	"hs2d/storage/codec"
	"hs2d/storage/format"
)

var errDamaged = errors.New("the ORC file's data is damaged")

// maxRun is the most bytes that are taken from a stream at one time.
const maxRun = 1 << 30

// extent is a run of a file's bytes.
type extent struct{ offset, size int64 }

// source is an open file, and the first thing that went wrong in reading it. After that
// its streams give nothing, so decoders need not check every step.
type source struct {
	in io.ReaderAt
	compression
	err     error
	streams []*stream
}

func (s *source) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// release gives up the buffers of all streams.
func (s *source) release() {
	for _, stream := range s.streams {
		format.PutBuffer(stream.buffer)
	}
	s.streams = nil
}

// readAll returns a whole stream, in memory of its own.
func (s *source) readAll(e extent) []byte {
	whole := &stream{source: s, extent: e}
	whole.peek(maxRun)
	defer format.PutBuffer(whole.buffer)
	return append([]byte{}, whole.unread...)
}

// stream decompresses a part of a file a chunk at a time.
type stream struct {
	*source
	extent
	next   int64 // of the next chunk, within the extent
	buffer []byte
	unread []byte // the end of buffer
}

func (s *source) open(e extent) *stream {
	opened := &stream{source: s, extent: e}
	s.streams = append(s.streams, opened)
	return opened
}

// peek returns the unread bytes, after making them at least n if the stream has that many.
func (s *stream) peek(n int) []byte {
	for len(s.unread) < n && s.next < s.size && s.err == nil {
		if err := s.readChunk(); err != nil {
			s.fail(err)
		}
	}
	return s.unread
}

func (s *stream) readChunk() error {
	size, compressed := min(s.size-s.next, defaultBlockSize), false
	if s.codec != codec.None {
		var header [4]byte
		if err := format.ReadFull(s.in, header[:chunkHeaderSize], s.offset+s.next); err != nil {
			return err
		}
		s.next += chunkHeaderSize
		size, compressed = int64(binary.LittleEndian.Uint32(header[:])>>1), header[0]&1 == 0
	}
	at := s.offset + s.next
	if s.next += size; s.next > s.size {
		return errDamaged
	}
	if !compressed {
		kept := s.makeRoom(int(size))
		s.unread = kept[:len(kept)+int(size)]
		return format.ReadFull(s.in, s.unread[len(kept):], at)
	}
	chunk := format.GetBuffer(int(size))
	defer format.PutBuffer(chunk)
	err := format.ReadFull(s.in, chunk, at)
	if err == nil {
		s.unread, err = s.codec.Decompress(s.makeRoom(s.blockSize), chunk, s.blockSize)
	}
	return err
}

// makeRoom returns the unread bytes, moved to where n more can follow them.
func (s *stream) makeRoom(n int) []byte {
	if cap(s.unread)-len(s.unread) >= n {
		return s.unread
	}
	old := s.buffer
	if needed := len(s.unread) + n; needed > cap(old) {
		s.buffer = format.GetBuffer(needed + len(s.unread))
		defer format.PutBuffer(old)
	}
	return append(s.buffer[:0], s.unread...)
}

// take consumes n bytes, which last until the next call. It returns nil if there are not that many.
func (s *stream) take(n int) []byte {
	if n > maxRun || len(s.peek(n)) < n {
		s.fail(errDamaged)
		return nil
	}
	taken := s.unread[:n]
	s.unread = s.unread[n:]
	return taken
}

func (s *stream) byte() byte {
	if b := s.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (s *stream) varint() uint64 {
	value, n := binary.Uvarint(s.peek(binary.MaxVarintLen64))
	if n <= 0 {
		s.fail(errDamaged)
		return 0
	}
	s.unread = s.unread[n:]
	return value
}

// positions are the numbers in a row index entry. Each decoder takes its own, in turn.
type positions []int64

func (p *positions) take(s *source) int64 {
	if len(*p) == 0 {
		s.fail(errMetadata)
		return 0
	}
	first := (*p)[0]
	*p = (*p)[1:]
	return first
}

func (s *stream) seek(p *positions) {
	s.next, s.unread = p.take(s.source), s.buffer[:0]
	if s.codec != codec.None {
		s.take(int(p.take(s.source)))
	}
}
