package lazysimple

import (
	"encoding/binary"
	"sync"

	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
)

// A quickParser reads the commonest spellings of a type, eight bytes at a time and without
// a branch that depends on a field's length. It appends the rows that it cannot read to rest.
type quickParser func(out []int64, data []byte, fields []vector.Span, rows, rest []int32) []int32

// quickParserOf returns the quick parser of a type, or nil.
func quickParserOf(t *types.Type) quickParser {
	switch {
	case t.IsInteger():
		return quickIntegers(1<<(63-value.SpareBits(t)) - 1)
	case t.Kind == types.KindDate:
		return quickDates
	case t.Kind != types.KindDecimal || t.Layout() != types.Ints || t.Scale >= wordSize:
		return nil
	case t.Scale == 0:
		return quickIntegers(uint64(decimal.NarrowPow10(t.Precision) - 1))
	}
	return quickDecimals(uint32(t.Scale), uint64(decimal.NarrowPow10(t.Precision)-1))
}

const (
	wordSize = 8
	eachByte = 0x0101010101010101
	zeros    = '0' * eachByte
)

// allDigits reports whether each byte of a word is from 0 to 9.
func allDigits(word uint64) bool { return (word+(0x80-10)*eachByte|word)&(0x80*eachByte) == 0 }

// numberOf returns the number whose eight digits are the bytes of a word, lowest byte first.
func numberOf(word uint64) uint64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

// digitsAt returns n bytes of data, from 1 to 8, as digits behind leading zeros.
func digitsAt(data []byte, start, n uint32) uint64 {
	return (binary.LittleEndian.Uint64(data[start:]) ^ zeros) << (8 * (wordSize - n) & 63)
}

func quickIntegers(largest uint64) quickParser {
	return func(out []int64, data []byte, fields []vector.Span, rows, rest []int32) []int32 {
		for _, row := range rows {
			field := fields[row]
			if field.Len-1 < wordSize && int(field.Start)+wordSize <= len(data) {
				word := digitsAt(data, field.Start, field.Len)
				if n := numberOf(word); allDigits(word) && n <= largest {
					out[row] = int64(n)
					continue
				}
			}
			rest = append(rest, row)
		}
		return rest
	}
}

// quickDecimals reads numbers of up to eight digits that have exactly scale of them after the point.
func quickDecimals(scale uint32, largest uint64) quickParser {
	return func(out []int64, data []byte, fields []vector.Span, rows, rest []int32) []int32 {
		for _, row := range rows {
			field := fields[row]
			whole := field.Len - scale - 1
			if point := field.Start + whole; whole-1 < wordSize-scale && int(point)+1+wordSize <= len(data) && data[point] == '.' {
				word := digitsAt(data, field.Start, whole)>>(8*scale&63) | digitsAt(data, point+1, scale)
				if n := numberOf(word); allDigits(word) && n <= largest {
					out[row] = int64(n)
					continue
				}
			}
			rest = append(rest, row)
		}
		return rest
	}
}

// monthStarts has the first day of each month of quickYears years, and of one more month.
const firstQuickYear, quickYears = 1900, 200

var monthStarts = sync.OnceValue(func() (starts *[12*quickYears + 1]int32) {
	starts = new([12*quickYears + 1]int32)
	for i := range starts {
		starts[i] = int32(value.Days(firstQuickYear+i/12, 1+i%12, 1))
	}
	return starts
})

func quickDates(out []int64, data []byte, fields []vector.Span, rows, rest []int32) []int32 {
	const dashes, dashMask = '-'<<32 | '-'<<56, 0xff<<32 | 0xff<<56
	starts := monthStarts()
	for _, row := range rows {
		if field := fields[row]; field.Len == uint32(len("yyyy-mm-dd")) {
			text := data[field.Start:][:10]
			head := binary.LittleEndian.Uint64(text)
			word := (head&0xffffffff | head>>8&(0xffff<<32) | uint64(binary.LittleEndian.Uint16(text[8:]))<<48) ^ zeros
			pairs := word * (10<<8 + 1) >> 8 // every other byte is now a number of two digits
			year := pairs&0xff*100 + pairs>>16&0xff - firstQuickYear
			month, day := pairs>>32&0xff-1, pairs>>48&0xff-1
			if head&dashMask == dashes && allDigits(word) && year < quickYears && month < 12 {
				if start := starts[12*year+month]; day < uint64(starts[12*year+month+1]-start) {
					out[row] = int64(start) + int64(day)
					continue
				}
			}
		}
		rest = append(rest, row)
	}
	return rest
}
