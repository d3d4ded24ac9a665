package reflect

import (
	"math"
	"math/bits"
	"strconv"
	"time"

	"github.com/google/uuid"

	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/function"
	"hs2d/function/cast"
	"hs2d/function/environment"
	"hs2d/function/hashing"
	"hs2d/function/maths"
	"hs2d/function/printing"
)

var staticMethods = map[string]class{
	"java.lang.Math":    mathMethods,
	"java.lang.Integer": integerMethods(types.Int, "parseInt"),
	"java.lang.Long":    integerMethods(types.BigInt, "parseLong"),
	"java.lang.Double": {
		"parseDouble": parseDouble, "valueOf": parseDouble, "toString": itself,
		"isNaN": method(types.Boolean, function.Unary(func(f float64) (bool, bool) { return math.IsNaN(f), true }), types.Double),
	},
	"java.lang.String": {
		"valueOf": itself,
		"format":  function.Counted(1, function.Unlimited, printing.BindPrintf),
		// Hive calls a method that is not static on a new, empty object.
		"isEmpty": function.Counted(0, 0, func(function.Call) (*function.Scalar, error) { return function.Constant(vector.OfBools(true)), nil }),
	},
	"java.lang.System":    {"currentTimeMillis": currentTimeMillis},
	"java.net.URLDecoder": {"decode": withCharset(appendURLDecoded)},
	"java.net.URLEncoder": {"encode": withCharset(appendURLEncoded)},
	"java.util.UUID": {
		"randomUUID": builtin(environment.Functions, "uuid"),
		"fromString": method(types.String, function.UnaryText(func(dst, text []byte) ([]byte, bool) {
			id, err := uuid.ParseBytes(text)
			return append(dst, id.String()...), err == nil && len(text) == len(id.String())
		}), types.String),
	},
	"org.apache.commons.codec.digest.DigestUtils": {
		"md5Hex": builtin(hashing.Functions, "md5"), "sha1Hex": builtin(hashing.Functions, "sha1"), "shaHex": builtin(hashing.Functions, "sha1"),
		"sha256Hex": sha2(256), "sha384Hex": sha2(384), "sha512Hex": sha2(512),
	},
}

// itself serves the methods that only turn a value into text, which reflect does anyway.
var itself = function.Counted(1, 1, func(call function.Call) (*function.Scalar, error) {
	return &function.Scalar{Result: call.Args[0].Type, Strict: true, NewKernel: function.Stateless(
		func(args []*vector.Vector, out *vector.Vector) error {
			out.Gather(args[0], vector.Sequence(out.Len))
			return nil
		})}, call.Primitives()
})

var parseDouble = method(types.Double, function.Unary(func(text []byte) (float64, bool) { return value.ParseFloat(text, 64) }), types.String)

var currentTimeMillis = function.Counted(0, 0, func(function.Call) (*function.Scalar, error) {
	kernel := function.EachRow(func(_ []*vector.Vector, i int, out *vector.Vector) error {
		out.Ints[i] = time.Now().UnixMilli()
		return nil
	})
	return &function.Scalar{Result: types.BigInt, Volatile: true, NewKernel: function.Stateless(kernel)}, nil
})

func sha2(size int64) func(function.Call) (*function.Scalar, error) {
	kernel := function.UnaryText(func(dst, b []byte) ([]byte, bool) { return hashing.AppendSHA2(dst, b, size) })
	return function.Overloads(form(types.String, kernel, types.String), form(types.String, kernel, types.Binary))
}

