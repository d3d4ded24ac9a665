package aggregate

import (
	"errors"

	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

// unnumbered makes a binder's errors plain semantic ones, as Hive's are for aggregates.
func unnumbered(bind func(function.Call) (*function.Aggregate, error)) func(function.Call) (*function.Aggregate, error) {
	return func(call function.Call) (*function.Aggregate, error) {
		aggregate, err := bind(call)
		if numbered := (*sqlerr.Error)(nil); errors.As(err, &numbered) {
			return nil, sqlerr.Semantic.New("%s %w", numbered.Kind.Text, numbered.Detail)
		}
		return aggregate, err
	}
}

// checkNumbers checks that the call has n arguments, all of which can be read as numbers.
func checkNumbers(call function.Call, n int) error {
	if err := call.Arity(n, n); err != nil {
		return err
	}
	for i := range call.Args {
		if err := checkNumber(call, i); err != nil {
			return err
		}
	}
	return nil
}

func checkNumber(call function.Call, i int) error {
	if t := call.Args[i].Type; !function.Converts(t, types.Double) && t.Kind != types.KindTimestamp {
		return call.TypeError(i, "a number")
	}
	return nil
}

// resized returns s with n elements, any new ones being zero.
func resized[T any](s []T, n int) []T {
	if n <= len(s) {
		return s[:n]
	}
	return vector.Extended(s, n-len(s))
}
