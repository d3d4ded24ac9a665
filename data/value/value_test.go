package value

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"hs2d/data/types"
	"hs2d/data/vector"
)

func TestTextIsReadAndPrintedAsHiveDoes(t *testing.T) {
	for _, c := range []struct {
		t     *types.Type
		texts []string // pairs of what is read and what is printed
	}{
		{types.Boolean, []string{"TRUE", "true", "false", "false", "1", "NULL", "", "NULL"}},
		{types.TinyInt, []string{"-128", "-128", "128", "NULL", "+7", "7", "3.99", "3", "-.5", "0", ".", "NULL", " 1", "NULL", "1e1", "NULL"}},
		{types.BigInt, []string{
			"-9223372036854775808", "-9223372036854775808", "9223372036854775808", "NULL",
			"92233720368547758070", "NULL", "000000000000000000000012", "12", "-", "NULL",
		}},
		{types.Double, []string{
			"1", "1.0", "9999999", "9999999.0", "1e7", "1.0E7", ".001", "0.001", "0.0001", "1.0E-4", "-0", "-0.0",
			" 1.5d ", "1.5", "0x1p3", "8.0", "5e-324", "4.9E-324", "1e400", "Infinity", "-Infinity", "-Infinity",
			"+NaN", "NaN", "inf", "NULL", "1_0", "NULL", "d", "NULL", "4611686018427387904", "4.6116860184273879E18",
		}},
		{types.Float, []string{"0.1", "0.1", "-2.5e10", "-2.49999995E10", "9007199254740993", "9.0071993E15", "1e39", "Infinity"}},
		{types.Decimal(4, 2), []string{"1.50", "1.5", "-0.004", "0", "99.995", "NULL", "1e1", "10"}},
		{types.Char(3), []string{"é", "é  ", "éèêë", "éèê"}},
		{types.Date, []string{"2020-2-29", "2020-02-29", "2021-02-30", "2021-03-02", "2021-01-32", "NULL", "0001-01-01", "0001-01-01", "2021-13-01", "NULL", "21-01-01", "NULL"}},
		{types.Timestamp, []string{
			"1969-12-31 23:59:59.120", "1969-12-31 23:59:59.12", "2021-3-4 5:6:7.1234567891", "2021-03-04 05:06:07.123456789",
			"2021-03-04 05:06", "NULL", "2021-03-04 05:06:07.", "NULL", "2021-03-04 25:00:00", "2021-03-05 01:00:00",
		}},
		{types.TimestampLocal, []string{
			"2021-07-01 00:00:00 Europe/Paris", "2021-06-30 22:00:00.0 UTC", "2021-07-01 00:00:00.5-05:30", "2021-07-01 05:30:00.5 UTC",
			"2021-07-01 GMT+1", "2021-06-30 23:00:00.0 UTC", "2021-07-01 00:00:00 Nowhere", "NULL",
		}},
		{types.YearMonth, []string{"-1-6", "-1-6", "1-12", "NULL"}},
		{types.DayTime, []string{"-0 1:2:3.5", "-0 01:02:03.500000000", "1", "NULL"}},
	} {
		for k := 0; k < len(c.texts); k += 2 {
			v := vector.New(c.t, 1)
			Setter(c.t)(v, 0, []byte(c.texts[k]))
			if got := string(Append(nil, v, 0)); got != c.texts[k+1] {
				t.Errorf("%q as %s prints as %q, want %q", c.texts[k], c.t, got, c.texts[k+1])
			}
		}
	}
}

func TestFloatsSurviveTheirText(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 50_000 {
		for _, f := range []float64{math.Float64frombits(r.Uint64()), float64(r.Int64N(1e17)>>r.UintN(56)) / math.Pow10(r.IntN(18))} {
			for bits, f := range map[int]float64{64: f, 32: float64(float32(f))} {
				text := AppendFloat(nil, f, bits)
				if got, ok := ParseFloat(text, bits); !ok || vector.CompareFloats(got, f) != 0 {
					t.Fatalf("%v printed as %s and came back as %v", f, text, got)
				}
			}
		}
	}
}

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	for days := Days(-1, 1, 1); days < Days(10001, 1, 1); days += 13 {
		want := time.Unix(days*SecondsPerDay, 0).UTC()
		year, month, day := Civil(days)
		if year != want.Year() || month != int(want.Month()) || day != want.Day() || Days(year, month, day) != days {
			t.Fatalf("day %d is %d-%d-%d, want %v", days, year, month, day, want)
		}
		if got := MonthLength(year, month); got != want.AddDate(0, 1, -day).Day() && day == 1 {
			t.Fatalf("%d-%d has %d days", year, month, got)
		}
	}
}

func TestComplexValuesPrintLikeJSON(t *testing.T) {
	v := vector.New(types.Map(types.Int, types.Struct([]string{"s"}, []*types.Type{types.String})), 1)
	v.Spans[0].Len = 2
	v.Children[0] = vector.OfInts(types.Int, 1, 2)
	v.Children[1].Grow(2)
	v.Children[1].Children[0].SetString(0, "\"é\\\n\v")
	v.Children[1].SetNull(1)
	if got, want := string(AppendClient(nil, v, 0, time.UTC)), `{1:{"s":"\"é\\\n\u000b"},2:null}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

var samples = []struct {
	t    *types.Type
	text string
}{
	{types.Int, "1234567"}, {types.Decimal(15, 2), "38417.25"}, {types.Decimal(38, 10), "-123456789012345678901.5"},
	{types.Double, "38417.25"}, {types.Double, "1.2345678901234566E-9"}, {types.Date, "1996-03-13"}, {types.Timestamp, "1996-03-13 10:20:30.5"},
}

func TestParsingAndPrintingAllocateNothing(t *testing.T) {
	for _, s := range samples {
		v, set, text, printed := vector.New(s.t, 1), Setter(s.t), []byte(s.text), make([]byte, 0, 64)
		allocations := testing.AllocsPerRun(10, func() {
			set(v, 0, text)
			printed = Append(printed[:0], v, 0)
		})
		if allocations != 0 || string(printed) != s.text {
			t.Errorf("%s came back as %s after %v allocations", s.text, printed, allocations)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for k, s := range samples {
		v, set, text := vector.New(s.t, 1), Setter(s.t), []byte(s.text)
		b.Run(s.t.String()+"/"+strconv.Itoa(k), func(b *testing.B) {
			for b.Loop() {
				set(v, 0, text)
			}
		})
	}
}
