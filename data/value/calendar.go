package value

import (
	"time"

	"hs2d/data/wide"
)

// Units of time.
const (
	SecondsPerDay  = 24 * 60 * 60
	NanosPerSecond = 1_000_000_000
)

// The calendar repeats every era of 400 years. Counting years from 1 March puts the
// leap day last, which makes the months' starts a linear function.
const (
	daysPerEra = 146097
	epochDay   = 719468 // 1970-01-01, counted from 0000-03-01
)

// FloorDiv returns a / b rounded down, and the remainder, which is not negative. b is positive.
func FloorDiv(a, b int64) (quotient, remainder int64) {
	quotient, remainder = a/b, a%b
	if remainder < 0 {
		return quotient - 1, remainder + b
	}
	return quotient, remainder
}

// Days returns the days from 1970-01-01 to a date. month is from 1 to 12; a day
// outside it runs on into its neighbours.
func Days(year, month, day int) int64 {
	if month <= 2 {
		year, month = year-1, month+12
	}
	era, y := FloorDiv(int64(year), 400)
	return era*daysPerEra + y*365 + y/4 - y/100 + int64((153*(month-3)+2)/5+day-1) - epochDay
}

// Civil is the inverse of Days.
func Civil(days int64) (year, month, day int) {
	era, dayOfEra := FloorDiv(days+epochDay, daysPerEra)
	d := uint32(dayOfEra)
	y := (d - d/1460 + d/36524 - d/146096) / 365
	d -= 365*y + y/4 - y/100
	m := (5*d + 2) / 153
	year, month, day = int(era)*400+int(y), int(m)+3, int(d-(153*m+2)/5)+1
	if month > 12 {
		return year + 1, month - 12, day
	}
	return year, month, day
}

// MonthLength returns how many days a month has.
func MonthLength(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month/8)&1
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}

// AddMonths moves a date by months, to the month's last day if it is too short.
func AddMonths(days, months int64) int64 {
	year, month, day := Civil(days)
	years, m := FloorDiv(int64(month-1)+months, 12)
	year, month = year+int(years), int(m)+1
	return Days(year, month, min(day, MonthLength(year, month)))
}

// Timestamp returns the timestamp or day-time interval of so many seconds and
// nanoseconds, either of which may be negative or large.
func Timestamp(seconds, nanos int64) wide.Int {
	carry, nanos := FloorDiv(nanos, NanosPerSecond)
	return wide.Int{Hi: seconds + carry, Lo: uint64(nanos)}
}

// Negate returns the opposite of a day-time interval.
func Negate(interval wide.Int) wide.Int { return Timestamp(-interval.Hi, -int64(interval.Lo)) }

// Midnight returns the timestamp at which a date begins.
func Midnight(days int64) wide.Int { return wide.Int{Hi: days * SecondsPerDay} }

// DateOf returns the date of a timestamp.
func DateOf(ts wide.Int) int64 {
	days, _ := FloorDiv(ts.Hi, SecondsPerDay)
	return days
}

// WallClock returns the timestamp that clocks in zone show at an instant.
func WallClock(instant wide.Int, zone *time.Location) wide.Int {
	_, offset := time.Unix(instant.Hi, 0).In(zone).Zone()
	instant.Hi += int64(offset)
	return instant
}

// Instant returns the instant at which clocks in zone show ts.
func Instant(ts wide.Int, zone *time.Location) wide.Int {
	ts.Hi = time.Date(1970, 1, 1, 0, 0, int(ts.Hi), 0, zone).Unix()
	return ts
}
