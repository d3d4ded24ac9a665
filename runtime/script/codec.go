package script

import (
	"bytes"
	"strings"

	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/plan"
	"hs2d/runtime/task"
	"hs2d/storage/format"
)

var (
	escape   = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)
	unescape = strings.NewReplacer(`\\`, `\`, `\t`, "\t", `\n`, "\n", `\r`, "\r")
)

// codec turns rows into a script's input, and its output into rows.
type codec struct {
	script  *plan.Script
	encoder format.Encoder
	decoder format.Decoder
	lines   vector.Vector
	rows    vector.Batch
}

func newCodec(script *plan.Script) (_ *codec, err error) {
	c := &codec{script: script, lines: vector.Vector{Type: types.Binary}}
	if c.encoder, err = script.To.SerDe.NewEncoder(script.To.Schema); err != nil {
		return nil, err
	}
	c.decoder, err = script.From.SerDe.NewDecoder(script.From.Schema, format.ReadOptions{})
	return c, err
}

// encode returns a line for each row, in a buffer of the caller's own.
func (c *codec) encode(args *vector.Batch) ([]byte, error) {
	rows := &vector.Batch{Columns: make([]*vector.Vector, len(args.Columns)), Len: args.Len}
	for i, v := range args.Columns {
		if !v.Type.IsText() && c.script.To.Schema.Columns[i].Type.IsText() {
			v = asText(v)
		}
		rows.Columns[i] = c.replaced(v, escape)
	}
	records, err := c.encoder.Encode(rows)
	if err != nil {
		return nil, err
	}
	text := make([]byte, 0, len(records.Bytes)+records.Len)
	for i := range records.Len {
		text = append(append(text, records.BytesAt(i)...), '\n')
	}
	return text, nil
}

func asText(v *vector.Vector) *vector.Vector {
	text := vector.New(types.String, v.Len)
	text.AddNulls(v.Nulls)
	for i := range v.Len {
		text.SetAppended(i, value.Append(text.Bytes, v, i))
	}
	return text
}

// replaced applies or undoes the escapes, if the script has them.
func (c *codec) replaced(v *vector.Vector, replacer *strings.Replacer) *vector.Vector {
	if !c.script.Escaped || !v.Type.IsText() {
		return v
	}
	out := vector.New(v.Type, v.Len)
	out.AddNulls(v.Nulls)
	for i := range v.Len {
		out.SetString(i, replacer.Replace(v.StringAt(i)))
	}
	return out
}

// decode passes on the wanted columns of text, which ends with a line feed.
func (c *codec) decode(text []byte, wanted []int, batchSize int, next task.Consumer) error {
	returns := bytes.IndexByte(text, '\r') >= 0
	for at := 0; at < len(text); {
		c.lines.Reset(0)
		c.lines.Borrow(text)
		for at < len(text) && len(c.lines.Spans) < batchSize {
			var end int
			if returns {
				end = at + bytes.IndexAny(text[at:], "\r\n")
			} else {
				end = at + bytes.IndexByte(text[at:], '\n')
			}
			c.lines.Spans = append(c.lines.Spans, vector.SpanOf(at, end))
			if at = end + 1; text[end] == '\r' && text[at] == '\n' {
				at++
			}
		}
		c.lines.Len = len(c.lines.Spans)
		if err := c.decodeLines(wanted); err != nil {
			return err
		}
		if err := next(&c.rows); err != nil {
			return err
		}
	}
	return nil
}

func (c *codec) decodeLines(wanted []int) error {
	if err := c.decoder.Reset(&c.lines); err != nil {
		return err
	}
	c.rows.Len, c.rows.Columns = c.lines.Len, c.rows.Columns[:0]
	for _, column := range wanted {
		v, err := c.decoder.Column(column, nil)
		if err != nil {
			return err
		}
		c.rows.Columns = append(c.rows.Columns, c.replaced(v, unescape))
	}
	return nil
}
