package function

import (
	"strconv"

	"hs2d/data/types"
	"hs2d/data/vector"
)

// Counted puts a check of the number of arguments (error 10015) before bind.
func Counted(least, most int, bind func(Call) (*Scalar, error)) func(Call) (*Scalar, error) {
	return func(call Call) (*Scalar, error) {
		if err := call.Arity(least, most); err != nil {
			return nil, err
		}
		return bind(call)
	}
}

// Numbered returns count names for fields or columns, such as col0 and col1.
func Numbered(prefix string, first, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = prefix + strconv.Itoa(first+i)
	}
	return names
}

// Constant returns a function that gives the one row of v whatever its arguments.
func Constant(v *vector.Vector) *Scalar {
	return &Scalar{Result: v.Type, NewKernel: Stateless(func(_ []*vector.Vector, out *vector.Vector) error {
		for i := range out.Len {
			out.Set(i, v, 0)
		}
		return nil
	})}
}

// TextFirst puts a check before bind that the first count arguments are text or binary
// already (error 10016), for the functions to which Hive converts no numbers.
func TextFirst(count int, bind func(Call) (*Scalar, error)) func(Call) (*Scalar, error) {
	return func(call Call) (*Scalar, error) {
		scalar, err := bind(call)
		for i := 0; err == nil && i < count; i++ {
			if t := call.Args[i].Type; t.Layout() != types.Strings && t.Kind != types.KindVoid {
				return nil, call.TypeError(i, "a string")
			}
		}
		return scalar, err
	}
}
