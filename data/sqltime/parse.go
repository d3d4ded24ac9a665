package sqltime

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"hs2d/data/javatime"
	"hs2d/data/value"
	"hs2d/data/wide"
)

// CheckReadable tells why the pattern cannot be used to read a timestamp, if it cannot.
func (p *Pattern) CheckReadable() error {
	count := func(units ...unit) (n int) {
		for _, u := range units {
			n += p.counts[u]
		}
		return n
	}
	civil, iso := count(year, month, day, dayOfYear), count(isoYear, isoWeek, isoWeekday)
	switch {
	case slices.Max(p.counts[year:]) > 1:
		return errors.New("the pattern names a field twice")
	case count(weekday, quarter, weekOfYear, weekOfMonth) > 0:
		return errors.New("the fields D, Q, W and WW can be written but not read")
	case count(hour24) > 0 && count(hour12, halfDay) > 0, count(secondOfDay) > 0 && count(hour12, hour24, halfDay, minute, second) > 0:
		return errors.New("the pattern gives the time of day in two ways")
	case iso == 3 && civil == 0, iso == 0 && count(year) == 1 && count(month, day) == 2*(1-count(dayOfYear)):
		return nil
	}
	return errors.New("the pattern needs a year with a month and day or with DDD, or else IYYY, IW and ID")
}

// Parse reads all of text. thisYear supplies the digits that a year leaves out.
func (p *Pattern) Parse(text string, thisYear int) (wide.Int, bool) {
	var read numbers
	rest := text
	for _, t := range p.tokens {
		var ok bool
		if read[t.unit], rest, ok = t.cut(rest, p.exact, thisYear); !ok {
			return wide.Int{}, false
		}
	}
	// A field is in range if the timestamp shows it as it was read.
	ts := p.timestamp(read)
	shown := numbersOf(ts)
	for u := year; u < unitCount; u++ {
		if p.counts[u] > 0 && shown[u] != read[u] {
			return ts, false
		}
	}
	return ts, rest == ""
}

func (p *Pattern) timestamp(n numbers) wide.Int {
	days := value.Days(n[year], min(max(n[month], 1), 12), n[day]+n[dayOfYear])
	if p.counts[isoYear] > 0 {
		fourth := value.Days(n[isoYear], 1, 4) // which is always in week 1
		days = fourth - int64(javatime.Weekday(fourth-1)) + int64(7*(n[isoWeek]-1)+n[isoWeekday]-1)
	}
	seconds := (n[hour24]+n[hour12]%12+12*n[halfDay])*3600 + n[minute]*60 + n[second] + n[secondOfDay]
	return value.Timestamp(days*value.SecondsPerDay+int64(seconds), int64(n[fraction]))
}

func (t token) cut(text string, exact bool, thisYear int) (n int, rest string, ok bool) {
	switch {
	case t.unit == separators && !exact:
		rest = strings.TrimLeft(text, separatorCharacters)
		return 0, rest, rest != text
	case t.unit <= separators:
		return 0, text[min(len(t.text), len(text)):], hasPrefixFold(text, t.text)
	case t.unit == halfDay:
		for i, spelling := range [...]string{"AM", "PM", "A.M.", "P.M."} {
			if hasPrefixFold(text, spelling) && (!exact || len(spelling) == len(t.text)) {
				return i % 2, text[len(spelling):], true
			}
		}
		return 0, "", false
	case t.named && t.unit == month:
		n, rest = javatime.CutName(text, javatime.MonthNames)
		return n + 1, rest, n >= 0
	case t.named:
		n, rest = javatime.CutName(text, javatime.WeekdayNames)
		return (n+6)%7 + 1, rest, n >= 0
	}
	digits := 0
	for ; digits < len(text) && digits < cmp.Or(t.width, 9) && text[digits]-'0' <= 9; digits++ {
		n = 10*n + int(text[digits]-'0')
	}
	switch t.unit {
	case fraction:
		n *= powerOfTen(9 - digits)
	case year, isoYear:
		if t.rounded && digits == 2 {
			thisYear += 100 * (thisYear%100/50 - n/50)
		}
		n += thisYear - thisYear%powerOfTen(digits)
	}
	return n, text[digits:], digits > 0 && (!exact || t.bare || digits >= t.width)
}
