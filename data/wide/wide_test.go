package wide

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

// anySize draws magnitudes of every bit length, often all ones or a lone one.
func anySize(r *rand.Rand) Int {
	n := Int{Hi: r.Int64(), Lo: r.Uint64()}.Big()
	switch r.IntN(4) {
	case 0:
		n = Int{Hi: 1<<63 - 1, Lo: 1<<64 - 1}.Big()
	case 1:
		n = Int{Hi: 1 << 62}.Big()
	}
	n.Rsh(n, r.UintN(127))
	if r.IntN(2) == 0 {
		n.Neg(n)
	}
	x, _ := FromBig(n)
	return x
}

func TestAgreesWithBigInt(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		a, b := anySize(r), anySize(r)
		if got, want := a.Compare(b), a.Big().Cmp(b.Big()); got != want {
			t.Fatalf("Compare(%v, %v) = %d", a.Big(), b.Big(), got)
		}
		want, fits := FromBig(new(big.Int).Mul(a.Big(), b.Big()))
		if got, ok := a.MulChecked(b); ok != fits || ok && got != want {
			t.Fatalf("%v * %v = %v, %v", a.Big(), b.Big(), got.Big(), ok)
		}
		x, y := int64(a.Lo), int64(b.Lo)
		if got := Product(x, y); got.Big().Cmp(new(big.Int).Mul(big.NewInt(x), big.NewInt(y))) != 0 {
			t.Fatalf("Product(%d, %d) = %v", x, y, got.Big())
		}
		if a, b = a.Abs(), b.Abs(); b.Sign() > 0 {
			quotient, remainder := a.DivMod(b)
			q, m := new(big.Int).QuoRem(a.Big(), b.Big(), new(big.Int))
			if quotient.Big().Cmp(q) != 0 || remainder.Big().Cmp(m) != 0 {
				t.Fatalf("%v / %v = %v rest %v", a.Big(), b.Big(), quotient.Big(), remainder.Big())
			}
		}
	}
}
