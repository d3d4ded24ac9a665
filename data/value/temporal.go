package value

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"hs2d/data/decimal"
	"hs2d/data/wide"
)

// fields reads the numbers and marks of a date, time or interval in turn. After one
// is missing, failed stays set.
type fields struct {
	rest   []byte
	failed bool
}

func (f *fields) number(leastDigits, mostDigits int) (n int) {
	i := 0
	for ; i < len(f.rest) && i < mostDigits && f.rest[i]-'0' <= 9; i++ {
		n = n*10 + int(f.rest[i]-'0')
	}
	f.rest, f.failed = f.rest[i:], f.failed || i < leastDigits
	return n
}

func (f *fields) accept(mark byte) bool {
	found := len(f.rest) > 0 && f.rest[0] == mark
	if found {
		f.rest = f.rest[1:]
	}
	return found
}

// after reads a mark and a number of one or two digits, which is at most limit.
func (f *fields) after(mark byte, limit int) int {
	found := f.accept(mark)
	n := f.number(1, 2)
	f.failed = f.failed || !found || n > limit
	return n
}

func (f *fields) done() bool { return !f.failed && len(f.rest) == 0 }

func (f *fields) date() int64 {
	year, month, day := f.number(4, 4), f.after('-', 12), f.after('-', 31)
	f.failed = f.failed || !isDate(month, day)
	return Days(year, month, day)
}

// isDate gives every month 31 days, as Hive does: 30 February is a day of March.
func isDate(month, day int) bool { return month >= 1 && month <= 12 && day >= 1 && day <= 31 }

// clock reads a space and a time of day, and adds it to days. A field that is too large
// carries into the next, and digits past the nanoseconds are dropped.
func (f *fields) clock(days int64) wide.Int {
	seconds := f.after(' ', 99)*3600 + f.after(':', 99)*60 + f.after(':', 99)
	ts := wide.Int{Hi: days*SecondsPerDay + int64(seconds)}
	if f.accept('.') {
		before := len(f.rest)
		fraction := int64(f.number(1, 9))
		ts.Lo = uint64(fraction * decimal.NarrowPow10(9-before+len(f.rest)))
		f.number(0, math.MaxInt)
	}
	return ts
}

// ParseDate reads yyyy-mm-dd, where the month and day may have one digit.
func ParseDate(text []byte) (days int64, ok bool) {
	if len(text) == 10 && text[4] == '-' && text[7] == '-' {
		a, b, c, d := text[0]-'0', text[1]-'0', text[2]-'0', text[3]-'0'
		e, f, g, h := text[5]-'0', text[6]-'0', text[8]-'0', text[9]-'0'
		year, month, day := int(a)*1000+int(b)*100+int(c)*10+int(d), int(e)*10+int(f), int(g)*10+int(h)
		return Days(year, month, day), max(a, b, c, d, e, f, g, h) <= 9 && isDate(month, day)
	}
	f := fields{rest: text}
	days = f.date()
	return days, f.done()
}

// ParseTimestamp reads a date, which a space and hh:mm:ss[.fraction] may follow.
func ParseTimestamp(text []byte) (wide.Int, bool) {
	f := fields{rest: text}
	days := f.date()
	if len(f.rest) == 0 {
		return Midnight(days), f.done()
	}
	ts := f.clock(days)
	return ts, f.done()
}

// ParseInstant reads a timestamp followed by a zone's name or offset, or else in the given zone.
func ParseInstant(text []byte, zone *time.Location) (wide.Int, bool) {
	f := fields{rest: text}
	ts := Midnight(f.date())
	if len(f.rest) > 1 && f.rest[1]-'0' <= 9 {
		ts = f.clock(DateOf(ts))
	}
	if name := bytes.TrimSpace(f.rest); len(name) > 0 && !f.failed {
		zone = zoneNamed(name)
	}
	if f.failed || zone == nil {
		return wide.Int{}, false
	}
	return Instant(ts, zone), true
}

// ParseYearMonth reads an interval such as -1-6 as months.
func ParseYearMonth(text []byte) (months int64, ok bool) {
	text, negative := decimal.CutSign(text)
	f := fields{rest: text}
	months = int64(f.number(1, 9)*12 + f.after('-', 11))
	if negative {
		months = -months
	}
	return months, f.done() && months == int64(int32(months))
}

// ParseDayTime reads an interval such as -1 02:03:04.5.
func ParseDayTime(text []byte) (wide.Int, bool) {
	text, negative := decimal.CutSign(text)
	f := fields{rest: text}
	interval := f.clock(int64(f.number(1, 10)))
	if negative {
		interval = Negate(interval)
	}
	return interval, f.done()
}

func appendTwoDigits(dst []byte, mark byte, n int) []byte {
	return append(dst, mark, '0'+byte(n/10), '0'+byte(n%10))
}

// AppendDate adds yyyy-mm-dd.
func AppendDate(dst []byte, days int64) []byte {
	year, month, day := Civil(days)
	if year < 0 {
		dst, year = append(dst, '-'), -year
	}
	if year > 9999 {
		dst = strconv.AppendInt(dst, int64(year/10000), 10)
	}
	dst = append(dst, '0'+byte(year/1000%10), '0'+byte(year/100%10), '0'+byte(year/10%10), '0'+byte(year%10))
	return appendTwoDigits(appendTwoDigits(dst, '-', month), '-', day)
}

func appendClock(dst []byte, seconds int) []byte {
	dst = appendTwoDigits(dst, ' ', seconds/3600)
	return appendTwoDigits(appendTwoDigits(dst, ':', seconds/60%60), ':', seconds%60)
}

func appendNanos(dst []byte, nanos uint64) []byte {
	point := len(dst)
	dst = strconv.AppendUint(dst, NanosPerSecond+nanos, 10)
	dst[point] = '.'
	return dst
}

// AppendTimestamp adds yyyy-mm-dd hh:mm:ss, and a fraction if there is one.
func AppendTimestamp(dst []byte, ts wide.Int) []byte {
	days, seconds := FloorDiv(ts.Hi, SecondsPerDay)
	dst = appendClock(AppendDate(dst, days), int(seconds))
	if ts.Lo == 0 {
		return dst
	}
	return bytes.TrimRight(appendNanos(dst, ts.Lo), "0")
}

// appendJavaTimestamp is AppendTimestamp with a fraction always, as java.sql.Timestamp prints.
func appendJavaTimestamp(dst []byte, ts wide.Int) []byte {
	if dst = AppendTimestamp(dst, ts); ts.Lo == 0 {
		return append(dst, ".0"...)
	}
	return dst
}

// AppendInstant adds a timestamp with local time zone, as clocks in zone show it, and the zone's name.
func AppendInstant(dst []byte, instant wide.Int, zone *time.Location) []byte {
	return append(append(appendJavaTimestamp(dst, WallClock(instant, zone)), ' '), zone.String()...)
}

// AppendYearMonth adds an interval of months as years-months.
func AppendYearMonth(dst []byte, months int64) []byte {
	if months < 0 {
		dst, months = append(dst, '-'), -months
	}
	return strconv.AppendInt(append(strconv.AppendInt(dst, months/12, 10), '-'), months%12, 10)
}

// AppendDayTime adds an interval as days hh:mm:ss.nnnnnnnnn.
func AppendDayTime(dst []byte, interval wide.Int) []byte {
	if interval.Hi < 0 {
		dst, interval = append(dst, '-'), Negate(interval)
	}
	days, seconds := FloorDiv(interval.Hi, SecondsPerDay)
	return appendNanos(appendClock(strconv.AppendInt(dst, days, 10), int(seconds)), interval.Lo)
}
