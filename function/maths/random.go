package maths

import (
	"math/rand/v2"

	"hs2d/data/javarand"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

var random = &function.Function{
	Name: "rand", Class: function.UDF + "UDFRand", Usage: "rand([seed])",
	Doc:      "Returns a random double from 0 up to 1 for each row. With a seed, each worker draws the sequence that Hive would.",
	Examples: example("rand(3), rand() < 1", "0.731057369148862\ttrue"),
	Scalar: func(call function.Call) (*function.Scalar, error) {
		scalar, err := function.Overloads(
			function.Overload{Result: types.Double, Kernel: newRandom},
			function.Overload{Args: function.Takes(types.BigInt), Result: types.Double, Kernel: newRandom},
		)(call)
		if err == nil {
			scalar.Strict, scalar.Volatile = false, true
		}
		return scalar, err
	},
}

func newRandom() function.Kernel {
	var source *javarand.Source
	return func(args []*vector.Vector, out *vector.Vector) error {
		if source == nil && out.Len > 0 {
			source = new(javarand.New(seedOf(args)))
		}
		for i := range out.Floats {
			out.Floats[i] = source.Float64()
		}
		return nil
	}
}

// seedOf takes the seed from the first row. NULL counts as 0.
func seedOf(args []*vector.Vector) int64 {
	switch {
	case len(args) == 0:
		return rand.Int64()
	case args[0].IsNull(0):
		return 0
	}
	return args[0].Ints[0]
}
