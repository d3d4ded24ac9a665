package reflect

import (
	"strings"
	"unicode/utf16"

	"hs2d/data/javatime"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/wide"
	"hs2d/function"
	"hs2d/function/cast"
	"hs2d/function/datetime"
	"hs2d/function/pattern"
	"hs2d/function/text"
)

// units returns text as Java holds it. Its methods count these, not code points.
func units(s string) []uint16 { return utf16.Encode([]rune(s)) }

var stringMethods = class{
	"toString": converting(types.String), "getBytes": converting(types.Binary),
	"concat": builtin(text.Functions, "concat"), "replace": builtin(text.Functions, "replace"),
	"toUpperCase": builtin(text.Functions, "upper"), "toLowerCase": builtin(text.Functions, "lower"),
	"replaceAll": builtin(pattern.Functions, "regexp_replace"),
	"contains":   relation(strings.Contains), "startsWith": relation(strings.HasPrefix), "endsWith": relation(strings.HasSuffix),
	"equals": relation(func(a, b string) bool { return a == b }), "equalsIgnoreCase": relation(strings.EqualFold),
	"indexOf": search(strings.Index), "lastIndexOf": search(strings.LastIndex),
	"isEmpty": method(types.Boolean, function.Unary(func(s string) (bool, bool) { return s == "", true }), types.String),
	"length":  method(types.Int, function.Unary(func(s string) (int64, bool) { return int64(len(units(s))), true }), types.String),
	"hashCode": method(types.Int, function.Unary(func(s string) (int64, bool) {
		var h int32
		for _, unit := range units(s) {
			h = 31*h + int32(unit)
		}
		return int64(h), true
	}), types.String),
	"trim": method(types.String, function.UnaryText(func(dst, s []byte) ([]byte, bool) { return append(dst, value.TrimBlanks(s)...), true }), types.String),
	"substring": function.Overloads(
		form(types.String, function.TernaryText(appendSubstring), types.String, types.Int, types.Int),
		form(types.String, function.BinaryText(func(dst []byte, s string, from int64) ([]byte, bool) {
			return appendSubstring(dst, s, from, int64(len(units(s))))
		}), types.String, types.Int),
	),
}

func relation(holds func(a, b string) bool) func(function.Call) (*function.Scalar, error) {
	return method(types.Boolean, function.Binary(func(a, b string) (bool, bool) { return holds(a, b), true }), types.String, types.String)
}

func search(index func(s, part string) int) func(function.Call) (*function.Scalar, error) {
	return method(types.Int, function.Binary(func(s, part string) (int64, bool) {
		at := index(s, part)
		if at > 0 {
			at = len(units(s[:at]))
		}
		return int64(at), true
	}), types.String, types.String)
}

func appendSubstring(dst []byte, s string, from, to int64) ([]byte, bool) {
	all := units(s)
	if from < 0 || from > to || to > int64(len(all)) {
		return dst, false
	}
	return append(dst, string(utf16.Decode(all[from:to]))...), true
}

func converting(to *types.Type) func(function.Call) (*function.Scalar, error) {
	return function.Counted(1, 1, func(call function.Call) (*function.Scalar, error) {
		return cast.Bind(call.Args[0].Type, to, call.Context)
	})
}

var numberMethods = class{
	"byteValue": converting(types.TinyInt), "shortValue": converting(types.SmallInt), "intValue": converting(types.Int),
	"longValue": converting(types.BigInt), "floatValue": converting(types.Float), "doubleValue": converting(types.Double),
	"toString": converting(types.String),
}

var timestampMethods = class{
	"getYear":    part(func(ts wide.Int) int64 { year, _, _ := value.Civil(value.DateOf(ts)); return int64(year - 1900) }),
	"getMonth":   part(func(ts wide.Int) int64 { _, month, _ := value.Civil(value.DateOf(ts)); return int64(month - 1) }),
	"getDate":    part(func(ts wide.Int) int64 { _, _, day := value.Civil(value.DateOf(ts)); return int64(day) }),
	"getDay":     part(func(ts wide.Int) int64 { return int64(javatime.Weekday(value.DateOf(ts))) }),
	"getHours":   builtin(datetime.Functions, "hour"),
	"getMinutes": builtin(datetime.Functions, "minute"),
	"getSeconds": builtin(datetime.Functions, "second"),
	"getNanos":   part(func(ts wide.Int) int64 { return int64(ts.Lo) }),
	"getTime": func(call function.Call) (*function.Scalar, error) {
		call.Args[0].Type = types.TimestampLocal
		return builtin(datetime.Functions, "to_epoch_milli")(call)
	},
}

func part(of func(wide.Int) int64) func(function.Call) (*function.Scalar, error) {
	return method(types.Int, function.Unary(func(ts wide.Int) (int64, bool) { return of(ts), true }), types.Timestamp)
}
