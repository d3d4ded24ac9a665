package xml

import (
	"errors"
	"fmt"
	"math"

	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/data/xpath"
	"hs2d/function"
	"hs2d/function/cast"
)

const sample = `'<a><b>3</b><b id="x">4.5</b></a>'`

var xpathList = &function.Function{
	Name: "xpath", Class: function.UDF + "xml.GenericUDFXPath",
	Usage:    "xpath(xml, path)",
	Doc:      "Lists the text and attribute nodes that an XPath expression selects.",
	Examples: []function.Example{{SQL: "xpath(" + sample + ", 'a/b/text()')", Want: `["3","4.5"]`}},
	Scalar: function.Generic(function.Overload{
		Args: function.Takes(types.String, types.String), Result: types.Array(types.String), Slow: querying(setList),
	}),
}

var (
	xpathString  = declare("string", "String", types.String, "text", "//@id", "x", setString)
	xpathBoolean = declare("boolean", "Boolean", types.Boolean, "true or false", "a/b > 4", "true", setBoolean)
	xpathShort   = declare("short", "Short", types.SmallInt, "a smallint", "a/b", "3", setInteger)
	xpathInt     = declare("int", "Integer", types.Int, "an int", "count(a/b)", "2", setInteger)
	xpathLong    = declare("long", "Long", types.BigInt, "a bigint", "sum(a/b)", "7", setInteger)
	xpathFloat   = declare("float", "Float", types.Float, "a float", "a/b[2]", "4.5", setFloat)
	xpathDouble  = declare("double", "Double", types.Double, "a double", "sum(a/b)", "7.5", setFloat, "xpath_number")
)

func declare(suffix, class string, result *types.Type, as, path, want string, set setter, aliases ...string) *function.Function {
	name := "xpath_" + suffix
	return &function.Function{
		Name: name, Aliases: aliases, Class: function.UDF + "xml.UDFXPath" + class,
		Usage:    name + "(xml, path)",
		Doc:      "Returns the value of an XPath expression as " + as + ".",
		Examples: []function.Example{{SQL: fmt.Sprintf("%s(%s, '%s')", name, sample, path), Want: want}},
		Scalar:   function.Overloads(function.Overload{Args: function.Takes(types.String, types.String), Result: result, Slow: querying(set)}),
	}
}

type setter func(out *vector.Vector, i int, v xpath.Value) error

func querying(set setter) func(*function.Context) function.Kernel {
	return func(ctx *function.Context) function.Kernel {
		var d xpath.Document
		paths := function.NewMemo(xpath.Compile)
		return ctx.EachSlowRow(func(args []*vector.Vector, i int, out *vector.Vector) error {
			text := args[0].BytesAt(i)
			path, invalid := paths.Get(args[1].StringAt(i))
			if invalid != nil || len(text) == 0 {
				if out.Type.Kind != types.KindArray {
					out.SetNull(i)
				}
				return nil
			}
			if err := d.Parse(text); err != nil {
				return sqlerr.Execution.New("xpath: %.80q is not valid XML: %w", text, err)
			}
			v, err := path.Evaluate(&d)
			if err == nil {
				err = set(out, i, v)
			}
			if err != nil {
				return sqlerr.Execution.New("xpath: cannot evaluate %q: %w", args[1].StringAt(i), err)
			}
			return nil
		})
	}
}

func setList(out *vector.Vector, i int, v xpath.Value) error {
	leaves, ok := v.Leaves()
	if !ok {
		return errors.New("its value is not a set of nodes")
	}
	texts := out.Children[0]
	for _, leaf := range leaves {
		texts.SetString(texts.Grow(1), leaf)
	}
	out.Spans[i] = vector.SpanOf(texts.Len-len(leaves), texts.Len)
	return nil
}

func setString(out *vector.Vector, i int, v xpath.Value) error {
	out.SetString(i, v.Text())
	return nil
}

func setBoolean(out *vector.Vector, i int, v xpath.Value) error {
	out.Bools[i] = v.Bool()
	return nil
}

func setInteger(out *vector.Vector, i int, v xpath.Value) error {
	if out.Ints[i] = cast.Saturate(v.Number()); out.Type.Kind != types.KindBigInt {
		out.Ints[i] = value.Wrap(min(max(out.Ints[i], math.MinInt32), math.MaxInt32), value.SpareBits(out.Type))
	}
	return nil
}

func setFloat(out *vector.Vector, i int, v xpath.Value) error {
	if out.Floats[i] = v.Number(); out.Type.Kind == types.KindFloat {
		out.Floats[i] = float64(float32(v.Number()))
	}
	return nil
}
