package decimal

import (
	"math/big"

	"hs2d/data/types"
	"hs2d/data/wide"
)

var powers = func() (table [types.MaxPrecision + 1]wide.Int) {
	table[0] = wide.FromInt64(1)
	for n := 1; n < len(table); n++ {
		table[n] = table[n-1].Mul(wide.FromInt64(10))
	}
	return table
}()

// Pow10 returns 10^n, for n from 0 to 38.
func Pow10(n int) wide.Int { return powers[n] }

// NarrowPow10 returns 10^n, for n from 0 to 18.
func NarrowPow10(n int) int64 { return int64(powers[n].Lo) }

// Fits reports whether x has at most precision digits.
func Fits(x wide.Int, precision int) bool {
	x = x.Abs()
	return x.Hi >= 0 && x.Less(powers[precision])
}

// Digits returns how many digits x has. Zero has one.
func Digits(x wide.Int) int {
	n := 1
	for n < len(powers) && !Fits(x, n) {
		n++
	}
	return n
}

// Trim drops the zeros that end the fraction of x, and returns what is left and its scale.
func Trim(x wide.Int, scale int) (wide.Int, int) {
	for ; scale > 0; scale-- {
		quotient, remainder := x.Abs().DivMod(powers[1])
		if remainder.Lo != 0 {
			break
		}
		x = withSign(quotient, x.Hi < 0)
	}
	return x, scale
}

// Rounding says which neighbour a value between two takes.
type Rounding uint8

// The ways to round. HalfUp and Down are about the magnitude.
const (
	HalfUp Rounding = iota
	HalfEven
	Down
	Floor
	Ceiling
)

// Rescale takes x from one scale to another, which may be negative. It reports
// false if the result passes 127 bits.
func Rescale(x wide.Int, from, to int, mode Rounding) (wide.Int, bool) {
	switch {
	case from == to || x == wide.Int{}:
		return x, true
	case to-from > types.MaxPrecision:
		return wide.Int{}, false
	case to > from:
		return x.MulChecked(powers[to-from])
	case from-to > types.MaxPrecision:
		// All that is left of x is its sign, and that it is less than a half.
		return divide(wide.FromInt64(int64(x.Sign())), powers[1], mode), true
	}
	return divide(x, powers[from-to], mode), true
}

// Convert takes x from the given scale to the decimal type t, rounding half up.
func Convert(x wide.Int, scale int, t *types.Type) (wide.Int, bool) {
	x, ok := Rescale(x, scale, t.Scale, HalfUp)
	return x, ok && Fits(x, t.Precision)
}

// divide returns x / y rounded to an integer. y is not zero.
func divide(x, y wide.Int, mode Rounding) wide.Int {
	negative := x.Hi^y.Hi < 0
	y = y.Abs()
	quotient, remainder := x.Abs().DivMod(y)
	var away bool
	switch mode {
	case HalfUp:
		away = !remainder.Less(y.Sub(remainder))
	case HalfEven:
		order := remainder.Compare(y.Sub(remainder))
		away = order > 0 || order == 0 && quotient.Lo&1 == 1
	case Floor, Ceiling:
		away = remainder != wide.Int{} && negative == (mode == Floor)
	}
	if away {
		quotient = quotient.Add(powers[0])
	}
	return withSign(quotient, negative)
}

func withSign(magnitude wide.Int, negative bool) wide.Int {
	if negative {
		return magnitude.Neg()
	}
	return magnitude
}

// scaledBig returns x * 10^digits.
func scaledBig(x wide.Int, digits int) *big.Int {
	n := big.NewInt(10)
	return n.Exp(n, big.NewInt(int64(digits)), nil).Mul(n, x.Big())
}

// divideBig returns x / y rounded half up, if that has at most precision digits.
func divideBig(x, y *big.Int, precision int) (wide.Int, bool) {
	quotient, remainder := new(big.Int).QuoRem(x, y, new(big.Int))
	if remainder.Lsh(remainder, 1).CmpAbs(y) >= 0 {
		quotient.Add(quotient, big.NewInt(int64(x.Sign()*y.Sign())))
	}
	result, ok := wide.FromBig(quotient)
	return result, ok && Fits(result, precision)
}
