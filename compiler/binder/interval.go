package binder

import (
	"math"

	"hs2d/compiler/ast"
	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/data/wide"
	"hs2d/function"
	"hs2d/plan"
)

func (s site) interval(e *ast.Interval) (plan.Expr, error) {
	amount, err := s.expr(e.Value)
	if err != nil {
		return nil, err
	}
	var interval plan.Expr
	switch e.Unit {
	case ast.YearToMonth:
		interval, err = s.cast(amount, types.YearMonth)
	case ast.DayToSecond:
		interval, err = s.cast(amount, types.DayTime)
	default:
		interval, err = s.invoke("interval_"+string(e.Unit), intervalOf(e.Unit, amount.Type()), []plan.Expr{amount})
	}
	if err == nil && isNull(interval) && !isNull(amount) {
		err = sqlerr.Semantic.New("Invalid interval: %s", e.Source())
	}
	return interval, err
}

// intervalOf returns the function that makes an interval from a number of one unit.
func intervalOf(unit ast.IntervalUnit, amount *types.Type) *function.Scalar {
	const nanosPerSecond = 1_000_000_000
	size := map[ast.IntervalUnit]int64{
		ast.Year: 12, ast.Month: 1, ast.Day: 24 * 60 * 60, ast.Hour: 60 * 60, ast.Minute: 60, ast.Second: 1,
	}[unit]
	f := &function.Scalar{Args: function.Takes(types.Int), Result: types.DayTime, Strict: true}
	switch {
	case unit == ast.Year || unit == ast.Month:
		f.Result = types.YearMonth
		f.NewKernel = function.Unary(func(n int64) (int64, bool) {
			return n * size, n*size >= math.MinInt32 && n*size <= math.MaxInt32
		})
	case unit == ast.Second && !amount.IsInteger():
		f.Args = function.Takes(types.Decimal(types.MaxNarrowPrecision, 9))
		f.NewKernel = function.Unary(func(nanos int64) (wide.Int, bool) {
			fraction := (nanos%nanosPerSecond + nanosPerSecond) % nanosPerSecond
			return wide.Int{Hi: (nanos - fraction) / nanosPerSecond, Lo: uint64(fraction)}, true
		})
	default:
		f.NewKernel = function.Unary(func(n int64) (wide.Int, bool) { return wide.Int{Hi: n * size}, true })
	}
	return f
}
