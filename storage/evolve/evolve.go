package evolve

import (
	"fmt"

	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/function"
	"hs2d/function/cast"
	"hs2d/storage/format"
)

// Converter converts the vectors of one column. One goroutine uses it at a time.
type Converter struct {
	from, to *types.Type
	kernel   function.Kernel // set if values change
	members  []*Converter    // of a complex type
	// out is the result. A view of the input is kept apart from it, as it is never written to.
	out, view, flat vector.Vector
	// The last dictionary seen, and its conversion.
	dictionary, converted *vector.Vector
}

// New returns the conversion between two types, or an error if there is none.
func New(from, to *types.Type) (*Converter, error) {
	c := &Converter{from: from, to: to}
	switch {
	case keepsValues(from, to):
	case from.IsComplex() && from.Kind == to.Kind && (from.Kind != types.KindUnion || len(from.Children) == len(to.Children)):
		for i := range min(len(from.Children), len(to.Children)) {
			member, err := New(from.Children[i], to.Children[i])
			if err != nil {
				return nil, err
			}
			c.members = append(c.members, member)
		}
	case from.IsInteger() && to.IsInteger():
		c.kernel = narrow
	default:
		scalar, err := cast.Bind(from, to, nil)
		if err != nil {
			return nil, fmt.Errorf("the file has %s where the table has %s", from, to)
		}
		c.kernel = scalar.NewKernel()
	}
	return c, nil
}

// keepsValues reports whether a vector of one type is, as it stands, a vector of the other.
func keepsValues(from, to *types.Type) bool {
	switch {
	case from.Equal(to):
		return true
	case from.IsInteger() && to.IsInteger():
		return from.Kind <= to.Kind
	case from.Layout() != to.Layout():
		return false
	case from.Kind == types.KindDecimal && to.Kind == types.KindDecimal:
		return from.Scale == to.Scale && from.Precision <= to.Precision
	case from.Layout() == types.Strings:
		longEnough := from.Length > 0 && from.Length <= to.Length && (from.Kind == to.Kind || to.Kind == types.KindVarchar)
		return to.Length == 0 || longEnough
	}
	return from.Kind == types.KindFloat && to.Kind == types.KindDouble
}

func narrow(args []*vector.Vector, out *vector.Vector) error {
	spare := value.SpareBits(out.Type)
	for i, n := range args[0].Ints[:out.Len] {
		if out.Ints[i] = value.Wrap(n, spare); out.Ints[i] != n {
			out.SetNull(i)
		}
	}
	return nil
}

// Convert returns v in the table's type. The result lasts as long as v, and until the next call.
func (c *Converter) Convert(v *vector.Vector) (*vector.Vector, error) {
	switch {
	case v.Type.Equal(c.to):
		return v, nil
	case v.Dict != nil && c.to.Layout() == types.Strings:
		return c.convertCoded(v)
	case c.kernel != nil:
		c.out.Type = c.to
		return &c.out, c.run(v.Flat(&c.flat), &c.out)
	}
	c.view = *v.Slice(0, v.Len)
	c.view.Type = c.to
	if !c.to.IsComplex() {
		return &c.view, nil
	}
	children := make([]*vector.Vector, len(c.to.Children))
	for i, t := range c.to.Children {
		if i >= len(c.members) {
			children[i] = vector.Null(t, v.Len)
			continue
		}
		var err error
		if children[i], err = c.members[i].Convert(v.Children[i]); err != nil {
			return nil, err
		}
	}
	if c.to.Kind == types.KindUnion {
		children = append(children, v.Children[len(children)])
	}
	c.view.BorrowChildren(children...)
	return &c.view, nil
}

func (c *Converter) run(in, out *vector.Vector) error {
	out.Reset(in.Len)
	out.AddNulls(in.Nulls)
	return c.kernel([]*vector.Vector{in}, out)
}

// convertCoded converts a dictionary once for all the vectors that share it.
func (c *Converter) convertCoded(v *vector.Vector) (*vector.Vector, error) {
	if v.Dict != c.dictionary {
		converted := v.Dict.Slice(0, v.Dict.Len)
		if c.kernel != nil {
			converted = &vector.Vector{Type: c.to}
			if err := c.run(v.Dict, converted); err != nil {
				return nil, err
			}
		}
		converted.Type = c.to
		c.dictionary, c.converted = v.Dict, converted
	}
	c.view = *v.Slice(0, v.Len)
	c.view.Type, c.view.Dict = c.to, c.converted
	return &c.view, nil
}

// Stats returns what statistics in the file's type still promise in the table's.
func (c *Converter) Stats(stats format.Stats) format.Stats {
	bounds := stats.Bounds
	stats.Bounds = nil
	if bounds != nil && c.keepsOrder() {
		if converted, err := c.Convert(bounds); err == nil && !converted.HasNulls() {
			stats.Bounds = converted.Clone()
		}
	}
	// Between two values that convert, all do.
	canFail := c.kernel != nil && c.to.Layout() != types.Strings && stats.Bounds == nil
	stats.NoNulls = stats.NoNulls && !canFail
	return stats
}

// keepsOrder reports whether a value that is not below another stays so.
func (c *Converter) keepsOrder() bool {
	from, to := c.from, c.to
	isDay := func(t *types.Type) bool { return t.Kind == types.KindDate || t.Kind == types.KindTimestamp }
	return keepsValues(from, to) || isDay(from) && isDay(to) ||
		from.IsNumeric() && to.IsFloating() ||
		from.IsInteger() && to.IsNumeric() ||
		from.Kind == types.KindDecimal && to.Kind == types.KindDecimal
}
