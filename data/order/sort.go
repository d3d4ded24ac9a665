package order

import (
	"math/bits"
	"slices"

	"hs2d/data/types"
	"hs2d/data/vector"
)

// Sort returns the numbers of the n rows in order. Equal rows keep their order.
func (k Keys) Sort(n int) []int32 {
	rows := slices.Clone(vector.Sequence(n))
	if n > 1 && len(k.Directions) > 0 {
		s := sorter{keys: k, spareWords: make([]uint64, n), spareRows: make([]int32, n)}
		s.byKey(make([]uint64, n), rows, 0)
	}
	return rows
}

type sorter struct {
	keys       Keys
	spareWords []uint64
	spareRows  []int32
}

// byKey sorts rows that tie on the keys before the given one. words is their scratch space.
func (s *sorter) byKey(words []uint64, rows []int32, key int) {
	if len(rows) < 2 || key == len(s.keys.Directions) {
		return
	}
	if nulls := s.keys.Columns[key].Nulls; nulls != nil {
		first := s.keys.Directions[key].NullsFirst
		later := vector.SelectWhere(s.spareRows, rows, nulls, !first)
		split := len(vector.SelectWhere(rows, rows, nulls, first))
		copy(rows[split:], later)
		if first {
			s.byKey(words[:split], rows[:split], key+1)
			words, rows = words[split:], rows[split:]
		} else {
			s.byKey(words[split:], rows[split:], key+1)
			words, rows = words[:split], rows[:split]
		}
	}
	s.byWord(words, rows, key, 0)
}

// maxDepth is how many words of a string are radix-sorted before the rest is compared.
const maxDepth = 16

// byWord sorts rows, none NULL, that also tie on the key's words before the given depth.
func (s *sorter) byWord(words []uint64, rows []int32, key, depth int) {
	v, direction := s.keys.Columns[key], s.keys.Directions[key]
	if v.Type.IsComplex() || depth == maxDepth {
		slices.SortStableFunc(rows, func(a, b int32) int { return s.keys.Compare(int(a), s.keys, int(b)) })
		return
	}
	fillWords(words, v, rows, depth, direction)
	s.radixSort(words, rows)
	layout := v.Type.Layout()
	for start, end := 0, 1; start < len(rows); start, end = end, end+1 {
		word := words[start]
		for end < len(rows) && words[end] == word {
			end++
		}
		switch {
		case end-start == 1:
		case layout == types.Wides && depth == 0, layout == types.Strings && byte(word^direction.mask()) == continued:
			s.byWord(words[start:end], rows[start:end], key, depth+1)
		default:
			s.byKey(words[start:end], rows[start:end], key+1)
		}
	}
}

// radixSort orders words, and rows with them, by the highest byte of their range first.
func (s *sorter) radixSort(words []uint64, rows []int32) {
	const maxInserted = 24
	if len(words) <= maxInserted {
		insertionSort(words, rows)
		return
	}
	if slices.IsSorted(words) {
		return
	}
	low, high := words[0], words[0]
	for _, word := range words {
		low, high = min(low, word), max(high, word)
	}
	shift := uint(max(bits.Len64(high-low), 8)-8) & 63
	var ends [256]int32
	for _, word := range words {
		ends[byte((word-low)>>shift)]++
	}
	var total int32
	for digit, count := range ends {
		ends[digit], total = total, total+count
	}
	for i, word := range words {
		at := &ends[byte((word-low)>>shift)]
		s.spareWords[*at], s.spareRows[*at] = word, rows[i]
		*at++
	}
	copy(words, s.spareWords)
	copy(rows, s.spareRows)
	if shift == 0 {
		return
	}
	var start int32
	for _, end := range ends {
		if end-start > 1 {
			s.radixSort(words[start:end], rows[start:end])
		}
		start = end
	}
}

func insertionSort(words []uint64, rows []int32) {
	rows = rows[:len(words)]
	for i := 1; i < len(words); i++ {
		word, row, j := words[i], rows[i], i
		for ; j > 0 && words[j-1] > word; j-- {
			words[j], rows[j] = words[j-1], rows[j-1]
		}
		words[j], rows[j] = word, row
	}
}