var mathMethods = class{
	"abs": builtin(maths.Functions, "abs"), "random": builtin(maths.Functions, "rand"), "pow": builtin(maths.Functions, "pow"),
	"max": extreme(func(a, b int64) int64 { return max(a, b) }, math.Max),
	"min": extreme(func(a, b int64) int64 { return min(a, b) }, math.Min),
	"round": method(types.BigInt, function.Unary(func(f float64) (int64, bool) {
		whole := math.Floor(f)
		return cast.Saturate(whole + float64(vector.Bit(f-whole >= 0.5))), true
	}), types.Double),
	"floorMod": method(types.BigInt, function.Binary(func(a, b int64) (int64, bool) {
		if b == 0 {
			return 0, false
		}
		rest := a % b
		return rest + b*int64(vector.Bit(rest != 0 && rest^b < 0)), true
	}), types.BigInt, types.BigInt),
	"floor": ofDouble(math.Floor), "ceil": ofDouble(math.Ceil), "rint": ofDouble(math.RoundToEven),
	"sqrt": ofDouble(math.Sqrt), "cbrt": ofDouble(math.Cbrt), "exp": builtin(maths.Functions, "exp"),
	"log": ofDouble(math.Log), "log10": builtin(maths.Functions, "log10"), "log1p": ofDouble(math.Log1p),
	"sin": builtin(maths.Functions, "sin"), "cos": builtin(maths.Functions, "cos"), "tan": builtin(maths.Functions, "tan"),
	"asin": builtin(maths.Functions, "asin"), "acos": builtin(maths.Functions, "acos"), "atan": builtin(maths.Functions, "atan"),
	"toRadians": builtin(maths.Functions, "radians"), "toDegrees": builtin(maths.Functions, "degrees"),
	"signum": builtin(maths.Functions, "sign"),
	"atan2":  function.Overloads(ofDoubles(math.Atan2)), "hypot": function.Overloads(ofDoubles(math.Hypot)),
}

func ofDouble(f func(float64) float64) func(function.Call) (*function.Scalar, error) {
	return method(types.Double, function.Unary(func(x float64) (float64, bool) { return f(x), true }), types.Double)
}

func ofDoubles(f func(x, y float64) float64) function.Overload {
	return form(types.Double, function.Binary(func(x, y float64) (float64, bool) { return f(x, y), true }), types.Double, types.Double)
}

func extreme(ofIntegers func(a, b int64) int64, ofFloats func(x, y float64) float64) func(function.Call) (*function.Scalar, error) {
	kernel := function.Binary(func(a, b int64) (int64, bool) { return ofIntegers(a, b), true })
	return function.Overloads(form(types.BigInt, kernel, types.BigInt, types.BigInt), ofDoubles(ofFloats))
}

// integerMethods lists the methods that Integer and Long share, for the one whose values are of type t.
func integerMethods(t *types.Type, parseName string) class {
	spare := value.SpareBits(t)
	unsigned := func(n int64) uint64 { return uint64(n) << spare >> spare }
	parse := func(text string, radix int64) (int64, bool) {
		n, err := strconv.ParseInt(text, int(radix), 64-int(spare))
		return n, err == nil && radix != 0
	}
	write := func(dst []byte, n, radix int64) ([]byte, bool) {
		if radix < 2 || radix > 36 {
			radix = 10
		}
		return strconv.AppendInt(dst, n, int(radix)), true
	}
	inBase := func(base int) func(function.Call) (*function.Scalar, error) {
		return method(types.String, function.UnaryText(func(dst []byte, n int64) ([]byte, bool) {
			return strconv.AppendUint(dst, unsigned(n), base), true
		}), t)
	}
	parsing := function.Overloads(
		form(t, function.Unary(func(text string) (int64, bool) { return parse(text, 10) }), types.String),
		form(t, function.Binary(parse), types.String, types.Int),
	)
	return class{
		parseName: parsing, "valueOf": parsing,
		"toHexString": inBase(16), "toOctalString": inBase(8), "toBinaryString": inBase(2),
		"bitCount": method(types.Int, function.Unary(func(n int64) (int64, bool) { return int64(bits.OnesCount64(unsigned(n))), true }), t),
		"toString": function.Overloads(
			form(types.String, function.UnaryText(func(dst []byte, n int64) ([]byte, bool) { return write(dst, n, 10) }), t),
			form(types.String, function.BinaryText(write), t, types.Int),
		),
	}
}
