package eval

import (
	"hs2d/data/vector"
)

// allOf picks the rows that every term picks.
type allOf []selector

func (terms allOf) pick(in *vector.Batch, rows []int32) (_ []int32, err error) {
	for i := 0; i < len(terms) && len(rows) > 0 && err == nil; i++ {
		rows, err = terms[i].pick(in, rows)
	}
	return rows, err
}

// anyOf picks the rows that some term picks. A term sees only the rows that the
// earlier ones left.
type anyOf struct {
	terms        []selector
	left, picked []int32
}

func (a *anyOf) pick(in *vector.Batch, rows []int32) ([]int32, error) {
	left := rows
	for _, term := range a.terms {
		picked, err := term.pick(in, left)
		if err != nil || len(picked) == len(left) {
			return rows, err
		}
		if len(picked) > 0 {
			a.left = vector.SelectOthers(a.left, left, picked)
			left = a.left
		}
	}
	a.picked = vector.SelectOthers(a.picked, rows, left)
	return a.picked, nil
}

// truthTest picks by a boolean value.
type truthTest struct {
	operand operand
	want    bool
}

func (t *truthTest) pick(in *vector.Batch, rows []int32) ([]int32, error) {
	return t.operand.pick(in, rows, func(out []int32, v *vector.Vector, rows []int32) []int32 {
		return vector.SelectWhere(out, withoutNulls(out, v, rows), v.Bools, t.want)
	})
}

// nullTest is IS NULL, or IS NOT NULL if want is false.
type nullTest struct {
	operand operand
	want    bool
	out     vector.Vector
}

func (t *nullTest) pick(in *vector.Batch, rows []int32) ([]int32, error) {
	return t.operand.pick(in, rows, func(out []int32, v *vector.Vector, rows []int32) []int32 {
		switch {
		case v.Nulls != nil:
			return vector.SelectWhere(out, rows, v.Nulls, t.want)
		case t.want:
			return out[:0]
		}
		return rows
	})
}

func (t *nullTest) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	v, err := t.operand.value.eval(in, rows)
	if err != nil {
		return nil, err
	}
	copy(flags(&t.out, v.Len, nil).Bools, v.Nulls)
	return &t.out, nil
}

type notValue struct {
	operand value
	out     *vector.Vector
}

func (n *notValue) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	v, err := n.operand.eval(in, rows)
	if err != nil {
		return nil, err
	}
	n.out.Reset(v.Len)
	n.out.AddNulls(v.Nulls)
	for i, truth := range v.Bools {
		n.out.Bools[i] = !truth
	}
	return n.out, nil
}

// logicValue is a three-valued AND or OR. A term is only evaluated for rows that no
// earlier term has decided, by being false under AND or true under OR.
type logicValue struct {
	terms           []value
	decisive        bool
	positions, rows []int32 // of the undecided, in the result and in the batch
	out             *vector.Vector
}

func (l *logicValue) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	l.out.Reset(len(rows))
	for i := range l.out.Bools {
		l.out.Bools[i] = l.decisive
	}
	l.positions = append(l.positions[:0], vector.Sequence(len(rows))...)
	l.rows = append(l.rows[:0], rows...)
	for t := 0; t < len(l.terms) && len(l.rows) > 0; t++ {
		v, err := l.terms[t].eval(in, l.rows)
		if err != nil {
			return nil, err
		}
		l.keepUndecided(v)
	}
	for _, position := range l.positions {
		l.out.Bools[position] = !l.decisive
	}
	return l.out, nil
}

func (l *logicValue) keepUndecided(term *vector.Vector) {
	n := 0
	for i, position := range l.positions {
		null := term.IsNull(i)
		undecided := null || term.Bools[i] != l.decisive
		if null || !undecided && l.out.Nulls != nil {
			l.out.EnsureNulls()[position] = null
		}
		l.positions[n], l.rows[n] = position, l.rows[i]
		n += vector.Bit(undecided)
	}
	l.positions, l.rows = l.positions[:n], l.rows[:n]
}
