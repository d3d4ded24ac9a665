package maths

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"

	"hs2d/data/types"
	"hs2d/function"
)

var bases = []*function.Function{
	{
		Name: "bin", Class: function.UDF + "UDFBin", Usage: "bin(n)",
		Doc:      "Writes an integer in binary. A negative one has all 64 bits.",
		Examples: example("bin(13)", "1101"),
		Scalar: function.Overloads(function.Overload{
			Args: function.Takes(types.BigInt), Result: types.String,
			Kernel: function.UnaryText(func(dst []byte, n int64) ([]byte, bool) { return strconv.AppendUint(dst, uint64(n), 2), true }),
		}),
	},
	{
		Name: "conv", Class: function.UDF + "UDFConv", Usage: "conv(digits, from_base, to_base)",
		Doc:      "Rewrites a 64-bit number from one base to another, each from 2 to 36. It reads up to the first character that is no digit. The result is unsigned, unless to_base is negative.",
		Examples: example("conv('ff', 16, 10), conv('-10', 16, -10)", "255\t-16"),
		Scalar: function.Overloads(function.Overload{
			Args: function.Takes(types.String, types.Int, types.Int), Result: types.String, Kernel: function.TernaryText(convertBase),
		}),
	},
}

const maxBase = 36

func convertBase(dst, digits []byte, from, to int64) ([]byte, bool) {
	signed, to := to < 0, max(to, -to)
	if min(from, to) < 2 || max(from, to) > maxBase {
		return dst, false
	}
	digits, negative := bytes.CutPrefix(digits, []byte("-"))
	n := readDigits(digits, uint64(from))
	switch high := n > math.MaxInt64; {
	case signed && high:
		dst, n = append(dst, '-'), -n
	case signed && negative:
		dst = append(dst, '-')
	case negative && high:
		n = math.MaxUint64
	case negative:
		n = -n
	}
	start := len(dst)
	dst = strconv.AppendUint(dst, n, int(to))
	for i, c := range dst[start:] {
		if c >= 'a' {
			dst[start+i] -= 'a' - 'A'
		}
	}
	return dst, true
}

// readDigits stops at the first character that is no digit, and saturates.
func readDigits(digits []byte, base uint64) (n uint64) {
	for _, c := range digits {
		digit := uint64(c - '0')
		if digit > 9 {
			digit = uint64((c|0x20)-'a') + 10
		}
		if digit >= base {
			break
		}
		overflow, shifted := bits.Mul64(n, base)
		if n = shifted + digit; overflow != 0 || n < shifted {
			return math.MaxUint64
		}
	}
	return n
}
