package decimal

import (
	"math/big"

	"hs2d/data/types"
	"hs2d/data/wide"
)

// Operation gives a result of the decimal type t from x and y, which have the
// given scales. It reports false on overflow and on division by zero.
type Operation func(x wide.Int, xScale int, y wide.Int, yScale int, t *types.Type) (wide.Int, bool)

// Add is the Operation x + y.
func Add(x wide.Int, xScale int, y wide.Int, yScale int, t *types.Type) (wide.Int, bool) {
	scale := max(xScale, yScale)
	if a, b, ok := align(x, xScale, y, yScale); ok {
		if sum := a.Add(b); (sum.Hi^a.Hi)&(sum.Hi^b.Hi) >= 0 && sum != sum.Neg() || sum == (wide.Int{}) {
			return Convert(sum, scale, t)
		}
	}
	sum := scaledBig(x, scale-xScale)
	return convertBig(sum.Add(sum, scaledBig(y, scale-yScale)), scale, t)
}

// Subtract is the Operation x - y.
func Subtract(x wide.Int, xScale int, y wide.Int, yScale int, t *types.Type) (wide.Int, bool) {
	return Add(x, xScale, y.Neg(), yScale, t)
}

// Multiply is the Operation x * y.
func Multiply(x wide.Int, xScale int, y wide.Int, yScale int, t *types.Type) (wide.Int, bool) {
	if product, ok := x.MulChecked(y); ok {
		return Convert(product, xScale+yScale, t)
	}
	return convertBig(new(big.Int).Mul(x.Big(), y.Big()), xScale+yScale, t)
}

// Divide is the Operation x / y.
func Divide(x wide.Int, xScale int, y wide.Int, yScale int, t *types.Type) (wide.Int, bool) {
	if y == (wide.Int{}) {
		return y, false
	}
	if a, b, ok := align(x, xScale, y, yScale+t.Scale); ok {
		quotient := divide(a, b, HalfUp)
		return quotient, Fits(quotient, t.Precision)
	}
	return divideBig(scaledBig(x, yScale+t.Scale), scaledBig(y, xScale), t.Precision)
}

// Remainder is the Operation x % y, which has the sign of x.
func Remainder(x wide.Int, xScale int, y wide.Int, yScale int, t *types.Type) (wide.Int, bool) {
	if y == (wide.Int{}) {
		return y, false
	}
	scale := max(xScale, yScale)
	if a, b, ok := align(x, xScale, y, yScale); ok {
		_, remainder := a.Abs().DivMod(b.Abs())
		return Convert(withSign(remainder, a.Hi < 0), scale, t)
	}
	remainder := scaledBig(x, scale-xScale)
	return convertBig(remainder.Rem(remainder, scaledBig(y, scale-yScale)), scale, t)
}

// align brings x and y to the larger of their scales.
func align(x wide.Int, xScale int, y wide.Int, yScale int) (a, b wide.Int, ok bool) {
	if xScale < yScale {
		a, ok = Rescale(x, xScale, yScale, Down)
		return a, y, ok
	}
	b, ok = Rescale(y, yScale, xScale, Down)
	return x, b, ok
}

func convertBig(x *big.Int, scale int, t *types.Type) (wide.Int, bool) {
	return divideBig(x.Mul(x, powers[t.Scale].Big()), scaledBig(powers[0], scale), t.Precision)
}
