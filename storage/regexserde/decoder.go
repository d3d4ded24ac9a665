package regexserde

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"hs2d/data/javaregex"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/storage/format"
)

// SerDe is RegexSerDe.
type SerDe struct{}

// NewDecoder implements format.SerDe.
func (SerDe) NewDecoder(schema format.Schema, options format.ReadOptions) (format.Decoder, error) {
	pattern, ok := schema.Properties["input.regex"]
	if !ok {
		return nil, errors.New("RegexSerDe needs the SerDe property input.regex")
	}
	flags := "(?s)"
	if strings.EqualFold(schema.Properties["input.regex.case.insensitive"], "true") {
		flags = "(?si)"
	}
	matcher, err := javaregex.CompileWhole(flags + pattern)
	if err != nil {
		return nil, fmt.Errorf("input.regex: %w", err)
	}
	for _, column := range schema.Columns {
		if column.Type.IsComplex() {
			return nil, fmt.Errorf("RegexSerDe cannot read column %s, which is %s", column.Name, column.Type)
		}
	}
	return &decoder{matcher: matcher, options: options, columns: vector.NewBatch(schema.Types()).Columns}, nil
}

type outcome uint8

const (
	untried outcome = iota
	matched
	unmatched
)

// absent is the span of a group that took no part.
var absent = vector.Span{Start: ^uint32(0)}

type decoder struct {
	matcher  *javaregex.Matcher
	options  format.ReadOptions
	columns  []*vector.Vector
	records  *vector.Vector
	outcomes []outcome
	groups   []vector.Span // for each record, those of each column
	misfits  format.Misfits
}

func (d *decoder) Reset(records *vector.Vector) error {
	if d.matcher.Groups() != len(d.columns) {
		return fmt.Errorf("input.regex has %d groups, but the table has %d columns", d.matcher.Groups(), len(d.columns))
	}
	d.records, d.outcomes = records, vector.Extended(d.outcomes[:0], records.Len)
	d.groups = vector.Sized(d.groups, records.Len*len(d.columns))
	return nil
}

func (d *decoder) match(row int) error {
	d.outcomes[row] = unmatched
	if d.matcher.Reset(d.records.BytesAt(row)); !d.matcher.Find() {
		return d.matcher.Err()
	}
	d.outcomes[row] = matched
	offset, groups := int(d.records.Spans[row].Start), d.groups[row*len(d.columns):]
	for column := range d.columns {
		groups[column] = absent
		if start, end := d.matcher.Bounds(column + 1); start >= 0 {
			groups[column] = vector.SpanOf(offset+start, offset+end)
		}
	}
	return nil
}

func (d *decoder) Column(column int, rows []int32) (*vector.Vector, error) {
	out := d.columns[column]
	out.Reset(d.records.Len)
	set := setterOf(out.Type)
	if set == nil {
		out.Borrow(d.records.Bytes)
	}
	for _, row := range format.AllRows(rows, out.Len) {
		i := int(row)
		if d.outcomes[i] == untried {
			if err := d.match(i); err != nil {
				return nil, err
			}
		}
		switch group := d.groups[i*len(d.columns)+column]; {
		case d.outcomes[i] == unmatched:
			out.SetNull(i)
			d.misfits.Add(d.records.BytesAt(i))
		case group == absent:
			out.SetNull(i)
		case set == nil:
			out.Spans[i] = group
		default:
			text := d.records.Bytes[group.Start:group.End()]
			if set(out, i, text); out.IsNull(i) {
				d.misfits.Add(text)
			}
		}
	}
	d.misfits.Report(d.options, column)
	return out, nil
}

// setterOf reads a group as Java's own classes do, and is nil for a type that takes it as it is.
func setterOf(t *types.Type) func(v *vector.Vector, i int, text []byte) {
	usual := value.Setter(t)
	switch {
	case t.Kind == types.KindString || t.Kind == types.KindBinary:
		return nil
	case t.Kind == types.KindBoolean:
		return func(v *vector.Vector, i int, text []byte) { v.Bools[i], _ = value.ParseBool(text) }
	case t.IsInteger():
		return func(v *vector.Vector, i int, text []byte) {
			if usual(v, i, text); bytes.IndexByte(text, '.') >= 0 {
				v.SetNull(i)
			}
		}
	}
	return usual
}
