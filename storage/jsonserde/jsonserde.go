// Package jsonserde is JsonSerDe: each record is a JSON object whose keys name columns,
// in any case. A blank record is a row of NULLs, and any other that is no object an error.
//
// Every record of a window is parsed when the window starts, and the columns that a scan
// may want are filled then, while the record's bytes are still in the processor's cache.
package jsonserde

import (
	"bytes"
	"fmt"

	"hs2d/data/catalog"
	"hs2d/data/jsontext"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/storage/format"
	"hs2d/storage/lazysimple"
)

// SerDe is JsonSerDe.
type SerDe struct{}

// NewDecoder implements format.SerDe.
func (SerDe) NewDecoder(schema format.Schema, options format.ReadOptions) (format.Decoder, error) {
	formats, err := lazysimple.NewTimestampFormats(schema)
	if err != nil {
		return nil, err
	}
	d := &decoder{
		options: options, fields: jsontext.NewFields(catalog.ColumnNames(schema.Columns)),
		members: make([]jsontext.Value, len(schema.Columns)), columns: make([]column, len(schema.Columns)),
	}
	d.reader.Misfit = func(text []byte) { d.current.misfits.Add(text) }
	d.reader.ParseText = func(t *types.Type) func(*vector.Vector, int, []byte) {
		if t.Kind == types.KindTimestamp {
			return withISOForm(formats.Setter())
		}
		return value.Setter(t)
	}
	for _, c := range options.Columns {
		t := schema.Columns[c].Type
		d.columns[c] = column{set: d.reader.Setter(t), values: vector.New(t, 0)}
	}
	return d, nil
}

// withISOForm makes a setter of timestamps also take 2020-01-02T03:04:05, with or without a Z.
func withISOForm(set func(*vector.Vector, int, []byte)) func(*vector.Vector, int, []byte) {
	const dateLength = len("yyyy-MM-dd")
	var usual []byte
	return func(v *vector.Vector, i int, text []byte) {
		if set(v, i, text); v.IsNull(i) && len(text) > dateLength && text[dateLength] == 'T' {
			usual = append(usual[:0], bytes.TrimSuffix(text, []byte("Z"))...)
			usual[dateLength], v.Nulls[i] = ' ', false
			set(v, i, usual)
		}
	}
}

type column struct {
	set     jsontext.Setter
	values  *vector.Vector
	misfits format.Misfits
}

type decoder struct {
	options format.ReadOptions
	reader  jsontext.Reader
	fields  *jsontext.Fields
	members []jsontext.Value
	columns []column
	current *column
}

func (d *decoder) Reset(records *vector.Vector) error {
	for _, c := range d.options.Columns {
		d.columns[c].values.Reset(records.Len)
	}
	for i := range records.Len {
		record := records.BytesAt(i)
		if len(value.TrimBlanks(record)) == 0 {
			record = []byte("{}")
		}
		if rest, ok := d.reader.Parse(record); !ok || len(rest) > 0 || d.reader.Kind(jsontext.Root) != jsontext.Object {
			return fmt.Errorf("JsonSerDe needs one whole JSON object on each line, but found %.80q", record)
		}
		d.fields.Find(&d.reader.Document, jsontext.Root, d.members)
		for _, c := range d.options.Columns {
			d.current = &d.columns[c]
			d.current.set(d.current.values, i, d.members[c])
		}
	}
	return nil
}

func (d *decoder) Column(column int, _ []int32) (*vector.Vector, error) {
	d.columns[column].misfits.Report(d.options, column)
	return d.columns[column].values, nil
}

// NewEncoder implements format.SerDe.
func (SerDe) NewEncoder(schema format.Schema) (format.Encoder, error) {
	names := catalog.ColumnNames(schema.Columns)
	return &format.RowEncoder{Append: func(dst []byte, batch *vector.Batch, i int) ([]byte, error) {
		return jsontext.AppendObject(dst, names, batch.Columns, i), nil
	}}, nil
}
