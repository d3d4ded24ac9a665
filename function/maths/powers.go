package maths

import (
	"math"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

var powers = []*function.Function{
	{
		Name: "sqrt", Class: function.UDF + "UDFSqrt", Usage: "sqrt(x)",
		Doc:      "Returns the square root of x, or NULL if x is negative.",
		Examples: example("sqrt(16), sqrt(-1)", "4.0\tNULL"),
		Scalar:   function.Overloads(partial(func(x float64) (float64, bool) { return math.Sqrt(x), x >= 0 || math.IsNaN(x) })),
	},
	{
		Name: "cbrt", Class: function.GenericUDF + "GenericUDFCbrt", Usage: "cbrt(x)",
		Doc:      "Returns the cube root of x.",
		Examples: example("cbrt(-27)", "-3.0"),
		Scalar:   function.Generic(total(math.Cbrt)),
	},
	{
		Name: "pow", Aliases: []string{"power"}, Class: function.GenericUDF + "GenericUDFPower", Usage: "pow(x, y)",
		Doc:      "Returns x to the power y, as a double.",
		Examples: example("pow(2, 10), pow(1.1, 10), pow(-8, 0.5)", "1024.0\t2.5937424601000023\tNaN"),
		Scalar:   bindPower,
	},
	{
		Name: "exp", Class: function.UDF + "UDFExp", Usage: "exp(x)",
		Doc:      "Returns e to the power x.",
		Examples: example("exp(0)", "1.0"),
		Scalar:   ofDouble(exp),
	},
	{
		Name: "ln", Class: function.UDF + "UDFLn", Usage: "ln(x)",
		Doc:      "Returns the natural logarithm of x, or NULL unless x is positive.",
		Examples: example("ln(1), ln(0)", "0.0\tNULL"),
		Scalar:   function.Overloads(logarithm(math.Log)),
	},
	{
		Name: "log", Class: function.UDF + "UDFLog", Usage: "log([base, ]x)",
		Doc:      "Returns the logarithm of x to a base, e by default. It is NULL unless x is positive and the base is above 1.",
		Examples: example("log(2, 8)", "3.0"),
		Scalar: function.Overloads(logarithm(math.Log), function.Overload{
			Args: function.Takes(types.Double, types.Double), Result: types.Double,
			Kernel: function.Binary(func(base, x float64) (float64, bool) {
				return math.Log(x) / math.Log(base), vector.CompareFloats(base, 1) > 0 && isPositive(x)
			}),
		}),
	},
	{
		Name: "log2", Class: function.UDF + "UDFLog2", Usage: "log2(x)",
		Doc:      "Returns the logarithm of x to base 2, or NULL unless x is positive.",
		Examples: example("log2(1024)", "10.0"),
		Scalar:   function.Overloads(logarithm(func(x float64) float64 { return math.Log(x) / math.Ln2 })),
	},
	{
		Name: "log10", Class: function.UDF + "UDFLog10", Usage: "log10(x)",
		Doc:      "Returns the logarithm of x to base 10, or NULL unless x is positive.",
		Examples: example("log10(1000), log10(1e15)", "3.0\t15.0"),
		Scalar:   function.Overloads(logarithm(log10)),
	},
	{
		Name: "e", Class: function.UDF + "UDFE", Usage: "e()",
		Doc:      "Returns the base of natural logarithms.",
		Examples: example("e()", "2.718281828459045"),
		Scalar:   constant(math.E),
	},
	{
		Name: "factorial", Class: function.GenericUDF + "GenericUDFFactorial", Usage: "factorial(n)",
		Doc:      "Returns the product of the integers from 1 to n, or NULL if n is outside 0 to 20.",
		Examples: example("factorial(5), factorial(21)", "120\tNULL"),
		Scalar: function.Generic(function.Overload{
			Args: function.Takes(types.Int), Result: types.BigInt, Kernel: function.Unary(factorial),
		}),
	},
}

// partial is a function of a double that may give NULL.
func partial(f func(float64) (float64, bool)) function.Overload {
	return function.Overload{Args: function.Takes(types.Double), Result: types.Double, Kernel: function.Unary(f)}
}

func total(f func(float64) float64) function.Overload {
	return partial(func(x float64) (float64, bool) { return f(x), true })
}

func ofDouble(f func(float64) float64) func(function.Call) (*function.Scalar, error) {
	return function.Overloads(total(f))
}

func logarithm(f func(float64) float64) function.Overload {
	return partial(func(x float64) (float64, bool) { return f(x), isPositive(x) })
}

// isPositive counts NaN as positive, so that it passes through as NaN.
func isPositive(x float64) bool { return x > 0 || math.IsNaN(x) }

func constant(f float64) func(function.Call) (*function.Scalar, error) {
	return function.Overloads(function.Overload{Result: types.Double, Kernel: function.Constant(vector.OfFloats(types.Double, f)).NewKernel})
}

func factorial(n int64) (int64, bool) {
	if n < 0 || n > 20 {
		return 0, false
	}
	product := int64(1)
	for ; n > 1; n-- {
		product *= n
	}
	return product, true
}

func bindPower(call function.Call) (*function.Scalar, error) {
	if len(call.Args) != 2 {
		return nil, call.NoMatch()
	}
	return function.Generic(function.Overload{
		Args: function.Takes(types.Double, types.Double), Result: types.Double,
		Kernel: function.Binary(func(x, y float64) (float64, bool) { return power(x, y), true }),
	})(call)
}
