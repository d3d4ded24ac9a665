package value

// Java, and so Hive 2, uses the Julian calendar before 15 October 1582. The same date is
// then a different number of days from 1970, and files hold that number.

// FirstGregorianDay is 1582-10-15. From then on the calendars agree.
const FirstGregorianDay = -141427

const (
	// julianMarchOfYear0 is the day of 0000-03-01 in the Julian calendar.
	julianMarchOfYear0 = -719470
	daysIn4Years       = 4*365 + 1
)

// FromHybridDays returns the day that has the date which Java gives to days.
func FromHybridDays(days int64) int64 {
	if days >= FirstGregorianDay {
		return days
	}
	// With years that start in March, the leap day is the last of every fourth.
	year, quarterDays := FloorDiv(4*(days-julianMarchOfYear0)+3, daysIn4Years)
	return Days(int(year), 3, 1) + quarterDays/4
}

// ToHybridDays undoes FromHybridDays. Java has no days for 5 to 14 October 1582, and
// takes those dates for the ten that follow.
func ToHybridDays(days int64) int64 {
	if days >= FirstGregorianDay {
		return days
	}
	year, month, _ := Civil(days)
	if month < 3 {
		year--
	}
	yearsDays, _ := FloorDiv(int64(year)*daysIn4Years, 4)
	return julianMarchOfYear0 + yearsDays + days - Days(year, 3, 1)
}

// RebaseSeconds moves a time from one calendar to another, given how days do.
func RebaseSeconds(seconds int64, rebaseDays func(int64) int64) int64 {
	if seconds >= FirstGregorianDay*SecondsPerDay {
		return seconds
	}
	days, rest := FloorDiv(seconds, SecondsPerDay)
	return rebaseDays(days)*SecondsPerDay + rest
}
