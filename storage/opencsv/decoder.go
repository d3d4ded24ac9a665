package opencsv

import (
	"bytes"
	"fmt"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/storage/format"
)

// NewDecoder implements format.SerDe.
func (SerDe) NewDecoder(schema format.Schema, options format.ReadOptions) (format.Decoder, error) {
	d, err := newDialect(schema)
	if err != nil {
		return nil, err
	}
	for _, column := range schema.Columns {
		if column.Type.Kind != types.KindString {
			return nil, fmt.Errorf("OpenCSVSerde reads only strings, but column %s is %s", column.Name, column.Type)
		}
	}
	return &decoder{dialect: d, options: options, columns: vector.NewBatch(schema.Types()).Columns}, nil
}

// decoder splits every record of a window at once, for a record that is cut short must
// be noticed even if none of its columns is wanted.
type decoder struct {
	*dialect
	options format.ReadOptions
	columns []*vector.Vector
	fields  []byte // what the columns' spans refer to
	misfits format.Misfits
}

func (d *decoder) Reset(records *vector.Vector) error {
	d.fields = d.fields[:0]
	for _, column := range d.columns {
		column.Reset(records.Len)
	}
	for i := range records.Len {
		if err := d.split(records.BytesAt(i), i); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) split(record []byte, i int) error {
	count := 0
	for at, how := 0, atSeparator; how == atSeparator && len(record) > 0; {
		start := len(d.fields)
		d.fields, at, how = d.appendField(d.fields, record, at, false)
		switch {
		case how == inQuotedField && bytes.ContainsAny(d.fields[start:], "\r\n"):
			return fmt.Errorf("a quote is never closed in the record that begins %.80q", record)
		case count == len(d.columns):
		case how > atEnd:
			d.misfits.Add(record)
			d.misfits.Report(d.options, count)
		default:
			d.columns[count].Spans[i] = vector.SpanOf(start, len(d.fields))
			count++
		}
	}
	for _, missing := range d.columns[count:] {
		missing.SetNull(i)
	}
	return nil
}

func (d *decoder) Column(column int, _ []int32) (*vector.Vector, error) {
	d.columns[column].Borrow(d.fields)
	return d.columns[column], nil
}
