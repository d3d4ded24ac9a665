package metadata

import (
	"context"
	"math"
	"strings"

	"hs2d/data/types"
)

// jdbcTypes gives each kind's number in java.sql.Types, and its greatest precision if it is numeric.
var jdbcTypes = [...]struct{ code, precision int }{
	types.KindVoid:           {0, 0},
	types.KindBoolean:        {16, 0},
	types.KindTinyInt:        {-6, 3},
	types.KindSmallInt:       {5, 5},
	types.KindInt:            {4, 10},
	types.KindBigInt:         {-5, 19},
	types.KindDecimal:        {3, types.MaxPrecision},
	types.KindFloat:          {6, 7},
	types.KindDouble:         {8, 15},
	types.KindString:         {12, 0},
	types.KindVarchar:        {12, 0},
	types.KindChar:           {1, 0},
	types.KindBinary:         {-2, 0},
	types.KindDate:           {91, 0},
	types.KindTimestamp:      {93, 0},
	types.KindTimestampLocal: {1111, 0},
	types.KindYearMonth:      {1111, 0},
	types.KindDayTime:        {1111, 0},
	types.KindArray:          {2003, 0},
	types.KindMap:            {2000, 0},
	types.KindStruct:         {2002, 0},
	types.KindUnion:          {1111, 0},
}

// Types lists Hive's types.
func Types() Listing {
	described := columns("TYPE_NAME DATA_TYPE:int PRECISION:int LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE:smallint " +
		"CASE_SENSITIVE:boolean SEARCHABLE:smallint UNSIGNED_ATTRIBUTE:boolean FIXED_PREC_SCALE:boolean AUTO_INCREMENT:boolean " +
		"LOCAL_TYPE_NAME MINIMUM_SCALE:smallint MAXIMUM_SCALE:smallint SQL_DATA_TYPE:int SQL_DATETIME_SUB:int NUM_PREC_RADIX:int")
	return Listing{"GetTypeInfo", described, func(_ context.Context, _ Source, add func(row)) error {
		for kind, jdbc := range jdbcTypes {
			t := &types.Type{Kind: types.Kind(kind)}
			r := row{
				"TYPE_NAME": strings.ToUpper(t.Kind.String()), "DATA_TYPE": jdbc.code, "NULLABLE": 1, "SEARCHABLE": 3,
				"CASE_SENSITIVE": t.Kind == types.KindString, "UNSIGNED_ATTRIBUTE": !t.IsNumeric(), "FIXED_PREC_SCALE": false,
				"AUTO_INCREMENT": false, "MINIMUM_SCALE": 0, "MAXIMUM_SCALE": 0, "NUM_PREC_RADIX": radix(t),
			}
			if t.IsNumeric() {
				r["PRECISION"] = jdbc.precision
			}
			if t.IsComplex() {
				r["SEARCHABLE"] = 0
			}
			add(r)
		}
		return nil
	}}
}

func typeName(t *types.Type) string {
	if t.IsComplex() {
		return t.String()
	}
	return strings.ToUpper(t.Kind.String())
}

func radix(t *types.Type) any {
	if t.IsNumeric() {
		return 10
	}
	return nil
}

// extent returns a column's COLUMN_SIZE and DECIMAL_DIGITS.
func extent(t *types.Type) (size, digits any) {
	precision := jdbcTypes[t.Kind].precision
	switch t.Kind {
	case types.KindBoolean:
		return nil, 0
	case types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt:
		return precision, 0
	case types.KindFloat, types.KindDouble:
		return precision, precision
	case types.KindDecimal:
		return t.Precision, t.Scale
	case types.KindChar, types.KindVarchar:
		return t.Length, nil
	case types.KindString, types.KindBinary:
		return math.MaxInt32, nil
	case types.KindDate:
		return len("2024-01-02"), nil
	case types.KindTimestamp:
		return len("2024-01-02 03:04:05.123456789"), 9
	}
	return nil, nil
}
