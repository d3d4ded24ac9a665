package shell

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// printer shows what one statement gives.
type printer struct {
	shell   *Shell
	out     *bufio.Writer // keeps its first error
	started time.Time
	rows    int
	hasRows bool
	table   *table // on a terminal
	drawn   bool   // whether a progress line is on the screen
}

func (p *printer) log(line string) {
	if !p.shell.Silent {
		p.clearProgress()
		p.shell.say(line)
	}
}

func (p *printer) progress(fraction float64) {
	const width = 30
	if p.drawn = p.shell.ProgressLine && !p.shell.Silent; p.drawn {
		bar := strings.Repeat("=", int(width*min(max(fraction, 0), 1)))
		_, _ = fmt.Fprintf(p.shell.Stderr, "\r[%-*s] %3.0f%%  %.1fs", width, bar, 100*fraction, time.Since(p.started).Seconds())
	}
}

func (p *printer) clearProgress() {
	if p.drawn {
		_, _ = fmt.Fprint(p.shell.Stderr, "\r\x1b[K")
		p.drawn = false
	}
}

func (p *printer) columns(columns []column) {
	p.clearProgress()
	p.hasRows = true
	names := make([][]byte, len(columns))
	for i, c := range columns {
		names[i] = []byte(c.name)
	}
	if p.shell.Tables {
		p.table = &table{out: p.out, columns: columns}
		_ = p.table.add(names)
	} else if p.shell.printHeader {
		_ = p.writeTabs(names)
	}
}

func (p *printer) row(cells [][]byte) error {
	p.rows++
	if p.table != nil {
		return p.table.add(cells)
	}
	return p.writeTabs(cells)
}

var null = []byte("NULL")

func (p *printer) writeTabs(cells [][]byte) error {
	for i, cell := range cells {
		if i > 0 {
			_ = p.out.WriteByte('\t')
		}
		if cell == nil {
			cell = null
		}
		_, _ = p.out.Write(cell)
	}
	return p.out.WriteByte('\n')
}

// finish writes what is still held back.
func (p *printer) finish() error {
	p.clearProgress()
	if p.table != nil {
		p.table.finish()
	}
	return p.out.Flush()
}

func (p *printer) summary() string {
	text := fmt.Sprintf("Time taken: %.3f seconds", time.Since(p.started).Seconds())
	if p.hasRows {
		text += fmt.Sprintf(", Fetched: %d row(s)", p.rows)
	}
	return text
}

// measuredRows is how many rows settle the widths of a table. A longer cell after them juts out.
const measuredRows = 1000

// table draws rows in a frame. The first row is the header.
type table struct {
	out     *bufio.Writer
	columns []column
	held    [][]string
	widths  []int // nil while rows are held
}

func (t *table) add(cells [][]byte) error {
	row := make([]string, len(cells))
	for i, cell := range cells {
		if cell == nil {
			cell = null
		}
		row[i] = printable(string(cell))
	}
	if t.widths != nil {
		return t.writeRow(row)
	}
	if t.held = append(t.held, row); len(t.held) > measuredRows {
		t.writeHeld()
	}
	return nil
}

func (t *table) finish() {
	empty := len(t.held) == 1
	if t.widths == nil {
		t.writeHeld()
	}
	if !empty {
		t.writeRule()
	}
}

func (t *table) writeHeld() {
	t.widths = make([]int, len(t.columns))
	for _, row := range t.held {
		for i, cell := range row {
			t.widths[i] = max(t.widths[i], runewidth.StringWidth(cell))
		}
	}
	t.writeRule()
	for i, row := range t.held {
		if _ = t.writeRow(row); i == 0 {
			t.writeRule()
		}
	}
	t.held = nil
}

func (t *table) writeRule() {
	for _, width := range t.widths {
		_, _ = t.out.WriteString("+" + strings.Repeat("-", width+2))
	}
	_, _ = t.out.WriteString("+\n")
}

func (t *table) writeRow(row []string) error {
	for i, cell := range row {
		fill := runewidth.FillRight
		if t.columns[i].numeric {
			fill = runewidth.FillLeft
		}
		_, _ = t.out.WriteString("| " + fill(cell, t.widths[i]) + " ")
	}
	_, err := t.out.WriteString("|\n")
	return err
}

// printable spells out control characters, which would break the frame or command the terminal.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// firstCell keeps the first cell of a statement that the shell runs for itself.
type firstCell struct{ text string }

func (*firstCell) log(string)       {}
func (*firstCell) progress(float64) {}
func (*firstCell) columns([]column) {}

func (f *firstCell) row(cells [][]byte) error {
	f.text = string(cells[0])
	return nil
}
