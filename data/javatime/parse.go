package javatime

import (
	"strings"
	"time"

	"hs2d/data/value"
	"hs2d/data/wide"
)

// reading is the state of one parse.
type reading struct {
	rest   string
	failed bool

	year, month, day, dayOfYear, week int
	weekday                           time.Weekday
	beforeEra, byWeekYear             bool
	dateLetter                        byte // of the last field that places the day in its year

	hour, halfDay, halfDayHour int
	minute, second, millis     int
	offset                     int64
	hasHour, hasOffset         bool
}

// Parse reads the start of text as an instant. zone serves if the text names none;
// with a nil zone, the result is then the wall-clock time.
func (p *Pattern) Parse(text string, zone *Zone) (wide.Int, bool) {
	if p.layout != nil {
		if seconds, ok := p.layout.parse(text); ok {
			return wide.Int{Hi: zone.Instant(seconds)}, true
		}
	}
	return p.parseFields(text, zone)
}

func (p *Pattern) parseFields(text string, zone *Zone) (wide.Int, bool) {
	r := reading{rest: text, year: 1970, month: 1, day: 1, week: 1}
	for i := range p.fields {
		f := &p.fields[i]
		r.expect(f.prefix)
		if r.field(f, p.centuryStart); r.failed {
			return wide.Int{}, false
		}
	}
	r.expect(p.suffix)
	if !r.hasHour {
		r.hour = r.halfDayHour + 12*r.halfDay
	}
	ts := value.Timestamp(r.days()*value.SecondsPerDay+int64(r.hour*3600+r.minute*60+r.second), int64(r.millis)*1e6)
	if r.hasOffset {
		ts.Hi -= r.offset
	} else {
		ts.Hi = zone.Instant(ts.Hi)
	}
	return ts, !r.failed && len(r.rest) < len(text)
}

func (r *reading) days() int64 {
	if r.beforeEra {
		r.year = 1 - r.year
	}
	switch {
	case r.byWeekYear || r.dateLetter == 'w':
		newYear := value.Days(r.year, 1, 1)
		return newYear + int64(7*(r.week-1)) + int64(r.weekday-Weekday(newYear))
	case r.dateLetter == 'D':
		return value.Days(r.year, 1, r.dayOfYear)
	}
	years, month := value.FloorDiv(int64(r.month-1), 12)
	return value.Days(r.year+int(years), int(month)+1, r.day)
}

func (r *reading) accept(fixed string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, fixed)
	return found
}

func (r *reading) expect(fixed string) {
	switch {
	case len(fixed) == 1 && r.rest != "" && r.rest[0] == fixed[0]:
		r.rest = r.rest[1:]
	case fixed != "" && !r.accept(fixed):
		r.failed = true
	}
}

func (r *reading) field(f *field, centuryStart int) {
	before := len(r.rest)
	for r.rest != "" && (r.rest[0] == ' ' || r.rest[0] == '\t') {
		r.rest = r.rest[1:]
	}
	switch f.letter {
	case 'G':
		r.beforeEra = r.name(eras) == 0
		return
	case 'a':
		r.halfDay = r.name(halfDays)
		return
	case 'E':
		r.weekday = time.Weekday(r.name(WeekdayNames))
		return
	case 'z', 'Z', 'X':
		r.hasOffset, r.offset = true, r.zone(f)
		return
	case 'M':
		if f.count > 2 {
			r.month = r.name(MonthNames) + 1
			return
		}
	}
	width := len(r.rest)
	if f.packed {
		r.failed = r.failed || before < f.count
		width = f.count - (before - len(r.rest))
	}
	n, digits := r.signed(width)
	if (f.letter == 'y' || f.letter == 'Y') && f.count <= 2 && digits == 2 && n >= 0 {
		n = centuryStart + (n+100-centuryStart%100)%100
	}
	r.store(f.letter, n)
}

