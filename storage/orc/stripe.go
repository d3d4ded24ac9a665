package orc

import (
	"sync"
	"time"

	"hs2d/data/javatime"
	"hs2d/data/vector"
)

// stripe is a stripe's footer, and what its readers have decoded that they can share.
type stripe struct {
	streams   map[streamName]extent
	encodings []encoding // by column
	zone      string     // of the writer, if it said

	indexes      memo[[]indexEntry]
	dictionaries memo[*vector.Vector]
}

type streamName struct{ column, kind int }

type encoding struct{ kind, dictionarySize int64 }

// indexEntry describes a column in one row group.
type indexEntry struct {
	positions  positions
	statistics []byte
}

// memo holds one value for each column.
type memo[T any] struct {
	mu     sync.Mutex
	values map[int]T
}

func (m *memo[T]) get(s *source, column int, read func() T) T {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.values[column]
	if ok {
		return value
	}
	if value = read(); s.err == nil {
		if m.values == nil {
			m.values = map[int]T{}
		}
		m.values[column] = value
	}
	return value
}

func readStripe(s *source, info stripeInfo) *stripe {
	end := info.offset + info.indexLength + info.dataLength
	st, offset := &stripe{streams: map[streamName]extent{}}, info.offset
	var p parser
	for f := range p.fields(s.readAll(extent{end, info.footerLength})) {
		switch f.number {
		case stripeStreams:
			numbers := p.numbers(f.bytes)
			st.streams[streamName{int(numbers[streamColumn]), int(numbers[streamKindField])}] = extent{offset, numbers[streamSize]}
			if offset += numbers[streamSize]; offset > end {
				s.fail(errMetadata)
			}
		case stripeEncodings:
			numbers := p.numbers(f.bytes)
			st.encodings = append(st.encodings, encoding{numbers[encodingKind], numbers[encodingDictionarySize]})
		case stripeZone:
			st.zone = string(f.bytes)
		}
	}
	s.fail(p.err)
	return st
}

// index returns a column's entry for each row group.
func (st *stripe) index(s *source, column int) []indexEntry {
	return st.indexes.get(s, column, func() (index []indexEntry) {
		var p parser
		for _, message := range p.repeated(s.readAll(st.streams[streamName{column, rowIndexStream}]), entries) {
			var entry indexEntry
			for f := range p.fields(message) {
				switch f.number {
				case indexPositions:
					entry.positions = p.appendCounts(entry.positions, f)
				case indexStatistics:
					entry.statistics = f.bytes
				}
			}
			index = append(index, entry)
		}
		s.fail(p.err)
		return index
	})
}

// writerZone returns the zone whose clocks the stripe's timestamps were read from.
func (st *stripe) writerZone() *javatime.Zone {
	if st.zone == "" {
		return javatime.NewZone(time.Local)
	}
	return javatime.ZoneNamed(st.zone)
}
