package ast

import "hs2d/data/types"

// Expr is an expression. Parentheses around one leave no node.
type Expr interface {
	Node
	expr()
}

// LiteralKind says how a literal was written.
type LiteralKind uint8

// The kinds of literal, and what each leaves in Literal.Value.
const (
	NullLiteral           LiteralKind = iota
	BooleanLiteral                    // "true" or "false"
	IntegerLiteral                    // digits with no suffix, of any length
	TinyIntLiteral                    // 1Y; this and the next four lose their suffix
	SmallIntLiteral                   // 1S
	BigIntLiteral                     // 1L
	DecimalLiteral                    // 1.5 or 1BD
	DoubleLiteral                     // 1e3 or 1.5D
	StringLiteral                     // unescaped, with adjacent literals joined
	DateLiteral                       // the string of DATE '...', not yet checked
	TimestampLiteral                  // likewise
	TimestampLocalLiteral             // likewise, of TIMESTAMPLOCALTZ '...'
)

// Literal is a constant. A number has no sign: -1 is a Unary.
type Literal struct {
	Span
	Kind  LiteralKind
	Value string
}

// IntervalUnit is the qualifier of an interval.
type IntervalUnit string

// The interval qualifiers.
const (
	YearToMonth IntervalUnit = "year to month"
	DayToSecond IntervalUnit = "day to second"
	Year        IntervalUnit = "year"
	Month       IntervalUnit = "month"
	Day         IntervalUnit = "day"
	Hour        IntervalUnit = "hour"
	Minute      IntervalUnit = "minute"
	Second      IntervalUnit = "second"
)

// Interval is INTERVAL '1' DAY, INTERVAL (n + 1) DAY or 30 DAYS.
type Interval struct {
	Span
	Value Expr
	Unit  IntervalUnit
}

// Name is one identifier: a column, or the table alias before a dot. In backquotes
// it may be a regular expression, which is Text without the quotes.
type Name struct {
	Span
	Name   string
	Quoted bool
}

// Field is Base.Name: a table's column or a struct's field. Only the binder can
// tell which.
type Field struct {
	Span
	Base Expr
	Name Name
}

// Index is Base[Index].
type Index struct {
	Span
	Base, Index Expr
}

// Star is *, t.* or db.t.*, in a select list or among a call's arguments.
type Star struct {
	Span
	Qualifier []string
}

// Operator is the one spelling of an operator, which is also its function's name.
type Operator string

// The operators. Plus and Minus are both unary and binary.
const (
	Plus           Operator = "+"
	Minus          Operator = "-"
	Times          Operator = "*"
	Divide         Operator = "/"
	Modulo         Operator = "%"
	Div            Operator = "div"
	BitAnd         Operator = "&"
	BitOr          Operator = "|"
	BitXor         Operator = "^"
	BitNot         Operator = "~"
	Equal          Operator = "="
	NotEqual       Operator = "<>"
	Less           Operator = "<"
	LessOrEqual    Operator = "<="
	Greater        Operator = ">"
	GreaterOrEqual Operator = ">="
	NullSafeEqual  Operator = "<=>" // also IS NOT DISTINCT FROM
	Like           Operator = "like"
	RLike          Operator = "rlike" // also REGEXP
	Not            Operator = "not"
	And            Operator = "and"
	Or             Operator = "or"
	IsNull         Operator = "isnull" // also IS UNKNOWN
	IsNotNull      Operator = "isnotnull"
	IsTrue         Operator = "istrue"
	IsNotTrue      Operator = "isnottrue"
	IsFalse        Operator = "isfalse"
	IsNotFalse     Operator = "isnotfalse"
)

// Unary is a sign, ~, NOT or one of the IS tests.
type Unary struct {
	Span
	Op      Operator
	Operand Expr
}

// Binary is arithmetic, a comparison or a pattern match.
type Binary struct {
	Span
	Op          Operator
	Left, Right Expr
}

// Logical is a chain of AND or of OR, with two operands or more.
type Logical struct {
	Span
	Op       Operator
	Operands []Expr
}

// Between is Value BETWEEN Low AND High.
type Between struct {
	Span
	Value, Low, High Expr
}

// In is Value IN (List).
type In struct {
	Span
	Value Expr
	List  []Expr
}

// InQuery is Value IN (SELECT ...).
type InQuery struct {
	Span
	Value Expr
	Query *Query
}

// Quantified is Value Op ANY (SELECT ...), or ALL.
type Quantified struct {
	Span
	Op    Operator
	All   bool
	Value Expr
	Query *Query
}

// Exists is EXISTS (SELECT ...).
type Exists struct {
	Span
	Query *Query
}

// Subquery is a query used as a value.
type Subquery struct {
	Span
	Query *Query
}

// Tuple is (a, b, ...), which Hive reads as struct(a, b, ...).
type Tuple struct {
	Span
	Items []Expr
}

// Case is CASE [Operand] WHEN ... THEN ... [ELSE ...] END.
type Case struct {
	Span
	Operand Expr // or nil
	Whens   []When
	Else    Expr // or nil
}

// When is one branch of a Case.
type When struct {
	Condition, Result Expr
}

// Cast is CAST(Value AS Type [FORMAT '...']).
type Cast struct {
	Span
	Value  Expr
	Type   *types.Type
	Format *Literal // or nil
}

// Call is a call of a function, aggregate, window function, table function or macro.
//
// Other syntax arrives as a call too: a || b is concat, LIKE ANY and LIKE ALL are
// likeany and likeall, extract(year FROM d) is year(d), floor(t TO day) is
// floor_day(t), trim(LEADING c FROM s) is ltrim(s, c), and CURRENT_DATE and
// CURRENT_TIMESTAMP need no parentheses. count(*) has one Star for an argument.
type Call struct {
	Span
	Database    string // of a permanent function, if written
	Name        string
	Args        []Expr
	Distinct    bool
	IgnoreNulls bool
	WithinGroup []SortKey
	Filter      Expr    // FILTER (WHERE ...), or nil
	Over        *Window // or nil
}

// Window is what follows OVER, or one definition of a WINDOW clause.
type Window struct {
	Span
	Base        string // the named window that this one refers to or refines
	PartitionBy []Expr
	OrderBy     []SortKey
	Frame       *Frame // or nil
}

// Frame is the ROWS or RANGE clause of a window. With one bound written, End is
// the current row.
type Frame struct {
	Span
	Range      bool
	Start, End Bound
}

// BoundKind is the sort of a frame's bound.
type BoundKind uint8

// The bounds, from first to last.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// Bound is one end of a Frame.
type Bound struct {
	Kind   BoundKind
	Offset int64 // for Preceding and Following
}

// NullOrder says where NULLs sort.
type NullOrder uint8

// The NULLS clauses.
const (
	NullsDefault NullOrder = iota
	NullsFirst
	NullsLast
)

// SortKey is one key of ORDER BY or SORT BY.
type SortKey struct {
	Expr       Expr
	Descending bool
	Nulls      NullOrder
}

func (*Literal) expr()    {}
func (*Interval) expr()   {}
func (*Name) expr()       {}
func (*Field) expr()      {}
func (*Index) expr()      {}
func (*Star) expr()       {}
func (*Unary) expr()      {}
func (*Binary) expr()     {}
func (*Logical) expr()    {}
func (*Between) expr()    {}
func (*In) expr()         {}
func (*InQuery) expr()    {}
func (*Quantified) expr() {}
func (*Exists) expr()     {}
func (*Subquery) expr()   {}
func (*Tuple) expr()      {}
func (*Case) expr()       {}
func (*Cast) expr()       {}
func (*Call) expr()       {}
