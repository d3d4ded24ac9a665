package eval

import (
	"slices"
	"sort"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/plan"
)

// membership is IN, or NOT IN if want is false.
type membership struct {
	operand operand
	want    bool
	hasNull bool
	sorted  *vector.Vector
	// For integers of a small range, present[x-low] says whether x is in the list.
	low     int64
	present []bool
	strings map[string]bool
	out     vector.Vector
}

const (
	maxPresenceRange = 1 << 16
	// Up to this many strings, comparing with each beats hashing.
	maxScannedStrings = 8
)

// SortedValues returns the values that are not NULL, in ascending order.
func SortedValues(values *vector.Vector) *vector.Vector {
	rows := slices.DeleteFunc(slices.Clone(vector.Sequence(values.Len)), func(row int32) bool { return values.IsNull(int(row)) })
	slices.SortFunc(rows, func(a, b int32) int { return vector.Compare(values, int(a), values, int(b)) })
	sorted := vector.New(values.Type, 0)
	sorted.AppendRows(values, rows)
	return sorted
}

func (c compiler) membership(e *plan.In, want bool) *membership {
	sorted := SortedValues(e.Values)
	m := &membership{operand: c.operand(e.Operand), want: want, hasNull: sorted.Len < e.Values.Len, sorted: sorted}
	switch ints := sorted.Ints; {
	case len(ints) > 0 && uint64(ints[len(ints)-1]-ints[0]) < maxPresenceRange:
		m.low = ints[0]
		m.present = make([]bool, ints[len(ints)-1]-m.low+2) // the last entry is for all others
		for _, x := range ints {
			m.present[x-m.low] = true
		}
	case sorted.Type.Layout() == types.Strings && sorted.Len > maxScannedStrings:
		m.strings = make(map[string]bool, sorted.Len)
		for i := range sorted.Len {
			m.strings[sorted.StringAt(i)] = true
		}
	}
	return m
}

func (m *membership) pick(in *vector.Batch, rows []int32) ([]int32, error) {
	if !m.want && m.hasNull {
		return nil, nil // such a test is true or NULL, never false
	}
	return m.operand.pick(in, rows, m.test)
}

func (m *membership) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	v, err := m.operand.value.eval(in, rows)
	if err != nil {
		return nil, err
	}
	m.operand.picked = vector.Sized(m.operand.picked, v.Len)
	out := flags(&m.out, v.Len, m.test(m.operand.picked, v, vector.Sequence(v.Len)))
	out.AddNulls(v.Nulls)
	if m.hasNull {
		nulls := out.EnsureNulls()
		for i, found := range out.Bools {
			nulls[i] = !found
		}
	}
	return out, nil
}

func (m *membership) test(out []int32, v *vector.Vector, rows []int32) []int32 {
	rows = withoutNulls(out, v, rows)
	n := 0
	if m.present != nil {
		others := uint64(len(m.present) - 1)
		for _, row := range rows {
			out[n] = row
			n += vector.Bit(m.present[min(uint64(v.Ints[row]-m.low), others)] == m.want)
		}
		return out[:n]
	}
	for _, row := range rows {
		out[n] = row
		n += vector.Bit(m.contains(v, int(row)) == m.want)
	}
	return out[:n]
}

func (m *membership) contains(v *vector.Vector, row int) bool {
	switch m.sorted.Type.Layout() {
	case types.Ints:
		_, found := slices.BinarySearch(m.sorted.Ints, v.Ints[row])
		return found
	case types.Strings:
		text := v.StringAt(row)
		if m.strings != nil {
			return m.strings[text]
		}
		for i := range m.sorted.Len {
			if m.sorted.StringAt(i) == text {
				return true
			}
		}
		return false
	}
	_, found := sort.Find(m.sorted.Len, func(i int) int { return vector.Compare(v, row, m.sorted, i) })
	return found
}
