package datetime

import (
	"sync"

	"hs2d/data/javatime"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/data/wide"
	"hs2d/function"
)

var year = &function.Function{
	Name: "year", Class: function.UDF + "UDFYear",
	Usage:    "year(date)",
	Doc:      "Returns the year of a date, or the years of an interval.",
	Examples: []function.Example{{SQL: "year('2021-08-19')", Want: "2021"}},
	Scalar: datePart(func(days int64) int { y, _, _ := value.Civil(days); return y }, function.Overload{
		Args: function.Takes(types.YearMonth), Result: types.Int,
		Kernel: function.Unary(func(months int64) (int64, bool) { return months / 12, true }),
	}),
}

var quarter = &function.Function{
	Name: "quarter", Class: function.GenericUDF + "GenericUDFQuarter",
	Usage:    "quarter(date)",
	Doc:      "Returns the quarter of the year, from 1 to 4.",
	Examples: []function.Example{{SQL: "quarter('2021-08-19')", Want: "3"}},
	Scalar: signature{
		args: function.Takes(types.Date), result: types.Int,
		kernel: tabulated(func(days int64) int { _, m, _ := value.Civil(days); return (m + 2) / 3 }),
	}.bind,
}

var month = &function.Function{
	Name: "month", Class: function.UDF + "UDFMonth",
	Usage:    "month(date)",
	Doc:      "Returns the month of a date, from 1 to 12, or the months of an interval beyond its years.",
	Examples: []function.Example{{SQL: "month('2021-08-19')", Want: "8"}},
	Scalar: datePart(func(days int64) int { _, m, _ := value.Civil(days); return m }, function.Overload{
		Args: function.Takes(types.YearMonth), Result: types.Int,
		Kernel: function.Unary(func(months int64) (int64, bool) { return months % 12, true }),
	}),
}

var day = &function.Function{
	Name: "day", Aliases: []string{"dayofmonth"}, Class: function.UDF + "UDFDayOfMonth",
	Usage:    "day(date)",
	Doc:      "Returns the day of the month, or the days of an interval.",
	Examples: []function.Example{{SQL: "day('2021-08-19')", Want: "19"}},
	Scalar: datePart(func(days int64) int { _, _, d := value.Civil(days); return d },
		intervalPart(func(seconds int64) int64 { return seconds / value.SecondsPerDay })),
}

var dayOfWeek = &function.Function{
	Name: "dayofweek", Class: function.UDF + "UDFDayOfWeek",
	Usage:    "dayofweek(date)",
	Doc:      "Returns the day of the week, from 1 for Sunday to 7 for Saturday.",
	Examples: []function.Example{{SQL: "dayofweek('2021-08-19')", Want: "5"}},
	Scalar:   datePart(func(days int64) int { return int(javatime.Weekday(days)) + 1 }),
}

var weekOfYear = &function.Function{
	Name: "weekofyear", Class: function.UDF + "UDFWeekOfYear",
	Usage:    "weekofyear(date)",
	Doc:      "Returns the number of the week as ISO 8601 counts it.",
	Examples: []function.Example{{SQL: "weekofyear('2021-01-03')", Want: "53"}},
	Scalar:   datePart(func(days int64) int { _, week := javatime.ISOWeek(days); return week }),
}

func datePart(part func(days int64) int, others ...function.Overload) func(function.Call) (*function.Scalar, error) {
	kernel := tabulated(part)
	return withTemporalAs(types.Date, function.Overloads(append([]function.Overload{
		{Args: function.Takes(types.Date), Result: types.Int, Kernel: kernel},
		{Args: function.Takes(types.String), Result: types.Int, Kernel: parsingFirst(0, types.Date, kernel)},
	}, others...)...))
}

