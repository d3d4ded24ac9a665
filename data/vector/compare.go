package vector

import (
	"bytes"
	"cmp"

	"hs2d/data/types"
)

// Compare orders row i of a and row j of b, which have the same type, as Hive
// sorts them: NULL first, strings by their bytes, lists and structs member by member.
func Compare(a *Vector, i int, b *Vector, j int) int {
	if nullA, nullB := a.IsNull(i), b.IsNull(j); nullA || nullB {
		return compareBools(nullB, nullA)
	}
	switch a.Type.Layout() {
	case types.Bools:
		return compareBools(a.Bools[i], b.Bools[j])
	case types.Ints:
		return cmp.Compare(a.Ints[i], b.Ints[j])
	case types.Floats:
		return CompareFloats(a.Floats[i], b.Floats[j])
	case types.Wides:
		return a.Wides[i].Compare(b.Wides[j])
	case types.Strings:
		return bytes.Compare(a.BytesAt(i), b.BytesAt(j))
	case types.Lists:
		x, y := a.Spans[i], b.Spans[j]
		for k := range min(x.Len, y.Len) {
			if order := compareChildren(a, int(x.Start+k), b, int(y.Start+k)); order != 0 {
				return order
			}
		}
		return cmp.Compare(x.Len, y.Len)
	}
	if a.Type.Kind != types.KindUnion {
		return compareChildren(a, i, b, j)
	}
	tag := a.Tags()[i]
	if other := b.Tags()[j]; tag != other {
		return cmp.Compare(tag, other)
	}
	return Compare(a.Children[tag], i, b.Children[tag], j)
}

func compareChildren(a *Vector, i int, b *Vector, j int) int {
	for c, child := range a.Children {
		if order := Compare(child, i, b.Children[c], j); order != 0 {
			return order
		}
	}
	return 0
}

// CompareFloats puts NaN above every number and level with itself. The two zeros are equal.
func CompareFloats(x, y float64) int {
	// cmp.Compare puts NaN lowest, so compare the negations the other way round.
	return cmp.Compare(-y, -x)
}

func compareBools(x, y bool) int {
	switch {
	case x == y:
		return 0
	case y:
		return -1
	}
	return 1
}
