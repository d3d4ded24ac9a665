package eval

import (
	"cmp"
	"slices"
	"time"

	"hs2d/data/vector"
	"hs2d/plan"
)

// Filter picks the rows that meet a condition. It times the terms of an AND as it
// goes, and runs first those that reject the most rows for their cost.
type Filter struct {
	terms    []*term
	volatile bool // then the terms keep their order
	batches  int
}

type term struct {
	selector selector
	columns  []int
	optional bool

	tried, passed int
	spent         time.Duration
}

// NewFilter compiles a condition, which may be nil, over batches that have the input columns.
func NewFilter(input []*plan.Column, condition plan.Expr) *Filter {
	c := newCompiler(input)
	f := &Filter{volatile: plan.Volatile(condition)}
	intervals := map[plan.Expr]*intervalSelector{}
	for _, e := range plan.Conjuncts(condition) {
		t := &term{selector: c.selector(e, true)}
		if s, ok := t.selector.(*intervalSelector); ok {
			i, _ := intervalOf(asComparison(e))
			if earlier := intervals[i.subject]; earlier != nil && !f.volatile {
				earlier.low, earlier.high = max(earlier.low, s.low), min(earlier.high, s.high)
				continue
			}
			intervals[i.subject] = s
		}
		plan.VisitColumns(e, func(column *plan.Column) { t.columns = append(t.columns, c.position(column)) })
		slices.Sort(t.columns)
		t.columns = slices.Compact(t.columns)
		f.terms = append(f.terms, t)
	}
	return f
}

// asComparison looks through NOTs to a comparison, and says what it must be.
func asComparison(e plan.Expr) (*plan.Compare, bool) {
	if not, ok := e.(*plan.Not); ok {
		compare, want := asComparison(not.Operand)
		return compare, !want
	}
	return e.(*plan.Compare), true
}

// Test writes to out, which is as long as rows, those rows of v that pass.
type Test func(out []int32, v *vector.Vector, rows []int32) []int32

// AddHint adds a test of one column that only saves work further on. It is dropped
// if it turns out to reject few rows.
func (f *Filter) AddHint(column int, test Test) {
	input := &columnValue{position: column}
	f.terms = append(f.terms, &term{
		selector: &hint{operand: operand{value: input, column: input}, test: test},
		columns:  []int{column}, optional: true,
	})
}

type hint struct {
	operand operand
	test    Test
}

func (h *hint) pick(in *vector.Batch, rows []int32) ([]int32, error) {
	return h.operand.pick(in, rows, h.test)
}

// Select returns the rows of in that meet the condition, as a read-only selection.
func (f *Filter) Select(in *vector.Batch) ([]int32, error) { return f.SelectLazily(in, nil) }

// SelectLazily is Select for a batch whose columns are filled in on demand. Before a
// term reads a column, load is called with the rows that are left.
func (f *Filter) SelectLazily(in *vector.Batch, load func(column int, rows []int32) error) ([]int32, error) {
	const measuredEvery = 16
	f.batches++
	measured := len(f.terms) > 0 && !f.volatile && (f.batches <= 2 || f.batches%measuredEvery == 0)
	rows := vector.Sequence(in.Len)
	for i := 0; i < len(f.terms) && len(rows) > 0; i++ {
		t := f.terms[i]
		var began time.Time
		if measured {
			began = time.Now()
		}
		picked, err := t.pick(in, rows, load)
		if err != nil {
			return nil, err
		}
		if measured {
			t.spent += time.Since(began)
			t.tried, t.passed = t.tried+len(rows), t.passed+len(picked)
		}
		rows = picked
	}
	if measured {
		f.reorder()
	}
	return rows, nil
}

func (t *term) pick(in *vector.Batch, rows []int32, load func(int, []int32) error) ([]int32, error) {
	for i := 0; load != nil && i < len(t.columns); i++ {
		if err := load(t.columns[i], rows); err != nil {
			return nil, err
		}
	}
	return t.selector.pick(in, rows)
}

func (f *Filter) reorder() {
	const enoughRows = 16 << 10
	f.terms = slices.DeleteFunc(f.terms, func(t *term) bool {
		return t.optional && t.tried >= enoughRows && t.passed > t.tried/8*7
	})
	slices.SortStableFunc(f.terms, func(a, b *term) int { return cmp.Compare(a.costOfRejection(), b.costOfRejection()) })
}

// costOfRejection is the time spent for each row rejected. A term not yet tried
// comes out lowest, so it gets its turn.
func (t *term) costOfRejection() float64 {
	return float64(t.spent) / (float64(t.tried-t.passed) + 0.01)
}
