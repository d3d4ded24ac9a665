package operator

import (
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/data/wide"
	"hs2d/function"
)

func addTimes(a, b *types.Type, ctx *function.Context) *function.Scalar {
	if scalar := move(a, b, 1, ctx); scalar != nil {
		return scalar
	}
	scalar := move(b, a, 1, ctx)
	if scalar == nil {
		return nil
	}
	newKernel := scalar.NewKernel
	scalar.Args[0], scalar.Args[1] = scalar.Args[1], scalar.Args[0]
	scalar.NewKernel = func() function.Kernel {
		kernel, swapped := newKernel(), make([]*vector.Vector, 2)
		return func(args []*vector.Vector, out *vector.Vector) error {
			swapped[0], swapped[1] = args[1], args[0]
			return kernel(swapped, out)
		}
	}
	return scalar
}

func subtractTimes(a, b *types.Type, ctx *function.Context) *function.Scalar {
	if !a.IsTemporal() || !b.IsTemporal() {
		return move(a, b, -1, ctx)
	}
	t := types.Timestamp
	if max(a.Kind, b.Kind) == types.KindTimestampLocal {
		t = types.TimestampLocal
	}
	return strict(t, t, types.DayTime, addSeconds(-1))
}

// move binds a + sign*interval, or returns nil if there is no such sum. Beside a date, an integer is days.
func move(a, interval *types.Type, sign int64, ctx *function.Context) *function.Scalar {
	switch {
	case interval.Kind == types.KindDayTime && a.Kind == types.KindDate:
		return strict(types.Timestamp, interval, types.Timestamp, addSeconds(sign))
	case interval.Kind == types.KindDayTime && (a.IsTemporal() || a.Kind == types.KindDayTime):
		return strict(a, interval, a, addSeconds(sign))
	case interval.IsInteger() && a.Kind == types.KindDate:
		return strict(a, types.Int, a, function.Binary(func(days, n int64) (int64, bool) { return int64(int32(days + sign*n)), true }))
	case interval.Kind != types.KindYearMonth:
		return nil
	}
	addMonths := func(ts wide.Int, months int64) wide.Int {
		days := value.DateOf(ts)
		ts.Hi += (value.AddMonths(days, sign*months) - days) * value.SecondsPerDay
		return ts
	}
	switch a.Kind {
	case types.KindYearMonth:
		return strict(a, interval, a, function.Binary(func(a, b int64) (int64, bool) { return int64(int32(a + sign*b)), true }))
	case types.KindDate:
		return strict(a, interval, a, function.Binary(func(days, months int64) (int64, bool) {
			return value.AddMonths(days, sign*months), true
		}))
	case types.KindTimestamp:
		return strict(a, interval, a, function.Binary(func(ts wide.Int, months int64) (wide.Int, bool) {
			return addMonths(ts, months), true
		}))
	case types.KindTimestampLocal:
		return strict(a, interval, a, function.Binary(func(instant wide.Int, months int64) (wide.Int, bool) {
			return value.Instant(addMonths(value.WallClock(instant, ctx.Zone), months), ctx.Zone), true
		}))
	}
	return nil
}

func addSeconds(sign int64) func() function.Kernel {
	return function.Binary(func(a, b wide.Int) (wide.Int, bool) {
		return value.Timestamp(a.Hi+sign*b.Hi, int64(a.Lo)+sign*int64(b.Lo)), true
	})
}

func strict(a, b, result *types.Type, newKernel func() function.Kernel) *function.Scalar {
	return &function.Scalar{Args: []*types.Type{a, b}, Result: result, Strict: true, NewKernel: newKernel}
}
