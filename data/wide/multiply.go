package wide

import (
	"encoding/binary"
	"math/big"
	"math/bits"
)

// Sign returns -1, 0 or 1.
func (a Int) Sign() int { return a.Compare(Int{}) }

// Abs returns |a|.
func (a Int) Abs() Int {
	if a.Hi < 0 {
		return a.Neg()
	}
	return a
}

// Product returns a * b, which always fits.
func Product(a, b int64) Int {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return Int{Hi: int64(hi) - (a>>63)&b - (b>>63)&a, Lo: lo}
}

// Mul returns a * b, wrapping on overflow.
func (a Int) Mul(b Int) Int {
	hi, lo := bits.Mul64(a.Lo, b.Lo)
	return Int{Hi: int64(hi) + a.Hi*int64(b.Lo) + b.Hi*int64(a.Lo), Lo: lo}
}

// MulChecked returns a * b, and whether its magnitude is below 2^127.
func (a Int) MulChecked(b Int) (Int, bool) {
	large, small := a.Abs(), b.Abs()
	if small.Hi != 0 {
		large, small = small, large
	}
	carry, _ := bits.Mul64(large.Lo, small.Lo)
	lost, hi := bits.Mul64(uint64(large.Hi), small.Lo)
	hi, overflow := bits.Add64(hi, carry, 0)
	return a.Mul(b), small.Hi == 0 && lost|overflow == 0 && int64(hi) >= 0
}

// DivMod returns the quotient and remainder of a, which is not negative, and b,
// which is positive.
func (a Int) DivMod(b Int) (quotient, remainder Int) {
	if b.Hi == 0 {
		var hi uint64
		rest := uint64(a.Hi)
		if rest >= b.Lo {
			hi, rest = rest/b.Lo, rest%b.Lo
		}
		lo, rest := bits.Div64(rest, a.Lo, b.Lo)
		return Int{Hi: int64(hi), Lo: lo}, Int{Lo: rest}
	}
	// Dividing by b's top 64 bits gives the quotient or one more.
	shift := uint(bits.Len64(uint64(b.Hi)))
	top := uint64(b.Hi)<<(64-shift) | b.Lo>>shift
	estimate, _ := bits.Div64(uint64(a.Hi), a.Lo, top)
	quotient = Int{Lo: estimate >> shift}
	remainder = a.Sub(quotient.Mul(b))
	if remainder.Hi < 0 {
		quotient.Lo--
		remainder = remainder.Add(b)
	}
	return quotient, remainder
}

// Big returns a as a new big.Int.
func (a Int) Big() *big.Int {
	n := big.NewInt(a.Hi)
	return n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(a.Lo))
}

// FromBig returns n, and whether its magnitude is below 2^127.
func FromBig(n *big.Int) (Int, bool) {
	if n.BitLen() > 127 {
		return Int{}, false
	}
	var magnitude [16]byte
	n.FillBytes(magnitude[:])
	a := Int{Hi: int64(binary.BigEndian.Uint64(magnitude[:8])), Lo: binary.BigEndian.Uint64(magnitude[8:])}
	if n.Sign() < 0 {
		a = a.Neg()
	}
	return a, true
}
