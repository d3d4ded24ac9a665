package cast

import (
	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/function"
)

// ForComparison returns the type in which a and b are compared. Text takes the type
// of a date, timestamp or interval that it meets, a number and a date compare as
// text, and other unlike types as doubles.
func ForComparison(a, b *types.Type) (*types.Type, bool) {
	return common(a, b, func(a, b *types.Type) *types.Type {
		switch {
		case a.IsText() && b.IsText():
			return types.String
		case a.IsText() && (b.IsTemporal() || b.IsInterval()):
			return b
		case a.IsNumeric() && b.Kind == types.KindDate:
			return types.String
		case a.Kind == types.KindBinary || b.Kind == types.KindBinary:
			return ifTrue(a.IsText(), types.Binary)
		}
		return ifTrue(!b.IsInterval(), types.Double)
	})
}

// ForChoice returns the type of something that is either an a or a b: CASE, coalesce,
// or the elements of an array. Numbers, dates and timestamps that meet text become strings.
func ForChoice(a, b *types.Type) (*types.Type, bool) {
	return common(a, b, func(a, b *types.Type) *types.Type {
		return ifTrue((a.IsText() || b.IsText()) && function.Converts(a, types.String) && function.Converts(b, types.String), types.String)
	})
}

// ForUnion returns the type of a column of UNION, INTERSECT or EXCEPT. Text only meets text.
func ForUnion(a, b *types.Type) (*types.Type, bool) {
	return common(a, b, func(a, b *types.Type) *types.Type {
		if a.Kind == b.Kind {
			return &types.Type{Kind: a.Kind, Length: max(a.Length, b.Length)}
		}
		return ifTrue(a.IsText() && b.IsText(), types.String)
	})
}

// ForChoices is ForChoice over the arguments of a call from first on. The error, 10016,
// names the one that does not fit.
func ForChoices(call function.Call, first int) (*types.Type, error) {
	result := types.Void
	for i := first; i < len(call.Args); i++ {
		next, ok := ForChoice(result, call.Args[i].Type)
		if !ok {
			return nil, call.TypeError(i, "compatible with "+result.String())
		}
		result = next
	}
	return result, nil
}

func ifTrue(condition bool, t *types.Type) *types.Type {
	if condition {
		return t
	}
	return nil
}

// common holds the rules that every use shares, and leaves the rest to mixed, which
// gets primitive types in order of kind and gives nil if they do not meet.
func common(a, b *types.Type, mixed func(a, b *types.Type) *types.Type) (*types.Type, bool) {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a.Kind == types.KindVoid || a.Equal(b):
		return b, true
	case b.IsComplex():
		return commonMembers(a, b, mixed)
	case a.IsNumeric() && b.Kind == types.KindDecimal:
		return decimal.CommonType(decimal.TypeFor(a), b), true
	case a.IsNumeric() && b.IsNumeric(), a.IsTemporal() && b.IsTemporal():
		return b, true
	}
	t := mixed(a, b)
	return t, t != nil
}

// commonMembers keeps the field names of a.
func commonMembers(a, b *types.Type, mixed func(a, b *types.Type) *types.Type) (*types.Type, bool) {
	if a.Kind != b.Kind || len(a.Children) != len(b.Children) {
		return nil, false
	}
	t := &types.Type{Kind: a.Kind, Names: a.Names}
	for c := range a.Children {
		child, ok := common(a.Children[c], b.Children[c], mixed)
		if !ok {
			return nil, false
		}
		t.Children = append(t.Children, child)
	}
	return t, true
}
