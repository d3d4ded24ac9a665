package hashing

import (
	"math"

	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/data/wide"
	"hs2d/function"
)

var hashOf = &function.Function{
	Name: "hash", Class: function.GenericUDF + "GenericUDFHash",
	Usage:    "hash(value, ...)",
	Doc:      "Returns the hash by which version 1 of bucketing places rows. NULL counts as 0.",
	Examples: []function.Example{{SQL: "hash('abc')", Want: "96354"}},
	Scalar:   hashing(1),
}

var murmurHash = &function.Function{
	Name: "murmur_hash", Class: function.GenericUDF + "GenericUDFMurmurHash",
	Usage:    "murmur_hash(value, ...)",
	Doc:      "Returns the hash by which version 2 of bucketing places rows. NULL counts as 0.",
	Examples: []function.Example{{SQL: "murmur_hash('abc')", Want: "-885266671"}},
	Scalar:   hashing(2),
}

func hashing(version int) func(function.Call) (*function.Scalar, error) {
	newKernel := func() function.Kernel {
		var hashes []int32
		return func(args []*vector.Vector, out *vector.Vector) error {
			hashes = vector.Sized(hashes, out.Len)
			Rows(version, args, hashes)
			for i, h := range hashes {
				out.Ints[i] = int64(h)
			}
			return nil
		}
	}
	return func(function.Call) (*function.Scalar, error) {
		return &function.Scalar{Result: types.Int, NewKernel: newKernel}, nil
	}
}

// Rows sets hashes to those of the rows of columns, which may be coded, as the given
// version of bucketing has them. A row's bucket is its hash, less the sign bit,
// modulo the number of buckets.
func Rows(version int, columns []*vector.Vector, hashes []int32) {
	primitive := JavaHash
	if version == 2 {
		primitive = murmurOf
	}
	clear(hashes)
	for _, column := range columns {
		for i := range hashes {
			hashes[i] = 31*hashes[i] + hashRow(primitive, column, i)
		}
	}
}

func hashRow(primitive func(*vector.Vector, int) int32, v *vector.Vector, i int) (h int32) {
	if v.IsNull(i) {
		return 0
	}
	switch v.Type.Kind {
	case types.KindArray:
		for row := int(v.Spans[i].Start); row < int(v.Spans[i].End()); row++ {
			h = 31*h + hashRow(primitive, v.Children[0], row)
		}
	case types.KindMap:
		// Both versions hash a map's values the old way.
		for row := int(v.Spans[i].Start); row < int(v.Spans[i].End()); row++ {
			h += hashRow(primitive, v.Children[0], row) ^ hashRow(JavaHash, v.Children[1], row)
		}
	case types.KindStruct:
		for _, field := range v.Children {
			h = 31*h + hashRow(primitive, field, i)
		}
	case types.KindUnion:
		return hashRow(primitive, v.Children[v.Tags()[i]], i)
	default:
		return primitive(v, i)
	}
	return h
}

// JavaHash is the hashCode of the Java object in which Hive holds row i, which is primitive and not NULL.
func JavaHash(v *vector.Vector, i int) int32 {
	switch v.Type.Kind {
	case types.KindBoolean:
		return int32(vector.Bit(v.Bools[i]))
	case types.KindBigInt:
		return foldLong(uint64(v.Ints[i]))
	case types.KindFloat:
		return int32(floatBits(v.Floats[i]))
	case types.KindDouble:
		return foldLong(doubleBits(v.Floats[i]))
	case types.KindDecimal:
		return decimalHash(decimal.Trim(decimal.At(v, i), v.Type.Scale))
	case types.KindString:
		return foldBytes(0, v.BytesAt(i))
	case types.KindVarchar, types.KindChar, types.KindBinary:
		return foldBytes(1, v.BytesAt(i))
	case types.KindTimestamp, types.KindTimestampLocal:
		return foldLong(uint64(v.Wides[i].Hi)<<30 | v.Wides[i].Lo)
	case types.KindDayTime:
		return intervalHash(v.Wides[i])
	}
	return int32(v.Ints[i])
}

func foldLong(n uint64) int32 { return int32(n ^ n>>32) }

func foldBytes(h int32, b []byte) int32 {
	for _, c := range b {
		h = 31*h + int32(int8(c))
	}
	return h
}

// floatBits and doubleBits give every NaN the one form that Java does.
func floatBits(f float64) uint32 {
	if math.IsNaN(f) {
		return 0x7fc00000
	}
	return math.Float32bits(float32(f))
}

func doubleBits(f float64) uint64 {
	if math.IsNaN(f) {
		return 0x7ff8000000000000
	}
	return math.Float64bits(f)
}

func decimalHash(unscaled wide.Int, scale int) int32 {
	sign := int32(1)
	if unscaled.Hi < 0 {
		unscaled, sign = unscaled.Neg(), -1
	}
	var h int32
	for _, half := range [...]uint64{uint64(unscaled.Hi), unscaled.Lo} {
		h = 31*(31*h+int32(half>>32)) + int32(half)
	}
	return 31*h*sign + int32(scale)
}

func intervalHash(interval wide.Int) int32 {
	seconds, nanos := interval.Hi, int32(interval.Lo)
	if seconds < 0 && nanos > 0 {
		seconds, nanos = seconds+1, nanos-value.NanosPerSecond
	}
	return (17*37+foldLong(uint64(seconds)))*37 + nanos
}
