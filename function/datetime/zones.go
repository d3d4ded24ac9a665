package datetime

import (
	"hs2d/data/javatime"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/data/wide"
	"hs2d/function"
)

var fromUTC = &function.Function{
	Name: "from_utc_timestamp", Class: function.GenericUDF + "GenericUDFFromUtcTimestamp",
	Usage:    "from_utc_timestamp(timestamp, zone)",
	Doc:      "Returns what clocks in the zone show when UTC is the timestamp. An unknown zone is taken as GMT.",
	Examples: []function.Example{{SQL: "from_utc_timestamp('2021-08-19 12:00:00', 'Asia/Tokyo')", Want: "2021-08-19 21:00:00.0"}},
	Scalar:   shifting(func(zone *javatime.Zone, instant int64) int64 { return instant + zone.Offset(instant) }),
}

var toUTC = &function.Function{
	Name: "to_utc_timestamp", Class: function.GenericUDF + "GenericUDFToUtcTimestamp",
	Usage:    "to_utc_timestamp(timestamp, zone)",
	Doc:      "Returns what UTC is when clocks in the zone show the timestamp. An unknown zone is taken as GMT.",
	Examples: []function.Example{{SQL: "to_utc_timestamp('2021-08-19 12:00:00', 'PST')", Want: "2021-08-19 19:00:00.0"}},
	Scalar:   shifting((*javatime.Zone).Instant),
}

func shifting(shift func(*javatime.Zone, int64) int64) func(function.Call) (*function.Scalar, error) {
	newKernel := func() function.Kernel {
		zones := function.NewMemo(func(id string) (*javatime.Zone, error) { return javatime.ZoneNamed(id), nil })
		return function.Binary(func(ts wide.Int, id string) (wide.Int, bool) {
			zone, _ := zones.Get(id) // every id gives a zone
			ts.Hi = shift(zone, ts.Hi)
			return ts, true
		})()
	}
	return function.Counted(2, 2, func(call function.Call) (*function.Scalar, error) {
		if call.Primitives() != nil {
			return nil, call.NoMatch()
		}
		return &function.Scalar{Args: function.Takes(types.Timestamp, types.String), Result: types.Timestamp, Strict: true, NewKernel: newKernel}, nil
	})
}

// now is when the statement began, to the millisecond, by the session's clocks.
func now(ctx *function.Context) wide.Int {
	return value.WallClock(value.Timestamp(ctx.Now.Unix(), int64(ctx.Now.Nanosecond()/1e6*1e6)), ctx.Zone)
}

var currentDate = &function.Function{
	Name: "current_date", Class: function.GenericUDF + "GenericUDFCurrentDate",
	Usage:    "current_date()",
	Doc:      "Returns the date on which the statement began, in the session's zone.",
	Examples: []function.Example{{SQL: "current_date = to_date(current_timestamp)", Want: "true"}},
	Scalar: function.Counted(0, 0, func(call function.Call) (*function.Scalar, error) {
		return function.Constant(vector.OfInts(types.Date, value.DateOf(now(call.Context)))), nil
	}),
}

var currentTimestamp = &function.Function{
	Name: "current_timestamp", Class: function.GenericUDF + "GenericUDFCurrentTimestamp",
	Usage:    "current_timestamp()",
	Doc:      "Returns the time at which the statement began, in the session's zone.",
	Examples: []function.Example{{SQL: "current_timestamp > timestamp '2020-01-01 00:00:00'", Want: "true"}},
	Scalar: function.Counted(0, 0, func(call function.Call) (*function.Scalar, error) {
		return function.Constant(vector.OfWides(types.Timestamp, now(call.Context))), nil
	}),
}

var hybridCalendar = &function.Function{
	Name: "datetime_legacy_hybrid_calendar", Class: function.GenericUDF + "GenericUDFDatetimeLegacyHybridCalendar",
	Usage:    "datetime_legacy_hybrid_calendar(date | timestamp)",
	Doc:      "Returns the same day as the Julian calendar names it, if it is before 15 October 1582.",
	Examples: []function.Example{{SQL: "datetime_legacy_hybrid_calendar(date '1582-10-14')", Want: "1582-10-04"}},
	Scalar: function.Generic(
		function.Overload{
			Args: function.Takes(types.Date), Result: types.Date,
			Kernel: function.Unary(func(days int64) (int64, bool) { return value.FromHybridDays(days), true }),
		},
		function.Overload{
			Args: function.Takes(types.Timestamp), Result: types.Timestamp,
			Kernel: function.Unary(func(ts wide.Int) (wide.Int, bool) {
				days := value.DateOf(ts)
				ts.Hi += (value.FromHybridDays(days) - days) * value.SecondsPerDay
				return ts, true
			}),
		},
	),
}
