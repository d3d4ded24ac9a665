package types

// Layout says which slices of a vector hold a type's values. There are few, so
// that operators and kernels need few loops.
type Layout uint8

const (
	// Bools holds boolean, and void, whose rows are all NULL.
	Bools Layout = iota
	// Ints holds, as int64, every integer type, date (days since 1970-01-01),
	// interval_year_month (months) and decimals of up to 18 digits (unscaled).
	Ints
	// Floats holds double, and float as the float64 of its float32 value.
	Floats
	// Wides holds decimals of more than 18 digits as unscaled 128-bit integers.
	// It also holds timestamps and interval_day_time, with whole seconds (rounded
	// down) in the high word and nanoseconds in the low one. A timestamp counts
	// wall-clock time as if it were UTC; one with local time zone is an instant.
	Wides
	// Strings holds string, varchar, binary and char, which is kept unpadded.
	Strings
	// Lists holds array and map as spans of their children's rows.
	Lists
	// Structs holds struct as a child for each field, and uniontype as a child for
	// each alternative followed by a tinyint child of tags.
	Structs
)

// Layout returns how vectors hold values of t.
func (t *Type) Layout() Layout {
	switch t.Kind {
	case KindVoid, KindBoolean:
		return Bools
	case KindFloat, KindDouble:
		return Floats
	case KindDecimal:
		if t.Precision > MaxNarrowPrecision {
			return Wides
		}
		return Ints
	case KindTimestamp, KindTimestampLocal, KindDayTime:
		return Wides
	case KindString, KindVarchar, KindChar, KindBinary:
		return Strings
	case KindArray, KindMap:
		return Lists
	case KindStruct, KindUnion:
		return Structs
	default:
		return Ints
	}
}
