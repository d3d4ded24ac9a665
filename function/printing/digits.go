package printing

import (
	"bytes"
	"math"
	"strconv"

	"hs2d/data/decimal"
	"hs2d/data/vector"
)

// digits is the number 0.text times ten to the power of point. text neither begins nor
// ends with 0, so for zero it is empty.
type digits struct {
	text     []byte
	point    int
	negative bool
}

// setFloat takes so many digits of f, which is finite, or the shortest for a count of 0.
func (d *digits) setFloat(f float64, count int) {
	text := strconv.AppendFloat(d.text[:0], math.Abs(f), 'e', count-1, 64)
	mark := bytes.LastIndexByte(text, 'e')
	exponent, _ := strconv.Atoi(string(text[mark+1:]))
	d.text, d.point, d.negative = append(text[:1], text[min(2, mark):mark]...), exponent+1, math.Signbit(f)
	d.trim()
}

// setExact takes row i of a vector of integers or decimals.
func (d *digits) setExact(v *vector.Vector, i int) {
	text := decimal.Append(d.text[:0], decimal.At(v, i), 0)
	d.negative = text[0] == '-'
	d.text = append(text[:0], text[vector.Bit(d.negative):]...)
	d.point = len(d.text) - v.Type.Scale
	d.trim()
}

func (d *digits) trim() {
	for len(d.text) > 0 && d.text[len(d.text)-1] == '0' {
		d.text = d.text[:len(d.text)-1]
	}
	if len(d.text) == 0 {
		d.point = 0
	}
}

// isTie reports whether the number lies halfway between two that have count digits.
func (d *digits) isTie(count int) bool {
	return count >= 0 && len(d.text) == count+1 && d.text[count] == '5'
}

// round keeps count digits. A tie goes up, or else to the even neighbour.
func (d *digits) round(count int, tiesUp bool) {
	if count >= len(d.text) {
		return
	}
	up := count >= 0 && d.text[count] >= '5'
	if d.isTie(count) && !tiesUp {
		up = count > 0 && d.text[count-1]%2 == 1
	}
	for count = max(count, 0); up && count > 0 && d.text[count-1] == '9'; {
		count--
	}
	switch d.text = d.text[:count]; {
	case !up:
		d.trim()
	case count == 0:
		d.text, d.point = append(d.text, '1'), d.point+1
	default:
		d.text[count-1]++
	}
}

func (d *digits) at(place int) byte {
	if place < 0 || place >= len(d.text) {
		return '0'
	}
	return d.text[place]
}

// appendWhole adds at least so many digits from before the point, in groups of a size unless that is 0.
func (d *digits) appendWhole(dst []byte, least, group int) []byte {
	for left := max(d.point, least); left > 0; left-- {
		if dst = append(dst, d.at(d.point-left)); group > 0 && left > 1 && (left-1)%group == 0 {
			dst = append(dst, ',')
		}
	}
	return dst
}

// appendFraction adds the point and count digits after it, or nothing for a count of 0 unless told.
func (d *digits) appendFraction(dst []byte, count int, alwaysPoint bool) []byte {
	if count > 0 || alwaysPoint {
		dst = append(dst, '.')
	}
	for place := range count {
		dst = append(dst, d.at(d.point+place))
	}
	return dst
}
