package hashtable

import (
	"math"

	"hs2d/data/types"
	"hs2d/data/vector"
)

// column is one key column of a table.
type column struct {
	keyType *types.Type
	// words has the word of each distinct key.
	words *vector.Vector
	// interner numbers the values that do not fit a word.
	interner *Interner
	// values has those values by number, unless they are the interner's own strings.
	values *vector.Vector
	field  field
}

func newColumn(t *types.Type) column {
	c := column{keyType: t, words: vector.New(types.BigInt, 0), field: field{low: math.MaxInt64, high: math.MinInt64}}
	switch t.Layout() {
	case types.Strings:
		c.interner = NewInterner(t)
	case types.Wides, types.Lists, types.Structs:
		c.interner, c.values = NewInterner(types.Binary), vector.New(t, 0)
	}
	return c
}

// decode returns the column's value in each of the given keys.
func (c *column) decode(ids []int32) *vector.Vector {
	words := vector.Vector{Type: types.BigInt}
	words.Gather(c.words, ids)
	if c.keyType.Layout() == types.Ints {
		words.Type = c.keyType
		return &words
	}
	out := &vector.Vector{Type: c.keyType}
	switch {
	case c.interner == nil:
		out.Reset(len(ids))
		for i := range out.Bools {
			out.Bools[i] = words.Ints[i] != 0
		}
		for i := range out.Floats {
			out.Floats[i] = math.Float64frombits(uint64(words.Ints[i]))
		}
	case c.interner.Values.Len == 0:
		out.Reset(len(ids))
	case c.values == nil:
		out.GatherCoded(c.interner.Values, narrow(words.Ints))
	default:
		out.Gather(c.values, narrow(words.Ints))
	}
	out.AddNulls(words.Nulls)
	return out
}

func narrow(words []int64) []int32 {
	numbers := make([]int32, len(words))
	for i, word := range words {
		numbers[i] = int32(word)
	}
	return numbers
}

func (c *column) size() int64 {
	size := c.words.Size()
	if c.interner != nil {
		size += c.interner.Size()
	}
	if c.values != nil {
		size += c.values.Size()
	}
	return size
}

// encoder turns one key column of a batch into words. It is one goroutine's.
type encoder struct {
	column  *column
	adding  bool // whether new values are interned or are Missing
	words   vector.Vector
	spelled []byte

	dict *vector.Vector
	seen int // rows that came with dict
	// byCode holds each dictionary entry's number plus knownOffset, or 0 until it is known.
	byCode []int32
}

const (
	knownOffset = 1 - Missing
	// entriesPerRow is how many entries of byCode may be cleared for each row seen.
	entriesPerRow = 64
)

func (e *encoder) encode(v *vector.Vector) *vector.Vector {
	if v.Type.Layout() == types.Ints {
		return v
	}
	e.words.Type = types.BigInt
	e.words.Reset(v.Len)
	e.words.AddNulls(v.Nulls)
	words := e.words.Ints
	switch {
	case v.Type.Layout() == types.Bools:
		for i, truth := range v.Bools {
			words[i] = int64(vector.Bit(truth))
		}
	case v.Type.Layout() == types.Floats:
		for i, x := range v.Floats {
			words[i] = int64(floatWord(x))
		}
	case e.remembers(v):
		byCode := e.byCode
		for i, code := range v.Codes[:len(words)] {
			if byCode[code] == 0 {
				byCode[code] = e.number(v.Dict.BytesAt(int(code))) + knownOffset
			}
			words[i] = int64(byCode[code] - knownOffset)
		}
	default:
		for i := range words {
			words[i] = int64(e.numberRow(v, i))
		}
	}
	return &e.words
}

// remembers reports whether v's numbers should be kept by code, and makes room for them.
func (e *encoder) remembers(v *vector.Vector) bool {
	if v.Dict == nil {
		return false
	}
	if v.Dict != e.dict {
		e.dict, e.seen, e.byCode = v.Dict, 0, e.byCode[:0]
	}
	if e.seen += v.Len; len(e.byCode) == 0 && e.seen*entriesPerRow >= e.dict.Len {
		e.byCode = vector.Extended(e.byCode, e.dict.Len)
	}
	return len(e.byCode) > 0
}

func (e *encoder) numberRow(v *vector.Vector, i int) int32 {
	values := e.column.values
	switch {
	case v.IsNull(i):
		return 0
	case values == nil:
		return e.number(v.BytesAt(i))
	}
	e.spelled = appendValue(e.spelled[:0], v, i)
	number := e.number(e.spelled)
	if int(number) == values.Len {
		values.AppendRow(v, i)
	}
	return number
}

func (e *encoder) number(text []byte) int32 {
	if e.adding {
		return e.column.interner.Intern(text)
	}
	return e.column.interner.Find(text)
}
