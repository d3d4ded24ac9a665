package operator

import (
	"hs2d/function"
)

// Functions declares the operators, and the functions that are operators by another name.
var Functions = []*function.Function{
	{
		Name: "+", Class: function.GenericUDF + "GenericUDFOPPlus", Usage: "a + b",
		Doc: "Adds two numbers, two intervals, an interval and a date or timestamp, or a count of days and a date. Integers wrap around; a decimal that overflows is NULL.",
		Examples: []function.Example{
			{SQL: "1 + 2.5", Want: "3.5"},
			{SQL: "127Y + 1Y", Want: "-128"},
			{SQL: "date '2020-01-31' + interval '1' month", Want: "2020-02-29"},
			{SQL: "date '2020-02-27' + 3, 1 + date '2020-12-31'", Want: "2020-03-01\t2021-01-01"},
		},
		Scalar: plus.bind,
	},
	{
		Name: "-", Class: function.GenericUDF + "GenericUDFOPMinus", Usage: "a - b",
		Doc: "Subtracts a number, an interval, or a count of days from a date. The difference of two dates or timestamps is an interval.",
		Examples: []function.Example{
			{SQL: "10 - 0.25", Want: "9.75"},
			{SQL: "date '2020-03-01' - 1", Want: "2020-02-29"},
			{SQL: "date '2020-03-01' - date '2020-02-01'", Want: "29 00:00:00.000000000"},
		},
		Scalar: minus.bind,
	},
	{
		Name: "*", Class: function.GenericUDF + "GenericUDFOPMultiply", Usage: "a * b",
		Doc:      "Multiplies two numbers. Integers wrap around; a decimal that overflows is NULL.",
		Examples: []function.Example{{SQL: "1.5 * 4", Want: "6"}, {SQL: "'2' * 3", Want: "6.0"}},
		Scalar:   times.bind,
	},
	{
		Name: "/", Class: function.GenericUDF + "GenericUDFOPDivide", Usage: "a / b",
		Doc:      "Divides a by b, or gives NULL if b is zero. The result is a double, unless one side is a decimal and the other a decimal or an integer.",
		Examples: []function.Example{{SQL: "7 / 2", Want: "3.5"}, {SQL: "1.0 / 3", Want: "0.333333"}, {SQL: "1 / 0", Want: "NULL"}},
		Scalar:   over.bind,
	},
	{
		Name: "%", Aliases: []string{"mod"}, Class: function.GenericUDF + "GenericUDFOPMod", Usage: "a % b",
		Doc:      "Returns the remainder of a divided by b, with the sign of a, or NULL if b is zero.",
		Examples: []function.Example{{SQL: "-7 % 3", Want: "-1"}, {SQL: "mod(5.5, 2)", Want: "1.5"}},
		Scalar:   remainder.bind,
	},
	{
		Name: "pmod", Class: function.GenericUDF + "GenericUDFPosMod", Usage: "pmod(a, b)",
		Doc:      "Returns the remainder of a divided by b, with the sign of b, or NULL if b is zero.",
		Examples: []function.Example{{SQL: "pmod(-7, 3)", Want: "2"}, {SQL: "pmod(7, -3)", Want: "-2"}},
		Scalar:   modulus.bind,
	},
	{
		Name: "div", Class: function.UDF + "UDFOPLongDivide", Usage: "a div b",
		Doc:      "Divides two integers and drops the fraction. The result is a bigint, or NULL if b is zero.",
		Examples: []function.Example{{SQL: "-7 div 2", Want: "-3"}},
		Scalar:   bindDiv,
	},
	{
		Name: "negative", Class: function.GenericUDF + "GenericUDFOPNegative", Usage: "negative(a)",
		Doc:      "Returns -a, for a number or an interval.",
		Examples: []function.Example{{SQL: "negative(1.5)", Want: "-1.5"}},
		Scalar:   bindNegative,
	},
	{
		Name: "positive", Class: function.GenericUDF + "GenericUDFOPPositive", Usage: "positive(a)",
		Doc:      "Returns +a, which is a.",
		Examples: []function.Example{{SQL: "positive(-2)", Want: "-2"}},
		Scalar:   bindPositive,
	},
	{
		Name: "&", Class: function.UDF + "UDFOPBitAnd", Usage: "a & b",
		Doc:      "Returns the bits that are set in both integers.",
		Examples: []function.Example{{SQL: "12 & 10", Want: "8"}},
		Scalar:   bitwise(andBits),
	},
	{
		Name: "|", Class: function.UDF + "UDFOPBitOr", Usage: "a | b",
		Doc:      "Returns the bits that are set in either integer.",
		Examples: []function.Example{{SQL: "12 | 10", Want: "14"}},
		Scalar:   bitwise(orBits),
	},
	{
		Name: "^", Class: function.UDF + "UDFOPBitXor", Usage: "a ^ b",
		Doc:      "Returns the bits that are set in just one of two integers.",
		Examples: []function.Example{{SQL: "12 ^ 10", Want: "6"}},
		Scalar:   bitwise(xorBits),
	},
	{
		Name: "~", Class: function.UDF + "UDFOPBitNot", Usage: "~a",
		Doc:      "Flips every bit of an integer.",
		Examples: []function.Example{{SQL: "~12", Want: "-13"}},
		Scalar:   bindComplement,
	},
	{
		Name: "shiftleft", Class: function.UDF + "UDFOPBitShiftLeft", Usage: "shiftleft(a, bits)",
		Doc:      "Shifts an int or bigint left. The distance counts modulo the type's width.",
		Examples: []function.Example{{SQL: "shiftleft(3, 2)", Want: "12"}},
		Scalar: shift(
			func(a int32, bits int64) int32 { return a << bits },
			func(a, bits int64) int64 { return a << bits }),
	},
	{
		Name: "shiftright", Class: function.UDF + "UDFOPBitShiftRight", Usage: "shiftright(a, bits)",
		Doc:      "Shifts an int or bigint right, keeping its sign.",
		Examples: []function.Example{{SQL: "shiftright(-16, 2)", Want: "-4"}},
		Scalar: shift(
			func(a int32, bits int64) int32 { return a >> bits },
			func(a, bits int64) int64 { return a >> bits }),
	},
	{
		Name: "shiftrightunsigned", Class: function.UDF + "UDFOPBitShiftRightUnsigned", Usage: "shiftrightunsigned(a, bits)",
		Doc:      "Shifts an int or bigint right, filling with zeros.",
		Examples: []function.Example{{SQL: "shiftrightunsigned(-16, 28)", Want: "15"}},
		Scalar: shift(
			func(a int32, bits int64) int32 { return int32(uint32(a) >> bits) },
			func(a, bits int64) int64 { return int64(uint64(a) >> bits) }),
	},
}
