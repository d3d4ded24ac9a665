package decimal

import "hs2d/data/types"

// Default is the type of a decimal about which nothing is known.
var Default = types.Decimal(38, 18)

// leastScale is how many fraction digits a result keeps when it is short of room.
const leastScale = 6

var integerDigits = [...]int{
	types.KindVoid: 1, types.KindTinyInt: 3, types.KindSmallInt: 5, types.KindInt: 10, types.KindBigInt: 19,
}

// TypeFor returns the decimal type that holds all values of an integer or decimal
// type, and Default for any other.
func TypeFor(t *types.Type) *types.Type {
	switch {
	case t.Kind == types.KindDecimal:
		return t
	case t.IsInteger() || t.Kind == types.KindVoid:
		return types.Decimal(integerDigits[t.Kind], 0)
	}
	return Default
}

// WholeDigits returns how many digits the decimal type t has before the point.
func WholeDigits(t *types.Type) int { return t.Precision - t.Scale }

// CommonType returns the type that holds the values of both decimal types. Past 38
// digits it gives up the fraction.
func CommonType(a, b *types.Type) *types.Type {
	return Bounded(max(WholeDigits(a), WholeDigits(b)), max(a.Scale, b.Scale), 0)
}

// SumType returns the type of a + b and a - b.
func SumType(a, b *types.Type) *types.Type {
	return Bounded(max(WholeDigits(a), WholeDigits(b))+1, max(a.Scale, b.Scale), leastScale)
}

// ProductType returns the type of a * b.
func ProductType(a, b *types.Type) *types.Type {
	return Bounded(WholeDigits(a)+WholeDigits(b)+1, a.Scale+b.Scale, leastScale)
}

// QuotientType returns the type of a / b.
func QuotientType(a, b *types.Type) *types.Type {
	return Bounded(WholeDigits(a)+b.Scale, max(leastScale, a.Scale+b.Precision+1), leastScale)
}

// RemainderType returns the type of a % b.
func RemainderType(a, b *types.Type) *types.Type {
	return Bounded(min(WholeDigits(a), WholeDigits(b)), max(a.Scale, b.Scale), leastScale)
}

// Bounded returns the type with the given digits before and after the point. Past 38
// in all the fraction gives way, down to keep digits, and then the whole part.
func Bounded(whole, scale, keep int) *types.Type {
	scale = min(scale, max(types.MaxPrecision-whole, keep))
	return types.Decimal(min(max(whole+scale, 1), types.MaxPrecision), scale)
}
