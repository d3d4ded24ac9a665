package xml

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/antchfx/xpath"

	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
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
		Args: function.Takes(types.String, types.String), Result: types.Array(types.String), Kernel: querying(setList),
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
		Scalar:   function.Overloads(function.Overload{Args: function.Takes(types.String, types.String), Result: result, Kernel: querying(set)}),
	}
}

// answer is the value of an expression in each of XPath's types.
type answer struct {
	text    string
	number  float64
	truth   bool
	nodes   []*cursor // in document order
	isNodes bool
}

type setter func(out *vector.Vector, i int, a answer) error

func querying(set setter) func() function.Kernel {
	return func() function.Kernel {
		var d document
		paths := function.NewMemo(xpath.Compile)
		return function.EachRow(func(args []*vector.Vector, i int, out *vector.Vector) error {
			text := args[0].BytesAt(i)
			path, invalid := paths.Get(args[1].StringAt(i))
			if invalid != nil || len(text) == 0 {
				if out.Type.Kind != types.KindArray {
					out.SetNull(i)
				}
				return nil
			}
			if err := d.parse(text); err != nil {
				return sqlerr.Execution.New("xpath: %.80q is not valid XML: %w", text, err)
			}
			a, err := d.evaluate(path)
			if err == nil {
				err = set(out, i, a)
			}
			if err != nil {
				return sqlerr.Execution.New("xpath: cannot evaluate %q: %w", path, err)
			}
			return nil
		})
	}
}

func (d *document) evaluate(path *xpath.Expr) (a answer, err error) {
	// The library reports an argument of the wrong type by panicking.
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
	}()
	switch result := path.Evaluate(&cursor{nodes: d.nodes}).(type) {
	case bool:
		return answer{text: strconv.FormatBool(result), number: float64(vector.Bit(result)), truth: result}, nil
	case float64:
		return answer{text: numberText(result), number: result, truth: result != 0 && !math.IsNaN(result)}, nil
	case string:
		return answer{text: result, number: textNumber(result), truth: result != ""}, nil
	case *xpath.NodeIterator:
		for result.MoveNext() {
			a.nodes = append(a.nodes, result.Current().Copy().(*cursor))
		}
	}
	slices.SortFunc(a.nodes, func(x, y *cursor) int { return x.at - y.at })
	a.nodes = slices.CompactFunc(a.nodes, func(x, y *cursor) bool { return x.at == y.at })
	if a.isNodes, a.truth = true, len(a.nodes) > 0; a.truth {
		a.text = a.nodes[0].Value()
	}
	a.number = textNumber(a.text)
	return a, nil
}

func numberText(f float64) string {
	if math.IsInf(f, 0) {
		return string(value.AppendDouble(nil, f))
	}
	return strconv.FormatFloat(f+0, 'f', -1, 64)
}

var numberPattern = regexp.MustCompile(`^-?(\d+\.?\d*|\.\d+)$`)

func textNumber(text string) float64 {
	if text = strings.TrimSpace(text); !numberPattern.MatchString(text) {
		return math.NaN()
	}
	f, _ := strconv.ParseFloat(text, 64) // infinite, if it is too large
	return f
}

func setList(out *vector.Vector, i int, a answer) error {
	if !a.isNodes {
		return errors.New("its value is not a set of nodes")
	}
	texts := out.Children[0]
	first := texts.Len
	for _, node := range a.nodes {
		if kind := node.NodeType(); kind != xpath.ElementNode && kind != xpath.RootNode {
			texts.SetString(texts.Grow(1), node.Value())
		}
	}
	out.Spans[i] = vector.SpanOf(first, texts.Len)
	return nil
}

func setString(out *vector.Vector, i int, a answer) error {
	out.SetString(i, a.text)
	return nil
}

func setBoolean(out *vector.Vector, i int, a answer) error {
	out.Bools[i] = a.truth
	return nil
}

func setInteger(out *vector.Vector, i int, a answer) error {
	if out.Ints[i] = cast.Saturate(a.number); out.Type.Kind != types.KindBigInt {
		out.Ints[i] = value.Wrap(min(max(out.Ints[i], math.MinInt32), math.MaxInt32), value.SpareBits(out.Type))
	}
	return nil
}

func setFloat(out *vector.Vector, i int, a answer) error {
	if out.Floats[i] = a.number; out.Type.Kind == types.KindFloat {
		out.Floats[i] = float64(float32(a.number))
	}
	return nil
}
