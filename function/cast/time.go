package cast

import (
	"math"
	"time"

	"hs2d/conf"
	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/wide"
	"hs2d/function"
)

// exactSeconds holds every timestamp as seconds since 1970.
var exactSeconds = types.Decimal(24, 9)

// betweenTimes casts to or from a date or either kind of timestamp, apart from text.
func betweenTimes(from, to *types.Type, ctx *function.Context) maker {
	switch {
	case to.Kind == types.KindTimestamp:
		return toTimestamp(from, ctx)
	case from.Kind == types.KindTimestamp:
		return fromTimestamp(to, ctx)
	case from.Kind == types.KindDate && isNumber(to):
		return allNull
	case from.IsTemporal():
		return through(from, types.Timestamp, to, ctx)
	}
	return nil
}

func toTimestamp(from *types.Type, ctx *function.Context) maker {
	switch {
	case from.Kind == types.KindDate:
		return function.Unary(func(days int64) (wide.Int, bool) { return value.Midnight(days), true })
	case from.Kind == types.KindTimestampLocal:
		return function.Unary(func(instant wide.Int) (wide.Int, bool) { return value.WallClock(instant, ctx.Zone), true })
	case from.Kind == types.KindBoolean:
		return through(from, types.TinyInt, types.Timestamp, ctx)
	case from.IsInteger() && conf.IntegerTimestampsInSeconds.Get(ctx.Settings):
		return function.Unary(func(seconds int64) (wide.Int, bool) { return wide.Int{Hi: seconds}, true })
	case from.IsInteger():
		return function.Unary(func(millis int64) (wide.Int, bool) {
			return value.Timestamp(millis/1000, millis%1000*int64(time.Millisecond)), true
		})
	case from.IsFloating():
		return function.Unary(func(seconds float64) (wide.Int, bool) {
			// Hive takes the digits that the double prints as, and drops those past the ninth.
			x, ok := value.DecimalOf(seconds, 64, types.Decimal(38, 23))
			x, _ = decimal.Rescale(x, 23, exactSeconds.Scale, decimal.Down)
			return fromNanos(x), ok
		})
	case from.Equal(exactSeconds):
		return function.Unary(func(nanos wide.Int) (wide.Int, bool) { return fromNanos(nanos), true })
	case from.Kind == types.KindDecimal:
		return through(from, exactSeconds, types.Timestamp, ctx)
	}
	return nil
}

func fromNanos(nanos wide.Int) wide.Int {
	seconds, _ := decimal.Rescale(nanos, exactSeconds.Scale, 0, decimal.Floor)
	return wide.Int{Hi: int64(seconds.Lo), Lo: nanos.Lo - seconds.Lo*value.NanosPerSecond}
}

func fromTimestamp(to *types.Type, ctx *function.Context) maker {
	switch {
	case to.Kind == types.KindDate:
		return function.Unary(func(ts wide.Int) (int64, bool) { return value.DateOf(ts), true })
	case to.Kind == types.KindTimestampLocal:
		return function.Unary(func(ts wide.Int) (wide.Int, bool) { return value.Instant(ts, ctx.Zone), true })
	case to.Kind == types.KindBoolean:
		return nonZero(types.Timestamp)
	case to.IsInteger():
		return function.Unary(func(ts wide.Int) (int64, bool) { return value.Wrap(ts.Hi, value.SpareBits(to)), true })
	case to.Kind == types.KindDouble:
		return function.Unary(func(ts wide.Int) (float64, bool) {
			return float64(ts.Hi) + float64(ts.Lo)/math.Pow10(exactSeconds.Scale), true
		})
	case to.IsNumeric(): // Hive reaches decimal through a double too, and loses digits on the way
		return through(types.Timestamp, types.Double, to, ctx)
	}
	return nil
}