// withTemporalAs binds a call whose one argument is a timestamp of either kind as if it were a t.
func withTemporalAs(t *types.Type, bind func(function.Call) (*function.Scalar, error)) func(function.Call) (*function.Scalar, error) {
	return func(call function.Call) (*function.Scalar, error) {
		if len(call.Args) == 1 && call.Args[0].Type.IsTemporal() && call.Args[0].Type.Kind != types.KindDate {
			call.Args = []function.Arg{{Type: t}}
		}
		return bind(call)
	}
}

// tabulatedDays covers the years 1970 to 2058, where most dates lie.
const tabulatedDays = 1 << 15

// tabulated makes a kernel that looks a part of a date up in a table, which is built
// when the first large batch comes.
func tabulated(part func(days int64) int) func() function.Kernel {
	table := sync.OnceValue(func() []int16 {
		parts := make([]int16, tabulatedDays)
		for days := range parts {
			parts[days] = int16(part(int64(days)))
		}
		return parts
	})
	return function.Stateless(func(args []*vector.Vector, out *vector.Vector) error {
		var known []int16
		if out.Len > 64 {
			known = table()
		}
		results := out.Ints[:out.Len]
		for i, days := range args[0].Ints[:len(results)] {
			if uint64(days) < uint64(len(known)) {
				results[i] = int64(known[days])
			} else {
				results[i] = int64(part(days))
			}
		}
		return nil
	})
}

func intervalPart(part func(seconds int64) int64) function.Overload {
	return function.Overload{
		Args: function.Takes(types.DayTime), Result: types.Int,
		Kernel: function.Unary(func(interval wide.Int) (int64, bool) {
			if interval.Hi < 0 {
				return -part(value.Negate(interval).Hi), true
			}
			return part(interval.Hi), true
		}),
	}
}

var hour = &function.Function{
	Name: "hour", Class: function.UDF + "UDFHour",
	Usage:    "hour(timestamp)",
	Doc:      "Returns the hour of a timestamp, an interval or a time such as '13:47:29'.",
	Examples: []function.Example{{SQL: "hour('2021-08-19 13:47:29')", Want: "13"}},
	Scalar:   clockPart(func(seconds int64) int64 { return seconds / 3600 % 24 }),
}

var minute = &function.Function{
	Name: "minute", Class: function.UDF + "UDFMinute",
	Usage:    "minute(timestamp)",
	Doc:      "Returns the minute of a timestamp, an interval or a time such as '13:47:29'.",
	Examples: []function.Example{{SQL: "minute('13:47:29')", Want: "47"}},
	Scalar:   clockPart(func(seconds int64) int64 { return seconds / 60 % 60 }),
}

var second = &function.Function{
	Name: "second", Class: function.UDF + "UDFSecond",
	Usage:    "second(timestamp)",
	Doc:      "Returns the whole second of a timestamp, an interval or a time such as '13:47:29'.",
	Examples: []function.Example{{SQL: "second('2021-08-19 13:47:29.5')", Want: "29"}},
	Scalar:   clockPart(func(seconds int64) int64 { return seconds % 60 }),
}

var timePattern = javatime.MustCompile("HH:mm:ss")

// clockPart gives NULL for a date, as for text that holds no time.
func clockPart(part func(seconds int64) int64) func(function.Call) (*function.Scalar, error) {
	ofTimestamp := func(ts wide.Int) (int64, bool) {
		_, seconds := value.FloorDiv(ts.Hi, value.SecondsPerDay)
		return part(seconds), true
	}
	ofText := func(text string) (int64, bool) {
		ts, ok := dateTimePattern.Parse(text, nil)
		if !ok {
			ts, ok = timePattern.Parse(text, nil)
		}
		n, _ := ofTimestamp(ts)
		return n, ok
	}
	return withTemporalAs(types.Timestamp, function.Overloads(
		function.Overload{Args: function.Takes(types.String), Result: types.Int, Kernel: function.Unary(ofText)},
		function.Overload{Args: function.Takes(types.Timestamp), Result: types.Int, Kernel: function.Unary(ofTimestamp)},
		intervalPart(part),
	))
}
