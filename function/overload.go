package function

import (
	"slices"

	"hs2d/data/sqlerr"
	"hs2d/data/types"
)

// Overload is one form of a scalar function that is NULL if any argument is.
type Overload struct {
	Args   []*types.Type
	Result *types.Type
	Kernel func() Kernel
	// Slow takes the place of Kernel where one batch may take long, so that the kernel can heed Context.Done.
	Slow func(*Context) Kernel
}

// Takes lists the types of an overload's arguments.
func Takes(args ...*types.Type) []*types.Type { return args }

func (o Overload) bind(call Call) *Scalar {
	if o.Slow != nil {
		o.Kernel = func() Kernel { return o.Slow(call.Context) }
	}
	return &Scalar{Args: slices.Clone(o.Args), Result: o.Result, Strict: true, NewKernel: o.Kernel}
}

// Overloads binds as Hive's classes named UDF* do: to the form that the arguments
// reach by the fewest implicit conversions, the first listed of equals. Any call
// that fits none is error 10014.
func Overloads(forms ...Overload) func(Call) (*Scalar, error) {
	return func(call Call) (*Scalar, error) {
		if best := cheapest(forms, call, Converts); best != nil {
			return best.bind(call), nil
		}
		choices := ""
		for _, form := range forms {
			choices += " (" + typeList(form.Args) + ")"
		}
		return nil, sqlerr.InvalidArgument.New("'%s': it does not take (%s). Possible choices:%s",
			call.Name, typeList(call.Types()), choices)
	}
}

// Generic binds as most of Hive's classes named GenericUDF* do. It is Overloads,
// but that any primitive type may stand for a string, a wrong count of arguments
// is error 10015, and a wrong type is error 10016. List shorter forms first.
func Generic(forms ...Overload) func(Call) (*Scalar, error) {
	converts := func(from, to *types.Type) bool {
		return Converts(from, to) || to.Kind == types.KindString && !from.IsComplex()
	}
	return func(call Call) (*Scalar, error) {
		if err := call.Arity(len(forms[0].Args), len(forms[len(forms)-1].Args)); err != nil {
			return nil, err
		}
		if best := cheapest(forms, call, converts); best != nil {
			return best.bind(call), nil
		}
		for _, form := range forms {
			for i, want := range form.Args {
				if len(form.Args) == len(call.Args) && !converts(call.Args[i].Type, want) {
					return nil, call.TypeError(i, want.String())
				}
			}
		}
		return nil, sqlerr.InvalidArgumentLength.New("'%s': it does not take %s", call.Name, countArguments(len(call.Args)))
	}
}

func cheapest(forms []Overload, call Call, converts func(from, to *types.Type) bool) (best *Overload) {
	lowest := 0
	for f := range forms {
		cost, fits := conversionCost(call.Args, forms[f].Args, converts)
		if fits && (best == nil || cost < lowest) {
			best, lowest = &forms[f], cost
		}
	}
	return best
}

// conversionCost counts conversions first, and then those that leave their family.
func conversionCost(args []Arg, wanted []*types.Type, converts func(from, to *types.Type) bool) (cost int, fits bool) {
	if len(args) != len(wanted) {
		return 0, false
	}
	for i, to := range wanted {
		switch from := args[i].Type; {
		case from.Equal(to):
		case !converts(from, to):
			return 0, false
		case from.IsNumeric() && to.IsNumeric(), from.IsText() && to.IsText():
			cost += len(wanted) + 1
		default:
			cost += len(wanted) + 2
		}
	}
	return cost, true
}

// Converts reports whether Hive turns from into to without being asked: NULL into
// anything, a number into a wider one, text into double or decimal, a date into a
// timestamp, and numbers, dates and timestamps into text.
func Converts(from, to *types.Type) bool {
	switch {
	case from.Kind == types.KindVoid:
		return true
	case from.IsComplex():
		return from.Kind == to.Kind && slices.EqualFunc(from.Children, to.Children, Converts)
	case from.Kind == to.Kind:
		return true
	case to.IsText():
		return from.IsText() || from.IsNumeric() || from.IsTemporal()
	case from.IsText():
		return to.Kind == types.KindDouble || to.Kind == types.KindDecimal
	case from.IsNumeric() && to.IsNumeric(), from.IsTemporal() && to.IsTemporal():
		return from.Kind < to.Kind
	}
	return false
}
