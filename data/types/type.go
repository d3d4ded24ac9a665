package types

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is a type without its parameters.
type Kind uint8

// The kinds. The numeric ones are in Hive's order of promotion.
const (
	KindVoid Kind = iota
	KindBoolean
	KindTinyInt
	KindSmallInt
	KindInt
	KindBigInt
	KindDecimal
	KindFloat
	KindDouble
	KindString
	KindVarchar
	KindChar
	KindBinary
	KindDate
	KindTimestamp
	KindTimestampLocal
	KindYearMonth
	KindDayTime
	KindArray
	KindMap
	KindStruct
	KindUnion
)

var kindNames = [...]string{
	"void", "boolean", "tinyint", "smallint", "int", "bigint", "decimal", "float", "double",
	"string", "varchar", "char", "binary", "date", "timestamp", "timestamp with local time zone",
	"interval_year_month", "interval_day_time", "array", "map", "struct", "uniontype",
}

func (k Kind) String() string { return kindNames[k] }

// The limits of type parameters.
const (
	MaxPrecision       = 38
	MaxNarrowPrecision = 18 // the widest decimal that fits an int64
	MaxCharLength      = 255
	MaxVarcharLength   = 65535
)

// Type is a Hive type.
type Type struct {
	Kind             Kind
	Precision, Scale int // of a decimal
	Length           int // of a char or varchar, in code points
	// Children are an array's element, a map's key and value, a struct's fields
	// or a union's alternatives.
	Children []*Type
	Names    []string // of a struct's fields
}

// The types that take no parameters.
var (
	Void           = &Type{Kind: KindVoid}
	Boolean        = &Type{Kind: KindBoolean}
	TinyInt        = &Type{Kind: KindTinyInt}
	SmallInt       = &Type{Kind: KindSmallInt}
	Int            = &Type{Kind: KindInt}
	BigInt         = &Type{Kind: KindBigInt}
	Float          = &Type{Kind: KindFloat}
	Double         = &Type{Kind: KindDouble}
	String         = &Type{Kind: KindString}
	Binary         = &Type{Kind: KindBinary}
	Date           = &Type{Kind: KindDate}
	Timestamp      = &Type{Kind: KindTimestamp}
	TimestampLocal = &Type{Kind: KindTimestampLocal}
	YearMonth      = &Type{Kind: KindYearMonth}
	DayTime        = &Type{Kind: KindDayTime}
)

// Decimal returns decimal(precision, scale).
func Decimal(precision, scale int) *Type {
	return &Type{Kind: KindDecimal, Precision: precision, Scale: scale}
}

// Char returns char(length).
func Char(length int) *Type { return &Type{Kind: KindChar, Length: length} }

// Varchar returns varchar(length).
func Varchar(length int) *Type { return &Type{Kind: KindVarchar, Length: length} }

// Array returns array<element>.
func Array(element *Type) *Type { return &Type{Kind: KindArray, Children: []*Type{element}} }

// Map returns map<key, value>.
func Map(key, value *Type) *Type { return &Type{Kind: KindMap, Children: []*Type{key, value}} }

// Struct returns a struct with the given fields.
func Struct(names []string, fields []*Type) *Type {
	return &Type{Kind: KindStruct, Names: names, Children: fields}
}

// Union returns uniontype<alternatives>.
func Union(alternatives ...*Type) *Type { return &Type{Kind: KindUnion, Children: alternatives} }

// IsInteger reports whether t is tinyint, smallint, int or bigint.
func (t *Type) IsInteger() bool { return t.Kind >= KindTinyInt && t.Kind <= KindBigInt }

// IsFloating reports whether t is float or double.
func (t *Type) IsFloating() bool { return t.Kind == KindFloat || t.Kind == KindDouble }

// IsNumeric reports whether t is an integer, decimal or floating type.
func (t *Type) IsNumeric() bool { return t.Kind >= KindTinyInt && t.Kind <= KindDouble }

// IsText reports whether t is string, varchar or char.
func (t *Type) IsText() bool { return t.Kind >= KindString && t.Kind <= KindChar }

// IsComplex reports whether t is an array, map, struct or union.
func (t *Type) IsComplex() bool { return t.Kind >= KindArray }

// Equal reports whether t and other are the same type, parameters included.
func (t *Type) Equal(other *Type) bool {
	return t == other || t.Kind == other.Kind && t.Precision == other.Precision &&
		t.Scale == other.Scale && t.Length == other.Length &&
		slices.Equal(t.Names, other.Names) && slices.EqualFunc(t.Children, other.Children, (*Type).Equal)
}

// WithLowerCaseNames returns t with the fields of all its structs named in lower case.
func (t *Type) WithLowerCaseNames() *Type {
	if !t.IsComplex() {
		return t
	}
	lowered := &Type{Kind: t.Kind}
	for _, child := range t.Children {
		lowered.Children = append(lowered.Children, child.WithLowerCaseNames())
	}
	for _, name := range t.Names {
		lowered.Names = append(lowered.Names, strings.ToLower(name))
	}
	return lowered
}

// String spells t as the metastore and DESCRIBE do. Parse reads it back.
func (t *Type) String() string {
	switch {
	case t.Kind == KindDecimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case t.Kind == KindChar || t.Kind == KindVarchar:
		return fmt.Sprintf("%s(%d)", t.Kind, t.Length)
	case !t.IsComplex():
		return t.Kind.String()
	}
	children := make([]string, len(t.Children))
	for i, child := range t.Children {
		children[i] = child.String()
		if t.Kind == KindStruct {
			children[i] = t.Names[i] + ":" + children[i]
		}
	}
	return t.Kind.String() + "<" + strings.Join(children, ",") + ">"
}

// Validate checks that t's own parameters are within Hive's limits.
func (t *Type) Validate() error {
	switch {
	case t.Kind == KindDecimal && (t.Precision < 1 || t.Precision > MaxPrecision):
		return fmt.Errorf("decimal precision %d is outside 1 to %d", t.Precision, MaxPrecision)
	case t.Kind == KindDecimal && (t.Scale < 0 || t.Scale > t.Precision):
		return fmt.Errorf("decimal scale %d is outside 0 to the precision, %d", t.Scale, t.Precision)
	case t.Kind == KindChar && (t.Length < 1 || t.Length > MaxCharLength):
		return fmt.Errorf("char length %d is outside 1 to %d", t.Length, MaxCharLength)
	case t.Kind == KindVarchar && (t.Length < 1 || t.Length > MaxVarcharLength):
		return fmt.Errorf("varchar length %d is outside 1 to %d", t.Length, MaxVarcharLength)
	case t.Kind == KindMap && t.Children[0].IsComplex():
		return fmt.Errorf("a map's key must be primitive, not %s", t.Children[0])
	}
	return nil
}

// IsTemporal reports whether t is date, timestamp or timestamp with local time zone.
func (t *Type) IsTemporal() bool { return t.Kind >= KindDate && t.Kind <= KindTimestampLocal }

// IsInterval reports whether t is one of the two interval types.
func (t *Type) IsInterval() bool { return t.Kind == KindYearMonth || t.Kind == KindDayTime }
