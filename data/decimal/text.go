package decimal

import (
	"bytes"
	"strconv"

	"hs2d/data/types"
	"hs2d/data/wide"
)

// Parse reads a number, which may have an exponent and blanks around it, as a value
// of the decimal type t, rounding half up.
func Parse(text []byte, t *types.Type) (wide.Int, bool) {
	if n, scale, ok := ScanPlain(text); ok && scale == t.Scale {
		x := wide.FromInt64(n)
		return x, Fits(x, t.Precision)
	} else if ok {
		return Convert(wide.FromInt64(n), scale, t)
	}
	if n, ok := scan(text); ok {
		return n.as(t)
	}
	return wide.Int{}, false
}

// ScanPlain reads the commonest form of number: an optional minus, then at most 18
// digits that may include a point. It reports false for any other text.
func ScanPlain(text []byte) (unscaled int64, scale int, ok bool) {
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		text = text[1:]
	}
	point := -1
	for i, c := range text {
		switch digit := c - '0'; {
		case digit <= 9:
			unscaled = unscaled*10 + int64(digit)
		case c == '.' && point < 0:
			point = i
		default:
			return 0, 0, false
		}
	}
	digits := len(text)
	if point >= 0 {
		digits--
		scale = digits - point
	}
	if negative {
		unscaled = -unscaled
	}
	return unscaled, scale, digits > 0 && digits <= types.MaxNarrowPrecision
}

// ParseLiteral reads a number as the smallest decimal type that holds it. It rounds
// a fraction that is too long, and reports false past 38 whole digits.
func ParseLiteral(text []byte) (wide.Int, *types.Type, bool) {
	n, ok := scan(text)
	if !ok {
		return wide.Int{}, nil, false
	}
	whole := n.point
	for i := 0; whole > 0 && n.digit(i) == 0 && i < n.length(); i++ {
		whole--
	}
	t := Bounded(max(whole, 0), max(n.length()-n.point, 0), 0)
	x, ok := n.as(types.Decimal(types.MaxPrecision, t.Scale))
	if !ok && t.Scale > 0 { // rounding has carried into a 39th digit
		t.Scale--
		x, ok = n.as(types.Decimal(types.MaxPrecision, t.Scale))
	}
	x, scale := Trim(x, t.Scale)
	return x, types.Decimal(max(Digits(x), scale), scale), ok
}

// numeral is the text of a number, taken apart.
type numeral struct {
	negative        bool
	whole, fraction []byte
	point           int // how many of the digits come before the point, after the exponent
}

// maxExponent bounds the work that an exponent can ask for.
const maxExponent = 9999

func scan(text []byte) (n numeral, ok bool) {
	text, n.negative = CutSign(bytes.TrimSpace(text))
	n.whole, text = cutDigits(text)
	if len(text) > 0 && text[0] == '.' {
		n.fraction, text = cutDigits(text[1:])
	}
	n.point = len(n.whole)
	if len(text) > 0 && text[0]|0x20 == 'e' {
		unsigned, negative := CutSign(text[1:])
		var digits []byte
		if digits, text = cutDigits(unsigned); len(digits) == 0 {
			return n, false
		}
		exponent := 0
		for _, c := range digits {
			exponent = min(exponent*10+int(c-'0'), maxExponent)
		}
		if negative {
			exponent = -exponent
		}
		n.point += exponent
	}
	return n, len(text) == 0 && n.length() > 0
}

// CutSign takes a leading + or - off text.
func CutSign(text []byte) (rest []byte, negative bool) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

func cutDigits(text []byte) (digits, rest []byte) {
	end := 0
	for end < len(text) && text[end]-'0' <= 9 {
		end++
	}
	return text[:end], text[end:]
}

func (n *numeral) length() int { return len(n.whole) + len(n.fraction) }

// digit returns the digit at any position, the numeral having zeros on both sides.
func (n *numeral) digit(i int) int64 {
	switch {
	case i < 0 || i >= n.length():
		return 0
	case i < len(n.whole):
		return int64(n.whole[i] - '0')
	}
	return int64(n.fraction[i-len(n.whole)] - '0')
}

func (n *numeral) as(t *types.Type) (x wide.Int, ok bool) {
	kept := n.point + t.Scale
	for i := range kept {
		if !x.Less(powers[t.Precision-1]) {
			return wide.Int{}, false
		}
		x = x.Mul(powers[1]).Add(wide.FromInt64(n.digit(i)))
	}
	if n.digit(kept) >= 5 {
		x = x.Add(powers[0])
	}
	return withSign(x, n.negative), Fits(x, t.Precision)
}

// Append adds x as Hive prints it: with no exponent, and no zeros at the end of its fraction.
func Append(dst []byte, x wide.Int, scale int) []byte {
	dst = AppendPadded(dst, x, scale)
	if scale == 0 {
		return dst
	}
	end := len(dst)
	for dst[end-1] == '0' {
		end--
	}
	if dst[end-1] == '.' {
		end--
	}
	return dst[:end]
}

// AppendPadded adds x with exactly scale digits after the point.
func AppendPadded(dst []byte, x wide.Int, scale int) []byte {
	if x.Hi < 0 {
		dst, x = append(dst, '-'), x.Neg()
	}
	var buffer [types.MaxPrecision + 2]byte
	digits := appendDigits(buffer[:0], x)
	if scale == 0 {
		return append(dst, digits...)
	}
	if whole := len(digits) - scale; whole > 0 {
		return append(append(append(dst, digits[:whole]...), '.'), digits[whole:]...)
	}
	dst = append(dst, "0."...)
	for range scale - len(digits) {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

func appendDigits(dst []byte, x wide.Int) []byte {
	if x.Hi == 0 {
		return strconv.AppendUint(dst, x.Lo, 10)
	}
	const lowDigits = 19
	high, low := x.DivMod(powers[lowDigits])
	dst = append(strconv.AppendUint(dst, high.Lo, 10), make([]byte, lowDigits)...)
	for i := range lowDigits {
		dst[len(dst)-1-i] = '0' + byte(low.Lo%10)
		low.Lo /= 10
	}
	return dst
}
