package result

import (
	"encoding/binary"
	"iter"
	"math"
	"strconv"

	"hs2d/data/types"
	"hs2d/data/value"
)

// Layout is the form of a column's cells.
type Layout uint8

// The layouts. A Text or Binary cell is a four-byte length and that many bytes.
const (
	Bool Layout = iota
	Int8
	Int16
	Int32
	Int64
	Double
	Text
	Binary
)

var widths = [...]int{Bool: 1, Int8: 1, Int16: 2, Int32: 4, Int64: 8, Double: 8, Text: 0, Binary: 0}

func layoutOf(t *types.Type) Layout {
	switch t.Kind {
	case types.KindBoolean:
		return Bool
	case types.KindTinyInt:
		return Int8
	case types.KindSmallInt:
		return Int16
	case types.KindInt:
		return Int32
	case types.KindBigInt:
		return Int64
	case types.KindFloat, types.KindDouble:
		return Double
	case types.KindBinary:
		return Binary
	}
	return Text
}

// span returns the bytes that the first n cells take.
func (l Layout) span(cells []byte, n int) int {
	if width := widths[l]; width > 0 {
		return n * width
	}
	end := 0
	for range n {
		end += 4 + int(binary.BigEndian.Uint32(cells[end:]))
	}
	return end
}

// Rows is the answer to one fetch.
type Rows struct {
	Offset  int64 // of the first row in the result
	Count   int
	Columns []Column
	More    bool // false once the result is known to have ended
}

// Column holds a cell for every row, with a placeholder for each NULL.
type Column struct {
	Layout Layout
	Cells  []byte
	// Nulls has a bit for each row, lowest first. It ends at the last NULL.
	Nulls []byte
}

func (c *Column) isNull(row int) bool { return row/8 < len(c.Nulls) && c.Nulls[row/8]>>(row%8)&1 != 0 }

func (c *Column) setNull(row int) {
	for len(c.Nulls) <= row/8 {
		c.Nulls = append(c.Nulls, 0)
	}
	c.Nulls[row/8] |= 1 << (row % 8)
}

// Lines returns rows of one text column.
func Lines(lines []string) *Rows {
	var cells []byte
	for _, line := range lines {
		cells = append(binary.BigEndian.AppendUint32(cells, uint32(len(line))), line...)
	}
	return &Rows{Count: len(lines), Columns: []Column{{Layout: Text, Cells: cells}}, More: len(lines) > 0}
}

// Text yields each row's cells as Hive prints them, with nil for NULL. A row is
// valid until the next one.
func (r *Rows) Text() iter.Seq[[][]byte] {
	return func(yield func([][]byte) bool) {
		row := make([][]byte, len(r.Columns))
		positions := make([]int, len(r.Columns))
		var scratch []byte
		for i := range r.Count {
			scratch = scratch[:0]
			for j := range r.Columns {
				column := &r.Columns[j]
				cell := column.Cells[positions[j]:]
				cell = cell[:column.Layout.span(cell, 1)]
				positions[j] += len(cell)
				switch {
				case column.isNull(i):
					row[j] = nil
				case column.Layout >= Text:
					row[j] = cell[4:]
				default:
					start := len(scratch)
					scratch = appendFixed(scratch, column.Layout, cell)
					row[j] = scratch[start:]
				}
			}
			if !yield(row) {
				return
			}
		}
	}
}

func appendFixed(text []byte, layout Layout, cell []byte) []byte {
	n := int64(int8(cell[0]))
	for _, b := range cell[1:] {
		n = n<<8 | int64(b)
	}
	switch layout {
	case Bool:
		return strconv.AppendBool(text, n != 0)
	case Double:
		return value.AppendDouble(text, math.Float64frombits(uint64(n)))
	}
	return strconv.AppendInt(text, n, 10)
}
