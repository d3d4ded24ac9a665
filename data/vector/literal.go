package vector

import (
	"hs2d/data/types"
	"hs2d/data/wide"
)

// OfBools returns a boolean vector of the given values.
func OfBools(values ...bool) *Vector {
	return &Vector{Type: types.Boolean, Len: len(values), Bools: values}
}

// OfInts returns a vector of the given values. t has the Ints layout.
func OfInts(t *types.Type, values ...int64) *Vector {
	return &Vector{Type: t, Len: len(values), Ints: values}
}

// OfFloats returns a vector of the given values. t is float or double.
func OfFloats(t *types.Type, values ...float64) *Vector {
	return &Vector{Type: t, Len: len(values), Floats: values}
}

// OfWides returns a vector of the given values. t has the Wides layout.
func OfWides(t *types.Type, values ...wide.Int) *Vector {
	return &Vector{Type: t, Len: len(values), Wides: values}
}

// OfStrings returns a vector of the given values. t has the Strings layout.
func OfStrings(t *types.Type, values ...string) *Vector {
	v := New(t, len(values))
	for i, value := range values {
		v.SetString(i, value)
	}
	return v
}
