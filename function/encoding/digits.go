package encoding

import (
	"encoding/base64"
	"math/bits"
	"strings"

	"hs2d/data/types"
	"hs2d/function"
)

const hexDigits = "0123456789ABCDEF"

var hex = &function.Function{
	Name: "hex", Class: function.UDF + "UDFHex",
	Usage:    "hex(integer | text | binary)",
	Doc:      "Writes an integer, as 64 unsigned bits, or each byte of a value in hexadecimal.",
	Examples: []function.Example{{SQL: "hex(255)", Want: "FF"}, {SQL: "hex('Hi')", Want: "4869"}},
	Scalar: function.Overloads(
		function.Overload{Args: function.Takes(types.BigInt), Result: types.String, Kernel: function.UnaryText(appendHexNumber)},
		function.Overload{Args: function.Takes(types.String), Result: types.String, Kernel: function.UnaryText(appendHexBytes)},
		function.Overload{Args: function.Takes(types.Binary), Result: types.String, Kernel: function.UnaryText(appendHexBytes)},
	),
}

func appendHexNumber(dst []byte, n int64) ([]byte, bool) {
	for shift := max(bits.Len64(uint64(n))-1, 0) &^ 3; shift >= 0; shift -= 4 {
		dst = append(dst, hexDigits[n>>shift&15])
	}
	return dst, true
}

func appendHexBytes(dst, b []byte) ([]byte, bool) {
	for _, c := range b {
		dst = append(dst, hexDigits[c>>4], hexDigits[c&15])
	}
	return dst, true
}

// digitValues returns a table of each character's place in the alphabets, with -1 for the rest.
func digitValues(alphabets ...string) (values [256]int8) {
	for c := range values {
		values[c] = -1
	}
	for _, alphabet := range alphabets {
		for place, c := range []byte(alphabet) {
			values[c] = int8(place)
		}
	}
	return values
}

var hexValues = digitValues(hexDigits, strings.ToLower(hexDigits))

var unhex = &function.Function{
	Name: "unhex", Class: function.UDF + "UDFUnhex",
	Usage:    "unhex(text)",
	Doc:      "Reads hexadecimal digits as bytes. Any other character gives NULL.",
	Examples: []function.Example{{SQL: "cast(unhex('4869') as string)", Want: "Hi"}},
	Scalar: function.Overloads(function.Overload{
		Args: function.Takes(types.String), Result: types.Binary,
		Kernel: function.UnaryText(func(dst, text []byte) ([]byte, bool) {
			var pair byte
			for i, c := range text {
				if hexValues[c] < 0 {
					return dst, false
				}
				if pair = pair<<4 | byte(hexValues[c]); (len(text)-i)%2 == 1 {
					dst = append(dst, pair)
				}
			}
			return dst, true
		}),
	}),
}

var base64Of = &function.Function{
	Name: "base64", Class: function.UDF + "UDFBase64",
	Usage:    "base64(binary)",
	Doc:      "Writes bytes in Base64, on one line.",
	Examples: []function.Example{{SQL: "base64(cast('Hi' as binary))", Want: "SGk="}},
	Scalar: function.Overloads(function.Overload{
		Args: function.Takes(types.Binary), Result: types.String,
		Kernel: function.UnaryText(func(dst, b []byte) ([]byte, bool) { return base64.StdEncoding.AppendEncode(dst, b), true }),
	}),
}

const base64Letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

var base64Values = digitValues(base64Letters+"+/", base64Letters+"-_")

var unbase64 = &function.Function{
	Name: "unbase64", Class: function.UDF + "UDFUnbase64",
	Usage:    "unbase64(text)",
	Doc:      "Reads Base64, plain or URL-safe, up to the first =. Other characters are skipped.",
	Examples: []function.Example{{SQL: "cast(unbase64('SGk=') as string)", Want: "Hi"}},
	Scalar: function.Overloads(function.Overload{
		Args: function.Takes(types.String), Result: types.Binary,
		Kernel: function.UnaryText(func(dst, text []byte) ([]byte, bool) {
			var pending, count uint
			for _, c := range text {
				if c == '=' {
					break
				}
				if base64Values[c] < 0 {
					continue
				}
				if pending, count = pending<<6|uint(base64Values[c]), count+6; count >= 8 {
					count -= 8
					dst = append(dst, byte(pending>>count))
				}
			}
			return dst, true
		}),
	}),
}
