package vector

import "sync/atomic"

// A selection is an ascending []int32 of row numbers. One that is as long as its
// vector therefore selects every row.

var sequence atomic.Pointer[[]int32]

// Sequence returns the read-only selection 0, 1, ... n-1.
func Sequence(n int) []int32 {
	if shared := sequence.Load(); shared != nil && len(*shared) >= n {
		return (*shared)[:n:n]
	}
	const largestShared = 1 << 16
	rows := make([]int32, max(n, largestShared))
	for i := range rows {
		rows[i] = int32(i)
	}
	if n <= largestShared {
		sequence.Store(&rows)
	}
	return rows[:n:n]
}

// Bit is 1 for true and 0 for false. Adding it to a count keeps a row without a branch.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// SelectWhere writes to out, which may be rows itself, the rows whose flag is want.
func SelectWhere(out, rows []int32, flags []bool, want bool) []int32 {
	out = Sized(out, len(rows))
	n := 0
	for _, row := range rows {
		out[n] = row
		n += Bit(flags[row] == want)
	}
	return out[:n]
}

// SelectOthers writes to out, which may be rows itself, the rows that are not in
// subset, a selection from rows.
func SelectOthers(out, rows, subset []int32) []int32 {
	out = Sized(out, len(rows))
	n, next := 0, 0
	for _, row := range rows {
		taken := Bit(next < len(subset) && subset[next] == row)
		out[n] = row
		n += 1 - taken
		next += taken
	}
	return out[:n]
}

// Translate replaces each position in rows with the row at that position.
func Translate(positions, rows []int32) { gather(positions, rows, positions) }
