package builtin

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/function"
	"hs2d/function/cast"
)

const speedRows = 2048

// workload is a bound call and a batch of its arguments.
type workload struct {
	name string
	*function.Scalar
	args []*vector.Vector
}

// newWorkload binds the function that the name begins with. An argument of one row is a constant.
func newWorkload(t testing.TB, name string, args []*vector.Vector) workload {
	call := function.Call{Args: make([]function.Arg, len(args)), Context: &function.Context{Zone: time.UTC}}
	for i, arg := range args {
		if call.Args[i].Type = arg.Type; arg.Len == 1 {
			call.Args[i].Constant, args[i] = arg, arg.Repeat(0, speedRows)
		}
	}
	scalar, err := Lookup(strings.Fields(name)[0]).Scalar(call)
	for i := 0; err == nil && i < len(scalar.Args); i++ {
		args[i], err = cast.Apply(args[i], scalar.Args[i], call.Context)
	}
	if err != nil {
		t.Fatal(err)
	}
	return workload{name, scalar, args}
}

// start returns a function that evaluates the batch.
func (w workload) start(t testing.TB) func() {
	kernel, out := w.NewKernel(), vector.New(w.Result, 0)
	return func() {
		out.Reset(speedRows)
		if err := kernel(w.args, out); err != nil || out.HasNulls() {
			t.Fatalf("%s gives NULL or fails: %v", w.name, err)
		}
	}
}

// workloads are everyday calls over a batch of everyday data.
func workloads(t testing.TB) (all []workload) {
	r := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("the quick special order ships slowly among pending requests and final accounts sleep above regular deposits")
	word := func() string { return words[r.IntN(len(words))] }
	column := func(row func() string) *vector.Vector {
		v := vector.New(types.String, speedRows)
		for i := range speedRows {
			v.SetString(i, row())
		}
		return v
	}
	seconds, days := vector.New(types.BigInt, speedRows), vector.New(types.Date, speedRows)
	for i := range speedRows {
		seconds.Ints[i] = 1.6e9 + r.Int64N(1e8)
		days.Ints[i] = seconds.Ints[i] / value.SecondsPerDay
	}
	prose := column(func() string { return fmt.Sprintln(word(), word(), word(), word(), word(), word(), word()) })
	urls := column(func() string {
		return fmt.Sprintf("https://www.%s.example.com/%s/%s?id=%d&ref=%s", word(), word(), word(), r.IntN(1e6), word())
	})
	events := column(func() string {
		return fmt.Sprintf(`{"id":%d,"user":{"name":%q,"age":%d},"tags":[%q,%q],"price":%.2f,"ok":true}`,
			r.IntN(1e6), word(), r.IntN(90), word(), word(), r.Float64()*100)
	})
	times := column(func() string { return string(value.AppendTimestamp(nil, value.Timestamp(1.6e9+r.Int64N(1e8), 0))) })

	text := func(s string) *vector.Vector { return vector.OfStrings(types.String, s) }
	number := func(n int64) *vector.Vector { return vector.OfInts(types.Int, n) }
	add := func(name string, args ...*vector.Vector) {
		all = append(all, newWorkload(t, name, args))
	}
	add("like prefix", prose, text("special%"))
	add("like chain", prose, text("%special%requests%"))
	add("substr", prose, number(3), number(8))
	add("upper", prose)
	add("length", prose)
	add("concat", prose, text("-"), times)
	add("concat_ws", text("-"), prose, times)
	add("replace", prose, text("the"), text("a"))
	add("instr", prose, text("order"))
	add("split space", prose, text(" "))
	add("split class", prose, text(`\s+`))
	add("rlike words", prose, text(`(special|pending) .*(requests|accounts)`))
	add("rlike digits", urls, text(`\d{6}`))
	add("regexp_extract id", urls, text(`id=(\d+)`))
	add("regexp_extract host", urls, text(`^https?://(?:www\.)?([^/]+)/.*$`))
	add("regexp_replace vowels", prose, text(`[aeiou]`), text(""))
	add("regexp_replace groups", times, text(`(\d+)-(\d+)-(\d+)`), text("$3/$2/$1"))
	add("get_json_object", events, text("$.user.name"))
	add("parse_url", urls, text("QUERY"), text("id"))
	add("year date", days)
	add("year text", times)
	add("hour text", times)
	add("date_format", times, text("yyyy-MM"))
	add("from_unixtime", seconds)
	add("unix_timestamp", times)
	add("from_utc_timestamp", times, text("America/New_York"))
	add("add_months", days, number(3))
	add("printf", text("%s:%08d"), prose, seconds)
	add("format_number", seconds, number(2))
	add("md5", prose)
	add("hash", prose)
	return all
}

func TestEverydayKernelsAllocateNothingForARow(t *testing.T) {
	for _, w := range workloads(t) {
		if allocations := testing.AllocsPerRun(2, w.start(t)); allocations > speedRows/20 {
			t.Errorf("%s allocates %v times for a batch", w.name, allocations)
		}
	}
}

func BenchmarkKernels(b *testing.B) {
	for _, w := range workloads(b) {
		b.Run(w.name, func(b *testing.B) {
			run, fastest := w.start(b), time.Hour // a busy machine disturbs the fastest run least
			for b.Loop() {
				start := time.Now()
				run()
				fastest = min(fastest, time.Since(start))
			}
			b.ReportMetric(float64(fastest)/speedRows, "ns/row")
		})
	}
}
