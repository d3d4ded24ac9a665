package builtin

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"hs2d/conf"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/function"
	"hs2d/function/cast"
)

const rowsPerCall = 4

// awkward has the texts from which values of each type are drawn.
var awkward = []struct {
	t     *types.Type
	texts []string
}{
	{types.Void, []string{""}},
	{types.Boolean, []string{"true", "false"}},
	{types.TinyInt, []string{"0", "1", "-128", "127"}},
	{types.Int, []string{"0", "1", "2", "-1", "16", "300", "-2147483648"}},
	{types.BigInt, []string{"0", "-1", "86400", "-9223372036854775808", "9223372036854775807"}},
	{types.Decimal(5, 2), []string{"0", "0.5", "-999.99"}},
	{types.Decimal(38, 10), []string{"0", "1e-10", "-9999999999999999999999999999.9999999999"}},
	{types.Float, []string{"0", "1.5", "-3e38"}},
	{types.Double, []string{"-0", "0.5", "1e300", "5e-324", "NaN", "-Infinity"}},
	{types.String, []string{"", "a", "é😀\xff", "12", "2020-02-29", "a,b c", "UTF-8", "MM", "$.a", `{"a":1}`, "<a/>", "(", `\`, "%"}},
	{types.Char(3), []string{"", "a", "10"}},
	{types.Binary, []string{"", "\x00\xff", "0123456789abcdef"}},
	{types.Date, []string{"0000-01-01", "2020-02-29", "9999-12-31"}},
	{types.Timestamp, []string{"1969-12-31 23:59:59.5", "9999-12-31 23:59:59"}},
	{types.TimestampLocal, []string{"2021-03-28 01:30:00"}},
	{types.YearMonth, []string{"0-1", "-178956970-8"}},
	{types.DayTime, []string{"0 0:0:0.1", "-99999 0:0:0"}},
}

// awkwardColumn leaves a value in the slot of each NULL, as a file's reader may.
func awkwardColumn(r *rand.Rand) *vector.Vector {
	kind := awkward[r.IntN(len(awkward))]
	for range 3 { // most functions want text or an int
		if kind.t != types.String && kind.t != types.Int {
			kind = awkward[r.IntN(len(awkward))]
		}
	}
	v, set := vector.New(kind.t, rowsPerCall), value.Setter(kind.t)
	for i := range rowsPerCall {
		set(v, i, []byte(kind.texts[r.IntN(len(kind.texts))]))
	}
	if r.IntN(6) == 0 {
		list := vector.New(types.Array(v.Type), rowsPerCall)
		for i := range list.Spans {
			list.Spans[i] = vector.SpanOf(r.IntN(i+1), i+r.IntN(2))
		}
		list.Children[0], v = v, list
		list.Children[0].SetNull(0)
	}
	if r.IntN(2) == 0 {
		v.SetNull(r.IntN(rowsPerCall))
	}
	return v
}

// evaluate gives the text of rows from to to, or nil if they raise an error.
func evaluate(scalar *function.Scalar, args []*vector.Vector, from, to int) (texts []string) {
	out := vector.New(scalar.Result, to-from)
	var slices []*vector.Vector
	for _, arg := range args {
		if slices = append(slices, arg.Slice(from, to)); scalar.Strict {
			out.AddNulls(slices[len(slices)-1].Nulls)
		}
	}
	if scalar.NewKernel()(slices, out) != nil {
		return nil
	}
	for i := range out.Len {
		texts = append(texts, string(value.Append(nil, out, i)))
	}
	return texts
}

func checkCall(t *testing.T, bind func(function.Call) (*function.Scalar, error), call function.Call, given []*vector.Vector) {
	describe := func() (text string) {
		for _, arg := range given {
			text += "\n" + arg.Type.String() + ":"
			for i := range arg.Len {
				text += " '" + string(value.Append(nil, arg, i)) + "'"
			}
		}
		return call.Name + " of" + text
	}
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("%s\npanics: %v\n%s", describe(), cause, debug.Stack())
		}
	}()
	scalar, err := bind(call)
	if err != nil || scalar.Volatile {
		return
	}
	args := append([]*vector.Vector(nil), given...)
	for i, to := range scalar.Args {
		if args[i], err = cast.Apply(args[i], to, call.Context); err != nil {
			return
		}
	}
	for i, want := range evaluate(scalar, args, 0, rowsPerCall) {
		if got := evaluate(scalar, args, i, i+1); len(got) != 1 || got[0] != want {
			t.Fatalf("%s\nrow %d gives %q in its batch, and %q alone", describe(), i, want, got)
		}
	}
}

func TestAnyCallIsRefusedOrGivesEachRowItsOwnAnswer(t *testing.T) {
	ctx := &function.Context{Zone: time.UTC, Settings: conf.New(), Groups: func() ([]string, error) { return nil, nil },
		JavaClass: func(string) (*function.Function, error) { return nil, errors.ErrUnsupported },
		ReadFile:  func(path string, _ int64) ([]byte, error) { return []byte(path), nil }}
	castToSecond := &function.Function{Name: "cast", Scalar: func(call function.Call) (*function.Scalar, error) {
		if err := call.Arity(2, 2); err != nil {
			return nil, err
		}
		return cast.Bind(call.Args[0].Type, call.Args[1].Type, ctx)
	}}
	for _, f := range append(All(), castToSecond) {
		if f.Scalar == nil {
			continue
		}
		t.Run(f.Name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, 2))
			for range 500 {
				call := function.Call{Name: f.Name, Context: ctx}
				var args []*vector.Vector
				for range r.IntN(5) {
					v, arg := awkwardColumn(r), function.Arg{}
					if arg.Type = v.Type; r.IntN(3) == 0 {
						v, arg.Constant = v.Repeat(0, rowsPerCall), v.Slice(0, 1)
					}
					args, call.Args = append(args, v), append(call.Args, arg)
				}
				checkCall(t, f.Scalar, call, args)
			}
		})
	}
}

func TestSlowFunctionsStopWhenCanceled(t *testing.T) {
	done := make(chan struct{})
	close(done)
	text := vector.OfStrings(types.String, "a")
	for name, count := range map[string]int{
		"levenshtein": 2, "rlike": 2, "regexp_extract": 2, "regexp_replace": 3, "split": 2, "str_to_map": 1, "xpath": 2,
	} {
		call := function.Call{Name: name, Args: slices.Repeat([]function.Arg{{Type: types.String}}, count), Context: &function.Context{Done: done}}
		scalar, err := Lookup(name).Scalar(call)
		if err == nil {
			err = scalar.NewKernel()(slices.Repeat([]*vector.Vector{text}, count), vector.New(scalar.Result, 1))
		}
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
