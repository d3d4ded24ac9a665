package formattest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/data/wide"
)

// Generator makes random rows. The same seed gives the same rows.
type Generator struct {
	*rand.Rand
	// Alphabet is what strings are made of.
	Alphabet []string
	// MinLength is the least number of characters in a string, and of bytes in a binary.
	MinLength int
	// MinMembers is the least number of elements in an array or map.
	MinMembers int
}

// NewGenerator returns a generator whose strings hold all sorts of characters.
func NewGenerator(seed uint64) *Generator {
	return &Generator{Rand: rand.New(rand.NewPCG(seed, 0)), Alphabet: strings.Split("abcXYZ019 ,|:\\\"\t\n\r\x01\x02\x03é数😀", "")}
}

// Batch returns n rows. Each column has its own share of NULLs and of repeated values.
func (g *Generator) Batch(columns []*types.Type, n int) *vector.Batch {
	batch := &vector.Batch{Len: n}
	for _, t := range columns {
		v := vector.New(t, n)
		nulls, repeats := []float64{0, 0, 0.1, 0.9}[g.IntN(4)], []float64{0, 0.5, 0.99}[g.IntN(3)]
		for i := range n {
			if i > 0 && !t.IsComplex() && g.Float64() < repeats {
				v.Set(i, v, i-1-g.IntN(min(i, 3)))
			} else {
				g.set(v, i, nulls)
			}
		}
		batch.Columns = append(batch.Columns, v)
	}
	return batch
}

func (g *Generator) set(v *vector.Vector, i int, nulls float64) {
	if g.Float64() < nulls {
		v.SetNull(i)
		return
	}
	switch t := v.Type; t.Kind {
	case types.KindBoolean:
		v.Bools[i] = g.IntN(2) == 0
	case types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt:
		v.Ints[i] = value.Wrap(int64(g.Uint64())>>g.IntN(64), value.SpareBits(t))
	case types.KindDecimal:
		digits := fmt.Sprintf("%s%019d%019d", []string{"+", "-"}[g.IntN(2)], g.Int64(), g.Int64())
		unscaled, ok := decimal.Parse([]byte(digits[:2+g.IntN(t.Precision)]), types.Decimal(t.Precision, 0))
		decimal.Set(v, i, unscaled, ok)
	case types.KindFloat:
		v.Floats[i] = float64(float32(g.float()))
	case types.KindDouble:
		v.Floats[i] = g.float()
	case types.KindString, types.KindVarchar, types.KindChar, types.KindBinary:
		v.SetBytes(i, value.Fit(g.text(), t))
	case types.KindDate:
		v.Ints[i] = g.days()
	case types.KindTimestamp:
		nanos := g.Int64N(value.NanosPerSecond)
		v.Wides[i] = wide.Int{Hi: g.days()*value.SecondsPerDay + g.Int64N(value.SecondsPerDay),
			Lo: uint64(nanos - nanos%decimal.NarrowPow10(g.IntN(10)))}
	case types.KindArray, types.KindMap:
		g.setList(v, i, nulls)
	case types.KindStruct:
		for _, field := range v.Children {
			g.set(field, i, nulls)
		}
	case types.KindUnion:
		tag := g.IntN(len(t.Children))
		v.Tags()[i] = int64(tag)
		g.set(v.Children[tag], i, nulls)
	default:
		v.SetNull(i)
	}
}

func (g *Generator) setList(v *vector.Vector, i int, nulls float64) {
	first := v.Children[0]
	start := first.Len
	for n := g.MinMembers + g.IntN(4); n > 0; n-- {
		if v.Type.Kind == types.KindArray {
			g.set(first, first.Grow(1), nulls)
			continue
		}
		key, repeated := vector.New(first.Type, 1), false
		g.set(key, 0, 0)
		for row := start; row < first.Len; row++ {
			repeated = repeated || vector.Compare(first, row, key, 0) == 0
		}
		if !repeated {
			first.Append(key)
			g.set(v.Children[1], v.Children[1].Grow(1), nulls)
		}
	}
	v.Spans[i] = vector.SpanOf(start, first.Len)
}

func (g *Generator) float() float64 {
	if g.IntN(20) == 0 {
		return []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1)}[g.IntN(5)]
	}
	return g.NormFloat64() * math.Pow10(g.IntN(20)-10)
}

func (g *Generator) days() int64 {
	first := value.Days(1850, 1, 1)
	return first + g.Int64N(value.Days(2150, 1, 1)-first)
}

func (g *Generator) text() (text []byte) {
	for n := g.MinLength + g.IntN(1<<g.IntN(6)); n > 0; n-- {
		text = append(text, g.Alphabet[g.IntN(len(g.Alphabet))]...)
	}
	return text
}
