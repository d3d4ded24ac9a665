package maths

import (
	"math"

	"hs2d/function"
)

var trigonometry = []*function.Function{
	{
		Name: "pi", Class: function.UDF + "UDFPI", Usage: "pi()", Doc: "Returns π.",
		Examples: example("pi()", "3.141592653589793"), Scalar: constant(math.Pi),
	},
	{
		Name: "degrees", Class: function.UDF + "UDFDegrees", Usage: "degrees(x)", Doc: "Converts radians to degrees.",
		Examples: example("degrees(pi())", "180.0"), Scalar: ofDouble(func(x float64) float64 { return x * (180 / math.Pi) }),
	},
	{
		Name: "radians", Class: function.UDF + "UDFRadians", Usage: "radians(x)", Doc: "Converts degrees to radians.",
		Examples: example("radians(180)", "3.141592653589793"), Scalar: ofDouble(func(x float64) float64 { return x * (math.Pi / 180) }),
	},
	{
		Name: "sin", Class: function.UDF + "UDFSin", Usage: "sin(x)", Doc: "Returns the sine of x radians.",
		Examples: example("sin(pi() / 2)", "1.0"), Scalar: ofDouble(sin),
	},
	{
		Name: "cos", Class: function.UDF + "UDFCos", Usage: "cos(x)", Doc: "Returns the cosine of x radians.",
		Examples: example("cos(pi())", "-1.0"), Scalar: ofDouble(cos),
	},
	{
		Name: "tan", Class: function.UDF + "UDFTan", Usage: "tan(x)", Doc: "Returns the tangent of x radians.",
		Examples: example("round(tan(1), 4)", "1.5574"), Scalar: ofDouble(tan),
	},
	{
		Name: "asin", Class: function.UDF + "UDFAsin", Usage: "asin(x)", Doc: "Returns the angle whose sine is x, or NaN outside -1 to 1.",
		Examples: example("asin(1)", "1.5707963267948966"), Scalar: ofDouble(math.Asin),
	},
	{
		Name: "acos", Class: function.UDF + "UDFAcos", Usage: "acos(x)", Doc: "Returns the angle whose cosine is x, or NaN outside -1 to 1.",
		Examples: example("acos(1), acos(2)", "0.0\tNaN"), Scalar: ofDouble(math.Acos),
	},
	{
		Name: "atan", Class: function.UDF + "UDFAtan", Usage: "atan(x)", Doc: "Returns the angle whose tangent is x.",
		Examples: example("atan(1)", "0.7853981633974483"), Scalar: ofDouble(math.Atan),
	},
	{
		Name: "sinh", Class: function.UDF + "UDFSinh", Usage: "sinh(x)", Doc: "Returns the hyperbolic sine of x.",
		Examples: example("round(sinh(1), 4)", "1.1752"), Scalar: ofDouble(math.Sinh),
	},
	{
		Name: "cosh", Class: function.UDF + "UDFCosh", Usage: "cosh(x)", Doc: "Returns the hyperbolic cosine of x.",
		Examples: example("cosh(0)", "1.0"), Scalar: ofDouble(math.Cosh),
	},
	{
		Name: "tanh", Class: function.UDF + "UDFTanh", Usage: "tanh(x)", Doc: "Returns the hyperbolic tangent of x.",
		Examples: example("round(tanh(1), 4)", "0.7616"), Scalar: ofDouble(math.Tanh),
	},
}
