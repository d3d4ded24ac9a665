package cast

import (
	"time"

	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

// maker makes kernels. It is nil where there is no cast.
type maker = func() function.Kernel

// Bind returns the cast from one type to another. A nil ctx stands for UTC and the
// default settings. Complex types are cast member by member.
func Bind(from, to *types.Type, ctx *function.Context) (*function.Scalar, error) {
	if ctx == nil {
		ctx = &function.Context{Zone: time.UTC}
	}
	newKernel := between(from, to, ctx)
	if newKernel == nil {
		return nil, sqlerr.Semantic.New("Wrong arguments: %s cannot be cast to %s", from, to)
	}
	return &function.Scalar{Result: to, Strict: true, NewKernel: newKernel}, nil
}

// Apply returns v cast to another type, for constants and other work that is done once.
func Apply(v *vector.Vector, to *types.Type, ctx *function.Context) (*vector.Vector, error) {
	scalar, err := Bind(v.Type, to, ctx)
	if err != nil {
		return nil, err
	}
	out := &vector.Vector{Type: to}
	return out, Run(scalar.NewKernel(), v.Flat(nil), out)
}

// Run resets out and fills it from in, which is flat, with a cast's kernel.
func Run(kernel function.Kernel, in, out *vector.Vector) error {
	out.Reset(in.Len)
	out.AddNulls(in.Nulls)
	return kernel([]*vector.Vector{in}, out)
}

// loop makes kernels of a conversion that keeps no state and cannot fail.
func loop(convert func(in, out *vector.Vector)) maker {
	return function.Stateless(func(args []*vector.Vector, out *vector.Vector) error {
		convert(args[0], out)
		return nil
	})
}

// through casts to a middle type, and from there on.
func through(from, middle, to *types.Type, ctx *function.Context) maker {
	newFirst, newSecond := between(from, middle, ctx), between(middle, to, ctx)
	if newFirst == nil || newSecond == nil {
		return nil
	}
	return func() function.Kernel {
		first, second, halfway := newFirst(), newSecond(), []*vector.Vector{{Type: middle}}
		return func(args []*vector.Vector, out *vector.Vector) error {
			if err := Run(first, args[0], halfway[0]); err != nil {
				return err
			}
			out.AddNulls(halfway[0].Nulls)
			return second(halfway, out)
		}
	}
}

var allNull = loop(func(_, out *vector.Vector) {
	for i := range out.Len {
		out.SetNull(i)
	}
})

var same = loop(func(in, out *vector.Vector) {
	switch in.Type.Layout() {
	case types.Bools:
		copy(out.Bools, in.Bools)
	case types.Ints:
		copy(out.Ints, in.Ints)
	case types.Floats:
		copy(out.Floats, in.Floats)
	default:
		copy(out.Wides, in.Wides)
	}
})

func between(from, to *types.Type, ctx *function.Context) maker {
	switch {
	case from.Kind == types.KindVoid:
		return allNull
	case from.IsComplex() || to.IsComplex():
		return betweenComplex(from, to, ctx)
	case to.Layout() == types.Strings:
		return toText(from, to, ctx)
	case from.IsText():
		return fromText(to, ctx)
	case from.Equal(to):
		return same
	case from.IsTemporal() || to.IsTemporal():
		return betweenTimes(from, to, ctx)
	case isNumber(from) && isNumber(to):
		return betweenNumbers(from, to)
	}
	return nil
}

func isNumber(t *types.Type) bool { return t.IsNumeric() || t.Kind == types.KindBoolean }

func betweenComplex(from, to *types.Type, ctx *function.Context) maker {
	if from.Kind != to.Kind || len(from.Children) != len(to.Children) {
		return nil
	}
	makers := make([]maker, len(from.Children))
	for c := range makers {
		if makers[c] = between(from.Children[c], to.Children[c], ctx); makers[c] == nil {
			return nil
		}
	}
	return func() function.Kernel {
		kernels := make([]function.Kernel, len(makers))
		for c, newKernel := range makers {
			kernels[c] = newKernel()
		}
		return func(args []*vector.Vector, out *vector.Vector) error { return castMembers(kernels, args[0], out) }
	}
}

func castMembers(kernels []function.Kernel, in, out *vector.Vector) error {
	if in.Type.Layout() == types.Lists {
		if spanned(in) < in.Children[0].Len/2 {
			in = in.Clone() // the children may be those of a whole file
		}
		copy(out.Spans, in.Spans)
	} else if in.Type.Kind == types.KindUnion {
		copy(out.Tags(), in.Tags())
	}
	for c, kernel := range kernels {
		if err := Run(kernel, in.Children[c], out.Children[c]); err != nil {
			return err
		}
	}
	return nil
}

func spanned(list *vector.Vector) (elements int) {
	for _, span := range list.Spans {
		elements += int(span.Len)
	}
	return elements
}
