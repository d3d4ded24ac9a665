package datetime

import (
	"strings"

	"hs2d/data/javatime"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/data/wide"
	"hs2d/function"
	"hs2d/function/maths"
)

var trunc = &function.Function{
	Name: "trunc", Class: function.GenericUDF + "GenericUDFTrunc",
	Usage: "trunc(date, unit), trunc(number[, places])",
	Doc: "Returns, as text, the first day of the date's year ('YEAR', 'YYYY', 'YY'), quarter ('QUARTER', 'Q') or " +
		"month ('MONTH', 'MON', 'MM'). Of a number, it drops the digits after so many decimal places.",
	Examples: []function.Example{{SQL: "trunc('2021-08-19', 'Q')", Want: "2021-07-01"}, {SQL: "trunc(2.718, 2)", Want: "2.71"}},
	Scalar: func(call function.Call) (*function.Scalar, error) {
		if len(call.Args) > 0 && call.Args[0].Type.IsNumeric() {
			return maths.BindTrunc(call)
		}
		return signature{
			args: function.Takes(types.Date, types.String), result: types.String, kernel: function.BinaryText(appendTruncated),
		}.bind(call)
	},
}

func appendTruncated(dst []byte, days int64, unit string) ([]byte, bool) {
	var months int
	switch unit {
	case "YEAR", "YYYY", "YY":
		months = 12
	case "QUARTER", "Q":
		months = 3
	case "MONTH", "MON", "MM":
		months = 1
	default:
		return dst, false
	}
	return value.AppendDate(dst, startOfPeriod(days, months)), true
}

// startOfPeriod returns the first day of the year's period of so many months that holds a date.
func startOfPeriod(days int64, months int) int64 {
	year, month, _ := value.Civil(days)
	return value.Days(year, month-(month-1)%months, 1)
}

var (
	floorYear    = flooring("Year", "2021-01-01 00:00:00.0", toMonths(12))
	floorQuarter = flooring("Quarter", "2021-07-01 00:00:00.0", toMonths(3))
	floorMonth   = flooring("Month", "2021-08-01 00:00:00.0", toMonths(1))
	floorWeek    = flooring("Week", "2021-08-16 00:00:00.0", toMonday)
	floorDay     = flooring("Day", "2021-08-19 00:00:00.0", toSeconds(value.SecondsPerDay))
	floorHour    = flooring("Hour", "2021-08-19 13:00:00.0", toSeconds(3600))
	floorMinute  = flooring("Minute", "2021-08-19 13:47:00.0", toSeconds(60))
	floorSecond  = flooring("Second", "2021-08-19 13:47:29.0", toSeconds(1))
)

func flooring(unit, want string, floor func(wide.Int) (wide.Int, bool)) *function.Function {
	lower := strings.ToLower(unit)
	name := "floor_" + lower
	return &function.Function{
		Name: name, Class: function.UDF + "UDFDateFloor" + unit,
		Usage:    name + "(timestamp)",
		Doc:      "Returns the start of the timestamp's " + lower + ". `floor(timestamp TO " + strings.ToUpper(unit) + ")` means the same.",
		Examples: []function.Example{{SQL: name + "(timestamp '2021-08-19 13:47:29.5')", Want: want}},
		Scalar: withTemporalAs(types.Timestamp, function.Overloads(function.Overload{
			Args: function.Takes(types.Timestamp), Result: types.Timestamp, Kernel: function.Unary(floor),
		})),
	}
}

func toMonths(months int) func(wide.Int) (wide.Int, bool) {
	return func(ts wide.Int) (wide.Int, bool) {
		return value.Midnight(startOfPeriod(value.DateOf(ts), months)), true
	}
}

func toMonday(ts wide.Int) (wide.Int, bool) {
	days := value.DateOf(ts)
	return value.Midnight(days - int64(javatime.Weekday(days-1))), true
}

func toSeconds(step int64) func(wide.Int) (wide.Int, bool) {
	return func(ts wide.Int) (wide.Int, bool) {
		_, past := value.FloorDiv(ts.Hi, step)
		return wide.Int{Hi: ts.Hi - past}, true
	}
}

var tumblingWindow = &function.Function{
	Name: "tumbling_window", Class: function.GenericUDF + "GenericUDFTumbledWindow",
	Usage: "tumbling_window(timestamp, length[, origin])",
	Doc:   "Returns the start of the timestamp's window. Windows have the length, an interval of a millisecond or more, and count from the origin or 1970.",
	Examples: []function.Example{{
		SQL: "tumbling_window(timestamp '2021-08-19 13:47:29', interval '15' minute)", Want: "2021-08-19 13:45:00.0",
	}},
	Scalar: signature{
		args: function.Takes(types.Timestamp, types.DayTime, types.Timestamp), optional: 1, result: types.Timestamp,
		kernel: function.Stateless(function.EachRow(startOfWindow)),
	}.bind,
}

func startOfWindow(args []*vector.Vector, i int, out *vector.Vector) error {
	at, length, origin := milliseconds(args[0].Wides[i]), milliseconds(args[1].Wides[i]), int64(0)
	if len(args) == 3 {
		origin = milliseconds(args[2].Wides[i])
	}
	if length <= 0 {
		out.SetNull(i)
		return nil
	}
	_, past := value.FloorDiv(at-origin, length)
	out.Wides[i] = value.Timestamp((at-past)/1000, (at-past)%1000*1e6)
	return nil
}
