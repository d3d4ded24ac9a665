package sqltime

import (
	"bytes"

	"hs2d/data/decimal"
	"hs2d/data/javatime"
	"hs2d/data/value"
	"hs2d/data/wide"
)

// numbers holds the value of each unit.
type numbers [unitCount]int

func numbersOf(ts wide.Int) (n numbers) {
	days, clock := value.FloorDiv(ts.Hi, value.SecondsPerDay)
	n[year], n[month], n[day] = value.Civil(days)
	n[isoYear], n[isoWeek] = javatime.ISOWeek(days)
	n[dayOfYear] = int(days-value.Days(n[year], 1, 1)) + 1
	n[weekday], n[isoWeekday] = int(javatime.Weekday(days))+1, int(javatime.Weekday(days-1))+1
	n[quarter], n[weekOfYear], n[weekOfMonth] = (n[month]+2)/3, (n[dayOfYear]+6)/7, (n[day]+6)/7
	n[secondOfDay], n[fraction] = int(clock), int(ts.Lo)
	n[hour24], n[minute], n[second] = int(clock/3600), int(clock/60%60), int(clock%60)
	n[hour12], n[halfDay] = (n[hour24]+11)%12+1, n[hour24]/12
	return n
}

// Append adds a timestamp.
func (p *Pattern) Append(dst []byte, ts wide.Int) []byte {
	numbers := numbersOf(ts)
	for _, t := range p.tokens {
		n, width := numbers[t.unit], t.width
		if t.bare {
			width = 1
		}
		switch {
		case t.unit <= separators:
			dst = append(dst, t.text...)
		case t.named && t.unit == month:
			dst = t.appendName(dst, javatime.MonthNames[n-1], width)
		case t.named:
			dst = t.appendName(dst, javatime.WeekdayNames[n%7], width)
		case t.unit == halfDay:
			dst = t.appendHalfDay(dst, n)
		case t.unit == fraction && t.width == 0:
			first := len(dst)
			dst = javatime.AppendNumber(dst, n, 9)
			dst = dst[:max(len(bytes.TrimRight(dst, "0")), first+1)]
		case t.unit == fraction:
			dst = javatime.AppendNumber(dst, n/powerOfTen(9-t.width), t.width)
		default:
			dst = javatime.AppendNumber(dst, n%powerOfTen(t.width), width)
		}
	}
	return dst
}

func powerOfTen(n int) int { return int(decimal.NarrowPow10(n)) }

const lowerCaseBit = 0x20

// appendName takes the case of the name from the token's first two letters.
func (t token) appendName(dst []byte, name string, width int) []byte {
	name = name[:min(len(name), t.width)]
	for i, c := range []byte(name) {
		lower := t.text[0] & lowerCaseBit
		if i > 0 {
			lower |= t.text[1] & lowerCaseBit
		}
		dst = append(dst, c&^lowerCaseBit|lower)
	}
	for range width - len(name) {
		dst = append(dst, ' ')
	}
	return dst
}

func (t token) appendHalfDay(dst []byte, half int) []byte {
	lower := t.text[0] & lowerCaseBit
	if len(t.text) == len("AM") {
		return append(dst, "AP"[half]|lower, 'M'|lower)
	}
	return append(dst, "AP"[half]|lower, '.', 'M'|lower, '.')
}
