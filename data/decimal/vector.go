package decimal

import (
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/data/wide"
)

// At returns row i of a vector of decimals or integers, in either layout.
func At(v *vector.Vector, i int) wide.Int {
	if v.Type.Precision > types.MaxNarrowPrecision {
		return v.Wides[i]
	}
	return wide.FromInt64(v.Ints[i])
}

// Set makes row i of a vector of decimals x, which fits its type, or NULL if ok is false.
func Set(v *vector.Vector, i int, x wide.Int, ok bool) {
	switch {
	case !ok:
		v.SetNull(i)
	case v.Type.Precision > types.MaxNarrowPrecision:
		v.Wides[i] = x
	default:
		v.Ints[i] = int64(x.Lo)
	}
}
