package text

import (
	"bytes"
	"fmt"
	"io"

	"hs2d/data/vector"
	"hs2d/storage/format"
)

const (
	bufferSize = 256 << 10
	// maxLineSize bounds a record together with the footer that may follow it.
	maxLineSize = 256 << 20
)

// scanner finds the records of a stream, one buffer at a time.
type scanner struct {
	in        io.Reader
	continues func(line []byte, continued bool) bool
	// withheld is the number of records at the end of the stream that are never returned.
	withheld int

	buffer  []byte
	base    int64 // the offset in the stream of the buffer's first byte
	ended   bool  // the buffer reaches the end of the stream
	records []vector.Span
	taken   int // how many of the records have been returned
	rest    int // where the bytes after the last record start
}

func newScanner(in io.Reader, size int) *scanner {
	return &scanner{in: in, buffer: format.GetBuffer(size)[:0]}
}

func (s *scanner) close() {
	format.PutBuffer(s.buffer)
	s.buffer = nil
}

// next returns up to n records as spans of the buffer, or none at the end.
func (s *scanner) next(n int) ([]vector.Span, error) {
	for s.taken >= len(s.records)-s.withheld {
		if s.ended {
			return nil, nil
		}
		if err := s.refill(); err != nil {
			return nil, err
		}
	}
	from := s.taken
	s.taken = min(from+n, len(s.records)-s.withheld)
	return s.records[from:s.taken], nil
}

func (s *scanner) skip(n int) error {
	for n > 0 {
		records, err := s.next(n)
		if len(records) == 0 {
			return err
		}
		n -= len(records)
	}
	return nil
}

// unread returns where in the buffer the next record starts.
func (s *scanner) unread() int {
	if s.taken < len(s.records) {
		return int(s.records[s.taken].Start)
	}
	return s.rest
}

// offset returns where in the stream the next record starts.
func (s *scanner) offset() int64 { return s.base + int64(s.unread()) }

// refill keeps what is unread, reads more behind it, and finds the records.
func (s *scanner) refill() error {
	kept := s.buffer[s.unread():]
	s.base = s.offset()
	if len(kept) > maxLineSize {
		return fmt.Errorf("a line is longer than %d MiB", maxLineSize>>20)
	}
	if old := s.buffer; len(kept) > cap(old)/2 {
		s.buffer = format.GetBuffer(2 * cap(old))
		defer format.PutBuffer(old)
	}
	s.buffer = append(s.buffer[:0], kept...)
	for !s.ended && len(s.buffer) < cap(s.buffer) {
		n, err := s.in.Read(s.buffer[len(s.buffer):cap(s.buffer)])
		s.buffer = s.buffer[:len(s.buffer)+n]
		if s.ended = err == io.EOF; err != nil && !s.ended {
			return err
		}
	}
	s.findLines()
	if s.continues != nil {
		s.joinLines()
	}
	return nil
}

func (s *scanner) findLines() {
	data := s.buffer
	if !s.ended {
		data = bytes.TrimSuffix(data, []byte{'\r'}) // its line feed may be yet to come
	}
	find := func(b byte, from int) int {
		if i := bytes.IndexByte(data[from:], b); i >= 0 {
			return from + i
		}
		return len(data)
	}
	lines, start, lf, cr := s.records[:0], 0, -1, -1
	for {
		if lf < start {
			lf = find('\n', start)
		}
		if cr < start {
			cr = find('\r', start)
		}
		end := min(lf, cr)
		if end == len(data) {
			break
		}
		lines = append(lines, vector.Span{Start: uint32(start), Len: uint32(end - start)})
		if start = end + 1; start == lf && lf < len(data) {
			start++
		}
	}
	if s.ended && start < len(data) {
		lines, start = append(lines, vector.SpanOf(start, len(data))), len(data)
	}
	s.records, s.taken, s.rest = lines, 0, start
}

// joinLines merges the lines of each record. One that the stream's end cuts off is a
// record too, for the SerDe to judge.
func (s *scanner) joinLines() {
	lines, open, start := s.records, false, 0
	s.records = s.records[:0]
	for i, line := range lines {
		if !open {
			start = int(line.Start)
		}
		open = s.continues(s.buffer[line.Start:line.End()], open)
		if !open || s.ended && i == len(lines)-1 {
			s.records = append(s.records, vector.SpanOf(start, int(line.End())))
		}
	}
	if open && !s.ended {
		s.rest = start
	}
}
