package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// compareRows checks that got has the rows of want. Ties may come in any order, so order is not checked.
func compareRows(got, want []row) error {
	if len(got) != len(want) {
		return fmt.Errorf("wrong answer: %d rows, not %d", len(got), len(want))
	}
	unmatched := slices.Clone(want)
	for _, r := range got {
		at := slices.IndexFunc(unmatched, func(other row) bool { return slices.EqualFunc(r, other, sameCell) })
		if at < 0 {
			return fmt.Errorf("wrong answer: no row should be %s", r)
		}
		unmatched[at] = unmatched[0]
		unmatched = unmatched[1:]
	}
	return nil
}

// sameCell allows for Hive rounding a decimal quotient where DuckDB keeps a double.
func sameCell(a, b *string) bool {
	if a == nil || b == nil || *a == *b {
		return (a == nil) == (b == nil)
	}
	x, errX := strconv.ParseFloat(*a, 64)
	y, errY := strconv.ParseFloat(*b, 64)
	return errX == nil && errY == nil && math.Abs(x-y) <= max(1e-6, 1e-9*math.Abs(y))
}

func (r row) String() string {
	cells := slices.Repeat([]string{"NULL"}, len(r))
	for i, cell := range r {
		if cell != nil {
			cells[i] = *cell
		}
	}
	return strings.Join(cells, ", ")
}
