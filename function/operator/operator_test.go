package operator

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"hs2d/data/decimal"
	"hs2d/data/decimal/decimaltest"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

func column(r *rand.Rand, t *types.Type, digits, rows int) *vector.Vector {
	v := vector.New(t, rows)
	for i := range rows {
		if x := decimaltest.Value(r, digits); t.IsFloating() {
			v.Floats[i] = decimal.ToFloat(x, 2, 64)
		} else {
			decimal.Set(v, i, x, true)
		}
	}
	return v
}

func bindTo(t testing.TB, op *arithmetic, args []*vector.Vector) (function.Kernel, *vector.Vector) {
	scalar, err := op.bind(function.Call{Args: []function.Arg{{Type: args[0].Type}, {Type: args[1].Type}}})
	if err != nil {
		t.Fatal(err)
	}
	return scalar.NewKernel(), vector.New(scalar.Result, args[0].Len)
}

// remainderBy returns a - b*q, where q is a/b made whole by divide.
func remainderBy(divide func(z, x, y *big.Int) *big.Int) func(z, a, b *big.Rat) *big.Rat {
	return func(z, a, b *big.Rat) *big.Rat {
		z.Quo(a, b)
		z.SetInt(divide(new(big.Int), z.Num(), z.Denom()))
		return z.Sub(a, z.Mul(z, b))
	}
}

func TestDecimalOperatorsAgreeWithBigRat(t *testing.T) {
	for _, c := range []struct {
		symbol  string
		op      *arithmetic
		exact   func(z, a, b *big.Rat) *big.Rat
		divides bool
	}{
		{"+", plus, (*big.Rat).Add, false}, {"-", minus, (*big.Rat).Sub, false}, {"*", times, (*big.Rat).Mul, false},
		{"/", over, (*big.Rat).Quo, true}, {"%", remainder, remainderBy((*big.Int).Quo), true},
		{"pmod", modulus, remainderBy((*big.Int).Div), true},
	} {
		r := rand.New(rand.NewPCG(7, 8))
		for range 4000 {
			left, right, most := decimaltest.Type(r), decimaltest.Type(r), []int{18, 38}[r.IntN(2)]
			args := []*vector.Vector{column(r, left, min(left.Precision, most), 3), column(r, right, min(right.Precision, most), 3)}
			if r.IntN(8) == 0 {
				args[r.IntN(2)] = vector.OfInts(types.BigInt, -1<<63, 1<<63-1, r.Int64N(9))
			}
			kernel, out := bindTo(t, c.op, args)
			if err := kernel(args, out); err != nil {
				t.Fatal(err)
			}
			for i := range out.Len {
				a, b := decimaltest.Exact(decimal.At(args[0], i), args[0].Type.Scale), decimaltest.Exact(decimal.At(args[1], i), args[1].Type.Scale)
				var exact *big.Rat
				if !c.divides || b.Sign() != 0 {
					exact = c.exact(new(big.Rat), a, b)
				}
				if want, ok := decimaltest.Rounded(exact, out.Type); ok == out.IsNull(i) || ok && want != decimal.At(out, i) {
					t.Fatalf("%s %v %s %s %v as %s = %v, NULL %v; want %v, NULL %v", args[0].Type, a, c.symbol, args[1].Type, b,
						out.Type, decimal.At(out, i).Big(), out.IsNull(i), want.Big(), !ok)
				}
			}
		}
	}
}

func BenchmarkOperators(b *testing.B) {
	const rows = 2048
	small, money, product := types.Decimal(7, 2), types.Decimal(15, 2), types.Decimal(32, 4)
	for _, c := range []struct {
		name        string
		op          *arithmetic
		left, right *types.Type
	}{
		{"int+int", plus, types.Int, types.Int}, {"bigint%int", remainder, types.BigInt, types.Int},
		{"double*double", times, types.Double, types.Double}, {"narrow-narrow", minus, money, money},
		{"narrow*narrow", times, small, small}, {"widening*", times, money, money}, {"wide*narrow", times, product, money},
		{"wide-wide", minus, product, product}, {"narrow÷narrow", over, small, small}, {"wide÷wide", over, product, product},
	} {
		b.Run(c.name, func(b *testing.B) {
			r := rand.New(rand.NewPCG(1, 1))
			args := []*vector.Vector{column(r, c.left, 7, rows), column(r, c.right, 7, rows)}
			kernel, out := bindTo(b, c.op, args)
			for b.Loop() {
				out.Reset(rows)
				if err := kernel(args, out); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
		})
	}
}
