package plan

// JoinKind says which rows a join gives.
type JoinKind uint8

// The kinds of join. The first four produce the left columns and then the right ones.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
	// SemiJoin and AntiJoin give the left rows that have a match, and that have none.
	SemiJoin
	AntiJoin
	// RightSemiJoin and RightAntiJoin do the same for the right rows.
	RightSemiJoin
	RightAntiJoin
	// SingleJoin is a LeftJoin that fails if a left row has two matches.
	SingleJoin
	// MarkJoin gives each left row once, with Mark saying whether it has a match.
	MarkJoin
)

// Join pairs the rows of two inputs for which every key and Condition hold. Right is
// held in memory, in a hash table if there are keys, and Left streams past it.
//
// The binder fills in only Condition. The optimiser moves equalities to Keys and
// chooses the sides.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	Keys        []JoinKey
	Condition   Expr // may be nil
	Mark        *Column
	// NullAware gives a MarkJoin the logic of IN: its first key is the test, and a left
	// row with no match is marked NULL if that key was NULL, on either side, for some
	// right row that meets the other keys and Condition.
	NullAware bool
}

// JoinKey is an equality between the sides of a join, whose types are as for Compare.
type JoinKey struct {
	Left, Right Expr
	// NullSafe makes NULL match NULL.
	NullSafe bool
}

func (k JoinKind) String() string {
	return [...]string{"inner", "left", "right", "full", "semi", "anti", "right semi", "right anti", "single", "mark"}[k]
}

// KeepsUnmatchedLeft reports whether a left row with no match shows in the result.
func (k JoinKind) KeepsUnmatchedLeft() bool {
	return k == LeftJoin || k == FullJoin || k == AntiJoin || k == SingleJoin || k == MarkJoin
}