func (r *reading) store(letter byte, n int) {
	switch letter {
	case 'y', 'Y':
		r.year, r.byWeekYear = n, letter == 'Y'
	case 'M':
		r.month = n
	case 'd':
		r.day, r.dateLetter = n, letter
	case 'D':
		r.dayOfYear, r.dateLetter = n, letter
	case 'w':
		r.week, r.dateLetter = n, letter
	case 'u':
		r.weekday = time.Weekday(n % 7)
	case 'H', 'k':
		if r.hour, r.hasHour = n, true; letter == 'k' && n == 24 {
			r.hour = 0
		}
	case 'K', 'h':
		if r.halfDayHour = n; letter == 'h' && n == 12 {
			r.halfDayHour = 0
		}
	case 'm':
		r.minute = n
	case 's':
		r.second = n
	case 'S':
		r.millis = n
	}
}

// signed reads a number of at most width characters, which wraps as Java's int does.
func (r *reading) signed(width int) (n, digits int) {
	if r.rest != "" && r.rest[0] == '-' {
		r.rest = r.rest[1:]
		n, digits = r.digits(1, width-1)
		return -n, digits
	}
	return r.digits(1, width)
}

func (r *reading) digits(least, most int) (n, count int) {
	text := r.rest
	var sum int32
	for ; count < most && count < len(text) && text[count]-'0' <= 9; count++ {
		sum = sum*10 + int32(text[count]-'0')
	}
	r.rest, r.failed = text[count:], r.failed || count < least
	return int(sum), count
}

// The names of the months, from January, and of the days, from Sunday.
var (
	MonthNames   = strings.Fields("January February March April May June July August September October November December")
	WeekdayNames = strings.Fields("Sunday Monday Tuesday Wednesday Thursday Friday Saturday")
)

// CutName finds which of names, whole or cut to three letters, begins text in any case.
// It returns -1 if none does.
func CutName(text string, names []string) (index int, rest string) {
	for i, name := range names {
		for _, length := range [...]int{len(name), min(len(name), 3)} {
			if len(text) >= length && text[0]|0x20 == name[0]|0x20 && strings.EqualFold(text[:length], name[:length]) {
				return i, text[length:]
			}
		}
	}
	return -1, text
}

func (r *reading) name(names []string) (index int) {
	index, r.rest = CutName(r.rest, names)
	r.failed = r.failed || index < 0
	return index
}

// abbreviations has the offsets, in minutes, of the zone names that text may hold.
var abbreviations = map[string]int64{
	"UTC": 0, "WET": 0, "WEST": 60, "BST": 60, "CET": 60, "CEST": 120, "EET": 120, "EEST": 180, "MSK": 180,
	"SAST": 120, "PKT": 300, "IST": 330, "HKT": 480, "SGT": 480, "AWST": 480, "JST": 540, "KST": 540,
	"ACST": 570, "AEST": 600, "AEDT": 660, "NZST": 720, "NZDT": 780, "BRT": -180, "AST": -240, "ADT": -180,
	"EST": -300, "EDT": -240, "CST": -360, "CDT": -300, "MST": -420, "MDT": -360, "PST": -480, "PDT": -420,
	"AKST": -540, "AKDT": -480, "HST": -600,
}

// zone reads a zone as its offset in seconds.
func (r *reading) zone(f *field) int64 {
	hasSign := func() bool { return r.rest != "" && (r.rest[0] == '+' || r.rest[0] == '-') }
	switch {
	case f.letter == 'X' && r.accept("Z"):
		return 0
	case f.letter == 'X' && hasSign():
		return r.signedOffset(2, f.count)
	case f.letter == 'X':
	case hasSign():
		return r.signedOffset(2, 2)
	case r.accept("GMT"):
		if hasSign() {
			return r.signedOffset(1, 3)
		}
		return 0
	default:
		for _, length := range [...]int{4, 3} {
			name := r.rest[:min(length, len(r.rest))]
			if minutes, ok := abbreviations[strings.ToUpper(name)]; ok {
				r.rest = r.rest[len(name):]
				return 60 * minutes
			}
		}
	}
	r.failed = true
	return 0
}

// signedOffset reads what appendOffset writes in the given style.
func (r *reading) signedOffset(leastHourDigits, style int) int64 {
	sign := int64(1)
	if !r.accept("+") && r.accept("-") {
		sign = -1
	}
	hours, _ := r.digits(leastHourDigits, 2)
	if style == 3 {
		r.expect(":")
	}
	minutes := 0
	if style > 1 {
		minutes, _ = r.digits(2, 2)
	}
	r.failed = r.failed || hours > 23 || minutes > 59
	return sign * int64(hours*3600+minutes*60)
}
