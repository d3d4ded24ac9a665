package value

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"unsafe"

	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/wide"
)

// SpareBits returns how many of an int64's high bits the integer type t leaves unused.
func SpareBits(t *types.Type) uint {
	return 64 - 8<<(t.Kind-types.KindTinyInt)
}

// Wrap returns n as Java's narrowing casts do, to a type with the given SpareBits.
func Wrap(n int64, spare uint) int64 { return n << (spare & 63) >> (spare & 63) }

// ParseInt reads a bigint. It drops a fraction, and takes no exponent or blanks.
func ParseInt(text []byte) (int64, bool) {
	if len(text) == 0 || len(text) > types.MaxNarrowPrecision {
		return parseAnyInt(text)
	}
	var n int64
	for _, c := range text {
		if c -= '0'; c > 9 {
			return parseAnyInt(text)
		}
		n = n*10 + int64(c)
	}
	return n, true
}

func parseAnyInt(text []byte) (int64, bool) {
	text, negative := decimal.CutSign(text)
	if len(text) == 0 || len(text) == 1 && text[0] == '.' {
		return 0, false
	}
	var n uint64
	inFraction := false
	for _, c := range text {
		switch {
		case c == '.' && !inFraction:
			inFraction = true
		case c-'0' > 9, !inFraction && n > math.MaxInt64/10:
			return 0, false
		case !inFraction:
			n = n*10 + uint64(c-'0')
		}
	}
	if negative {
		return -int64(n), n <= 1<<63
	}
	return int64(n), n < 1<<63
}

// ParseBool reads true or false, in any case.
func ParseBool(text []byte) (truth, ok bool) {
	truth = len(text) == 4 && bytes.EqualFold(text, []byte("true"))
	return truth, truth || len(text) == 5 && bytes.EqualFold(text, []byte("false"))
}

// FloatBits returns 32 for float, and 64 for any other type.
func FloatBits(t *types.Type) int {
	if t.Kind == types.KindFloat {
		return 32
	}
	return 64
}

// ParseFloat reads a double (bits 64) or float (bits 32) as Java does: it takes blanks
// around it, a suffix d or f, hexadecimal, NaN and Infinity.
func ParseFloat(text []byte, bits int) (float64, bool) {
	n, scale, plain := decimal.ScanPlain(text)
	if plain && (n != 0 || text[0] != '-') && (bits == 32 || max(n, -n) <= decimal.MaxExactInteger) {
		return decimal.ToFloat(wide.FromInt64(n), scale, bits), true
	}
	text = TrimBlanks(text)
	unsigned, negative := decimal.CutSign(text)
	switch {
	case string(unsigned) == "NaN":
		return math.NaN(), true
	case string(unsigned) == "Infinity" && negative:
		return math.Inf(-1), true
	case string(unsigned) == "Infinity":
		return math.Inf(1), true
	case len(unsigned) == 0 || unsigned[0]-'0' > 9 && unsigned[0] != '.' || bytes.IndexByte(text, '_') >= 0:
		return 0, false
	}
	if suffix := text[len(text)-1] | 0x20; suffix == 'd' || suffix == 'f' {
		text = text[:len(text)-1]
	}
	f, err := strconv.ParseFloat(unsafe.String(unsafe.SliceData(text), len(text)), bits)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}

// DecimalOf returns the digits that a double (bits 64) or float (bits 32) prints as,
// rounded half up to the decimal type t.
func DecimalOf(f float64, bits int, t *types.Type) (wide.Int, bool) {
	if n, ok := decimal.Nearest(f, t.Scale); ok && bits == 64 {
		x := wide.FromInt64(n)
		return x, decimal.Fits(x, t.Precision)
	}
	var buffer [32]byte
	return decimal.Parse(AppendFloat(buffer[:0], f, bits), t)
}

// TrimBlanks drops spaces and control characters from both ends, as Java's trim does.
func TrimBlanks(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// AppendDouble adds f as Java prints a double: 1.0, 0.001, 1.0E7.
func AppendDouble(dst []byte, f float64) []byte { return AppendFloat(dst, f, 64) }

// AppendFloat adds f as Java prints a double (bits 64) or float (bits 32).
func AppendFloat(dst []byte, f float64, bits int) []byte {
	if math.IsNaN(f) {
		return append(dst, "NaN"...)
	}
	if math.Signbit(f) {
		dst, f = append(dst, '-'), -f
	}
	whole := f == math.Trunc(f)
	switch {
	case math.IsInf(f, 0):
		return append(dst, "Infinity"...)
	case f < 1e7 && whole:
		return append(strconv.AppendInt(dst, int64(f), 10), ".0"...)
	case f < 1e7 && f >= 1e-3:
		return strconv.AppendFloat(dst, f, 'f', -1, bits)
	}
	var buffer [32]byte
	if whole && f < 1<<63 {
		digits := strconv.AppendUint(buffer[:0], significant(f, bits), 10)
		return appendScientific(dst, digits[0], bytes.TrimRight(digits[1:], "0"), int64(len(digits)-1))
	}
	text := strconv.AppendFloat(buffer[:0], f, 'e', -1, bits)
	if text[1] != '.' { // Java looks at two digits at least, so the least double is 4.9E-324
		text = strconv.AppendFloat(buffer[:0], f, 'e', 1, bits)
	}
	mark := bytes.IndexByte(text, 'e')
	exponent, _ := ParseInt(text[mark+1:])
	return appendScientific(dst, text[0], text[2:mark], exponent)
}

// significant rounds a whole number as Java does before version 19, which keeps more
// digits than it needs: the float 2.5e10 prints as 2.49999995E10.
func significant(f float64, bits int) uint64 {
	mantissaBits := 53
	if bits == 32 {
		mantissaBits = 24
	}
	unit := uint64(1)
	for noise := uint64(1) << max(math.Ilogb(f)-mantissaBits-1, 0); noise >= 10; noise /= 10 {
		unit *= 10
	}
	return (uint64(f) + unit/2) / unit * unit
}

func appendScientific(dst []byte, first byte, rest []byte, exponent int64) []byte {
	dst = append(append(dst, first, '.'), rest...)
	if len(rest) == 0 {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(append(dst, 'E'), exponent, 10)
}
