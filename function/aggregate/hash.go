package aggregate

import (
	"math"

	"github.com/cespare/xxhash/v2"

	"hs2d/data/types"
	"hs2d/data/vector"
)

// mix spreads every bit of h over all of the result. It is SplitMix64's last step.
func mix(h uint64) uint64 {
	h += 0x9e3779b97f4a7c15
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}

// hashRow is the same for rows that vector.Compare finds equal, and in every run.
func hashRow(v *vector.Vector, i int) (h uint64) {
	if v.IsNull(i) {
		return 0
	}
	switch v.Type.Layout() {
	case types.Bools:
		return mix(uint64(vector.Bit(v.Bools[i])))
	case types.Ints:
		return mix(uint64(v.Ints[i]))
	case types.Floats:
		if f := v.Floats[i]; f != 0 && !math.IsNaN(f) {
			h = math.Float64bits(f)
		}
		return mix(h + uint64(vector.Bit(v.Floats[i] == 0)))
	case types.Wides:
		return mix(mix(uint64(v.Wides[i].Hi)) + v.Wides[i].Lo)
	case types.Strings:
		return xxhash.Sum64(v.BytesAt(i))
	case types.Lists:
		for row := v.Spans[i].Start; row < v.Spans[i].End(); row++ {
			h = mix(h + hashMembers(v, int(row)))
		}
		return h
	}
	if v.Type.Kind == types.KindUnion {
		return hashRow(v.Children[v.Tags()[i]], i)
	}
	return hashMembers(v, i)
}

func hashMembers(v *vector.Vector, row int) (h uint64) {
	for _, child := range v.Children {
		h = mix(h + hashRow(child, row))
	}
	return h
}
