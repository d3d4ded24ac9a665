// Package datetime declares the functions of dates, times and zones.
//
// Hive's date functions read text more leniently than its casts do: they take
// whatever date begins the text, and let 30 February run on into March. So a text
// argument is not cast by the binder, but parsed ahead of the kernel by the
// function's own rule.
package datetime

import "hs2d/function"

// Functions lists the declarations.
var Functions = []*function.Function{
	year, quarter, month, day, dayOfWeek, weekOfYear, hour, minute, second,
	toDate, dateAdd, dateSub, dateDiff, addMonths, monthsBetween, lastDay, nextDay, trunc,
	floorYear, floorQuarter, floorMonth, floorWeek, floorDay, floorHour, floorMinute, floorSecond, tumblingWindow,
	dateFormat, fromUnixTime, unixTimestamp, toUnixTimestamp, toEpochMilli, castFormat,
	fromUTC, toUTC, currentDate, currentTimestamp, hybridCalendar,
}
