package printing

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"hs2d/data/javatime"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/data/wide"
	"hs2d/function/hashing"
)

// convert adds row i of v as the directive says.
func (p *printer) convert(dst []byte, d *directive, v *vector.Vector, i int) []byte {
	start := len(dst)
	switch {
	case d.verb == '%':
		dst = append(dst, '%')
	case d.verb == 'n':
		dst = append(dst, '\n')
	case d.verb == 'b' || d.verb == 's' || d.verb == 'h' || v.IsNull(i):
		if dst = appendGeneral(dst, d.verb, v, i); d.precision == 0 {
			dst = dst[:start]
		} else if d.precision > 0 {
			dst = dst[:start+len(value.Fit(dst[start:], types.Varchar(d.precision)))]
		}
	case d.verb == 'c':
		dst = utf8.AppendRune(dst, rune(v.Ints[i]))
	case d.verb == 't':
		dst = p.appendTime(dst, d.time, v, i)
	default:
		dst = p.appendNumber(dst, d, v, i)
	}
	if d.upper {
		dst = append(dst[:start], bytes.ToUpper(dst[start:])...)
	}
	if d.width == 0 {
		return dst
	}
	at := start
	if d.has('-') {
		at = len(dst)
	}
	return insertPadding(dst, at, ' ', d.width-utf8.RuneCount(dst[start:]))
}

func insertPadding(dst []byte, at int, c byte, count int) []byte {
	if count <= 0 {
		return dst
	}
	dst = slices.Grow(dst, count)[:len(dst)+count]
	copy(dst[at+count:], dst[at:])
	for k := range count {
		dst[at+k] = c
	}
	return dst
}

func appendGeneral(dst []byte, verb byte, v *vector.Vector, i int) []byte {
	switch {
	case verb == 'b':
		return strconv.AppendBool(dst, !v.IsNull(i) && (v.Type.Kind != types.KindBoolean || v.Bools[i]))
	case v.IsNull(i):
		return append(dst, "null"...)
	case verb == 'h':
		return strconv.AppendUint(dst, uint64(uint32(hashing.JavaHash(v, i))), 16)
	case v.Type.Kind == types.KindBinary:
		return fmt.Appendf(dst, "% x", v.BytesAt(i))
	case v.Type.Kind == types.KindTimestampLocal:
		return value.Append(dst, v, i)
	}
	return value.AppendClient(dst, v, i, nil)
}

// appendTime takes a bigint as milliseconds from 1970.
func (p *printer) appendTime(dst []byte, pattern *javatime.Pattern, v *vector.Vector, i int) []byte {
	var ts wide.Int
	switch v.Type.Kind {
	case types.KindDate:
		return pattern.AppendWallClock(dst, value.Midnight(v.Ints[i]), p.zone)
	case types.KindTimestamp:
		return pattern.AppendWallClock(dst, v.Wides[i], p.zone)
	case types.KindTimestampLocal:
		ts = v.Wides[i]
	default:
		ts = value.Timestamp(v.Ints[i]/1000, v.Ints[i]%1000*1e6)
	}
	ts.Hi += p.zone.Offset(ts.Hi)
	return pattern.AppendWallClock(dst, ts, p.zone)
}

func (p *printer) appendNumber(dst []byte, d *directive, v *vector.Vector, i int) []byte {
	start, floating := len(dst), v.Type.IsFloating()
	if floating && math.IsNaN(v.Floats[i]) {
		return append(dst, "NaN"...)
	}
	negative := floating && math.Signbit(v.Floats[i]) || d.verb == 'd' && v.Ints[i] < 0
	dst = append(dst, d.prefix(negative)...)
	body, finite := len(dst), !floating || !math.IsInf(v.Floats[i], 0)
	switch {
	case !finite:
		dst = append(dst, "Infinity"...)
	case floating:
		dst = p.appendFloat(dst, d, math.Abs(v.Floats[i]))
	case d.verb == 'd':
		p.digits.setExact(v, i)
		dst = p.digits.appendWhole(dst, 1, d.group())
	default:
		spare := value.SpareBits(v.Type)
		dst = strconv.AppendUint(dst, uint64(v.Ints[i])<<spare>>spare, 8<<vector.Bit(d.verb == 'x'))
	}
	if negative && d.has('(') {
		dst = append(dst, ')')
	}
	if finite && d.has('0') {
		dst = insertPadding(dst, body, '0', d.width-(len(dst)-start))
	}
	return dst
}

// prefix returns the sign or the mark of the base.
func (d *directive) prefix(negative bool) string {
	switch {
	case negative && d.has('('):
		return "("
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	case d.has('#') && d.verb == 'x':
		return "0x"
	case d.has('#') && d.verb == 'o':
		return "0"
	}
	return ""
}

func (d *directive) group() int { return 3 * vector.Bit(d.has(',')) }

func (p *printer) appendFloat(dst []byte, d *directive, f float64) []byte {
	if d.verb == 'a' {
		return appendHexFloat(dst, f, d.precision)
	}
	n, places, scientific := &p.digits, d.precision, d.verb == 'e'
	if places < 0 {
		places = 6
	}
	if n.setFloat(f, 0); f == 0 {
		n.point = 1
	}
	switch d.verb {
	case 'f':
		n.round(n.point+places, true)
	case 'e':
		n.round(places+1, true)
	default:
		places = max(places, 1)
		n.round(places, true)
		if scientific = n.point <= -4 || n.point > places; scientific {
			places--
		} else {
			places -= n.point
		}
	}
	if !scientific {
		return n.appendFraction(n.appendWhole(dst, 1, d.group()), places, d.has('#'))
	}
	exponent := n.point - 1
	n.point = 1
	if dst = append(n.appendFraction(n.appendWhole(dst, 1, 0), places, d.has('#')), 'e'); exponent >= 0 {
		dst = append(dst, '+')
	}
	return javatime.AppendNumber(dst, exponent, 2)
}

// appendHexFloat differs from strconv in always having a fraction, and in its plain exponent.
func appendHexFloat(dst []byte, f float64, precision int) []byte {
	mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(nil, f, 'x', precision, 64), []byte("p"))
	if dst = append(dst, mantissa...); !bytes.Contains(mantissa, []byte(".")) {
		dst = append(dst, ".0"...)
	}
	power, _ := strconv.Atoi(string(exponent))
	return strconv.AppendInt(append(dst, 'p'), int64(power), 10)
}
