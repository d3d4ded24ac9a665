package decimal_test

import (
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"hs2d/data/decimal"
	"hs2d/data/decimal/decimaltest"
	"hs2d/data/types"
	"hs2d/data/wide"
)

func TestConversionsAgreeWithBigRat(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		from, to := decimaltest.Type(r), decimaltest.Type(r)
		x := decimaltest.Value(r, from.Precision)
		exact := decimaltest.Exact(x, from.Scale)
		text := exact.FloatString(from.Scale)
		check := func(name string, exact *big.Rat, got wide.Int, ok bool) {
			if want, fits := decimaltest.Rounded(exact, to); ok != fits || ok && got != want {
				t.Fatalf("%s of %s to %s = %v, %v; want %v, %v", name, text, to, got.Big(), ok, want.Big(), fits)
			}
		}
		if got := string(decimal.AppendPadded(nil, x, from.Scale)); got != text {
			t.Fatalf("%s prints as %s", text, got)
		}
		got, ok := decimal.Convert(x, from.Scale, to)
		check("Convert", exact, got, ok)
		got, ok = decimal.Parse(decimal.Append(nil, x, from.Scale), to)
		check("Parse", exact, got, ok)
		got, ok = decimal.Parse([]byte(" "+x.Big().String()+"E-"+strconv.Itoa(from.Scale)), to)
		check("Parse with an exponent", exact, got, ok)

		double, _ := exact.Float64()
		float, _ := exact.Float32()
		if decimal.ToFloat(x, from.Scale, 64) != double || decimal.ToFloat(x, from.Scale, 32) != float64(float) {
			t.Fatalf("%s is not rounded to the nearest double and float", text)
		}
		if n, ok := decimal.Nearest(double, to.Scale); ok {
			printed, _ := new(big.Rat).SetString(strconv.FormatFloat(double, 'f', -1, 64))
			check("Nearest", printed, wide.FromInt64(n), decimal.Fits(wide.FromInt64(n), to.Precision))
		}
	}
}

func TestRoundingModes(t *testing.T) {
	modes := []decimal.Rounding{decimal.HalfUp, decimal.HalfEven, decimal.Down, decimal.Floor, decimal.Ceiling}
	for tenths, wants := range map[int64][5]int64{
		25: {3, 2, 2, 2, 3}, 35: {4, 4, 3, 3, 4}, -25: {-3, -2, -2, -3, -2}, -1: {0, 0, 0, -1, 0}, 20: {2, 2, 2, 2, 2},
	} {
		for m, mode := range modes {
			if got, _ := decimal.Rescale(wide.FromInt64(tenths), 1, 0, mode); got != wide.FromInt64(wants[m]) {
				t.Errorf("%d tenths in mode %d = %v, want %d", tenths, mode, got.Big(), wants[m])
			}
		}
	}
}

func TestParseRefusesWhatIsNoNumber(t *testing.T) {
	for _, text := range []string{"", "-", ".", "+.", "1e", "1e+", "e5", "1.2.3", "1 2", "--1", "NaN", "1,5", "1e99999999999999999999"} {
		if x, ok := decimal.Parse([]byte(text), types.Decimal(38, 0)); ok {
			t.Errorf("Parse(%q) = %v", text, x.Big())
		}
	}
}

func TestLiteralsTakeTheSmallestType(t *testing.T) {
	for text, want := range map[string]string{
		"100.00": "100 decimal(3,0)", "0.0": "0 decimal(1,0)", "0.050": "0.05 decimal(2,2)", "-007.5": "-7.5 decimal(2,1)",
		"1e3": "1000 decimal(4,0)", "1.5e-3": "0.0015 decimal(4,4)",
		"0.999999999999999999999999999999999999999": "1 decimal(1,0)",
		"1.234567890123456789012345678901234567891": "1.2345678901234567890123456789012345679 decimal(38,37)",
	} {
		x, typ, ok := decimal.ParseLiteral([]byte(text))
		if !ok || string(decimal.Append(nil, x, typ.Scale))+" "+typ.String() != want {
			t.Errorf("ParseLiteral(%s) = %v, %v, %v; want %s", text, x.Big(), typ, ok, want)
		}
	}
	if _, _, ok := decimal.ParseLiteral([]byte("1e38")); ok {
		t.Error("a literal of 39 digits was accepted")
	}
}
