package regexserde

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/function"
	"hs2d/function/printing"
	"hs2d/storage/format"
)

// NewEncoder implements format.SerDe. It gives the text of each column to the format
// of output.format.string, and refuses a row that input.regex would not give back.
func (s SerDe) NewEncoder(schema format.Schema) (format.Encoder, error) {
	spelling, ok := schema.Properties["output.format.string"]
	if !ok {
		return nil, errors.New("RegexSerDe writes only with the SerDe property output.format.string")
	}
	e := &encoder{
		schema: schema, format: vector.OfStrings(types.String, spelling), records: vector.New(types.Binary, 0),
		texts: vector.NewBatch(slices.Repeat(function.Takes(types.String), len(schema.Columns))),
	}
	args := slices.Repeat([]function.Arg{{Type: types.String}}, 1+len(schema.Columns))
	args[0].Constant = e.format
	printf, err := printing.BindPrintf(function.Call{Args: args, Context: &function.Context{Zone: time.UTC}})
	if err != nil {
		return nil, fmt.Errorf("output.format.string: %w", err)
	}
	if e.printf = printf.NewKernel(); schema.Properties[format.Directory] != "true" {
		e.checker, err = s.NewDecoder(schema, format.ReadOptions{})
	}
	return e, err
}

type encoder struct {
	schema          format.Schema
	printf          function.Kernel
	format, records *vector.Vector
	texts           *vector.Batch
	checker         format.Decoder // nil if rows need not read back
}

func (e *encoder) Encode(batch *vector.Batch) (*vector.Vector, error) {
	e.texts.Reset(batch.Len)
	for c, text := range e.texts.Columns {
		text.AddNulls(batch.Columns[c].Nulls)
		for i := range batch.Len {
			text.SetAppended(i, value.Append(text.Bytes, batch.Columns[c], i))
		}
	}
	e.records.Reset(batch.Len)
	err := e.printf(append([]*vector.Vector{e.format.Repeat(0, batch.Len)}, e.texts.Columns...), e.records)
	if err == nil && e.checker != nil {
		err = e.check(batch)
	}
	return e.records, err
}

func (e *encoder) check(batch *vector.Batch) error {
	if err := e.checker.Reset(e.records); err != nil {
		return err
	}
	for c, written := range batch.Columns {
		read, err := e.checker.Column(c, nil)
		if err != nil {
			return err
		}
		for i := range batch.Len {
			if vector.Compare(read, i, written, i) != 0 {
				return fmt.Errorf("input.regex would not read column %s back from %.80q, which output.format.string made of a row",
					e.schema.Columns[c].Name, e.records.BytesAt(i))
			}
		}
	}
	return nil
}
