package mask

import (
	"strings"

	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/function"
	"hs2d/function/hashing"
)

const options = "upper, lower, digit, other, number, day, month, year"

var mask = &function.Function{
	Name: "mask", Class: function.GenericUDF + "GenericUDFMask",
	Usage: "mask(value[, " + options + "])",
	Doc: "Replaces capitals by X, small letters by x and digits by n; the digits of an integer by 1; and a date by 1900-01-01. " +
		"Constants after the value change these in turn, and -1 leaves that part as it is. " +
		"The month counts from 0, and the year from 1900.",
	Examples: []function.Example{{SQL: "mask('Card-4321')", Want: "Xxxx-nnnn"}, {SQL: "mask('Card-4321', -1, -1, '#')", Want: "Card-####"}},
	Scalar:   masking(1, func(length, _ int) (from, to int) { return 0, length }),
}

var (
	maskFirstN = partial("mask_first_n", "FirstN", "the first n", "Xxxx-4321",
		func(_, n int) (from, to int) { return 0, n })
	maskLastN = partial("mask_last_n", "LastN", "the last n", "Card-nnnn",
		func(length, n int) (from, to int) { return length - n, length })
	maskShowFirstN = partial("mask_show_first_n", "ShowFirstN", "all but the first n", "Card-nnnn",
		func(length, n int) (from, to int) { return n, length })
	maskShowLastN = partial("mask_show_last_n", "ShowLastN", "all but the last n", "Xxxx-4321",
		func(length, n int) (from, to int) { return 0, length - n })
)

func partial(name, class, which, want string, hidden part) *function.Function {
	return &function.Function{
		Name: name, Class: function.GenericUDF + "GenericUDFMask" + class,
		Usage:    name + "(value[, n, " + options + "])",
		Doc:      "Is mask for " + which + " characters or digits; n is 4 unless given.",
		Examples: []function.Example{{SQL: name + "('Card-4321')", Want: want}},
		Scalar:   masking(2, hidden),
	}
}

// masking binds a function whose replacements begin at the given argument.
func masking(firstOption int, hidden part) func(function.Call) (*function.Scalar, error) {
	return function.Counted(1, function.Unlimited, func(call function.Call) (*function.Scalar, error) {
		for i, arg := range call.Args[1:] {
			if arg.Constant == nil {
				return nil, call.TypeError(i+1, "a constant")
			}
		}
		m := newMasker(call.Args[1:], firstOption-1, hidden)
		switch t := call.Args[0].Type; {
		case t.IsText():
			return scalar(t, eachText(m.appendText)), nil
		case t.IsInteger():
			return scalar(t, function.Unary(func(n int64) (int64, bool) { return value.Wrap(m.number(n), value.SpareBits(t)), true })), nil
		case t.Kind == types.KindDate:
			return scalar(t, function.Unary(m.date)), nil
		default:
			return nulls(t), call.Primitives()
		}
	})
}

func scalar(t *types.Type, newKernel func() function.Kernel) *function.Scalar {
	return &function.Scalar{Result: widest(t), NewKernel: func() function.Kernel {
		kernel := newKernel()
		return func(args []*vector.Vector, out *vector.Vector) error {
			out.AddNulls(args[0].Nulls)
			return kernel(args, out)
		}
	}}
}

// eachText makes a kernel that hides text. A char is hidden with its padding.
func eachText(hide func(dst, text []byte) ([]byte, bool)) func() function.Kernel {
	return func() function.Kernel {
		var padded []byte
		return function.EachRow(func(args []*vector.Vector, i int, out *vector.Vector) error {
			padded = value.Append(padded[:0], args[0], i)
			grown, _ := hide(out.Bytes, padded)
			out.SetAppended(i, grown[:len(out.Bytes)+len(value.Fit(grown[len(out.Bytes):], out.Type))])
			return nil
		})
	}
}

func nulls(t *types.Type) *function.Scalar { return function.Constant(vector.Null(widest(t), 1)) }

// widest is the type that Hive gives a masked value: one that has lost its parameters.
func widest(t *types.Type) *types.Type {
	switch t.Kind {
	case types.KindChar:
		return types.Char(types.MaxCharLength)
	case types.KindVarchar:
		return types.Varchar(types.MaxVarcharLength)
	case types.KindDecimal:
		return decimal.Default
	}
	return t
}

var maskHash = &function.Function{
	Name: "mask_hash", Class: function.GenericUDF + "GenericUDFMaskHash",
	Usage:    "mask_hash(text)",
	Doc:      "Returns the digest of a text in hexadecimal, by the algorithm that hive.masking.algo names.",
	Examples: []function.Example{{SQL: "mask_hash('ann@example.com')", Want: "257c57037d384ae37ea27a07e8a01665"}},
	Scalar: function.Counted(1, function.Unlimited, func(call function.Call) (*function.Scalar, error) {
		t := call.Args[0].Type
		if !t.IsText() {
			return nulls(t), call.Primitives()
		}
		algorithm, _ := call.Context.Settings.Get("hive.masking.algo")
		bits, isSHA2 := map[string]int64{"sha256": 256, "sha512": 512}[strings.ToLower(algorithm)]
		if !isSHA2 {
			return scalar(t, eachText(hashing.AppendMD5)), nil
		}
		return scalar(t, eachText(func(dst, text []byte) ([]byte, bool) { return hashing.AppendSHA2(dst, text, bits) })), nil
	}),
}
