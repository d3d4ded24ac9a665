package parquet

import (
	"errors"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	spec "github.com/parquet-go/parquet-go/format"

	"hs2d/data/types"
	"hs2d/data/vector"
)

// place is where a field is in a schema.
type place struct {
	path                   []string
	repetition, definition int32
}

func (p place) enter(name string, repetition spec.FieldRepetitionType) place {
	p.path = append(slices.Clip(p.path), name)
	p.definition += int32(vector.Bit(repetition != spec.Required))
	p.repetition += int32(vector.Bit(repetition == spec.Repeated))
	return p
}

// schemaBuilder lists a file's schema depth first, and makes the writers of its fields.
type schemaBuilder struct {
	elements   []spec.SchemaElement
	leaves     []*leafWriter
	pages      *pageWriter
	dictionary bool
}

func (b *schemaBuilder) group(name string, repetition thrift.Null[spec.FieldRepetitionType], fields int) *spec.SchemaElement {
	b.elements = append(b.elements, spec.SchemaElement{Name: name, RepetitionType: repetition, NumChildren: thrift.New(int32(fields))})
	return &b.elements[len(b.elements)-1]
}

func (b *schemaBuilder) field(parent place, name string, repetition spec.FieldRepetitionType, t *types.Type) (*fieldWriter, error) {
	f := &fieldWriter{place: parent.enter(name, repetition), required: repetition == spec.Required}
	inner, names := f.place, t.Names
	switch t.Kind {
	case types.KindStruct:
		b.group(name, thrift.New(repetition), len(t.Children))
	case types.KindArray:
		annotate(b.group(name, thrift.New(repetition), 1), deprecated.List, &spec.ListType{})
		b.group("list", thrift.New(spec.Repeated), 1)
		inner, names = inner.enter("list", spec.Repeated), []string{"element"}
	case types.KindMap:
		annotate(b.group(name, thrift.New(repetition), 1), deprecated.Map, &spec.MapType{})
		b.group("key_value", thrift.New(spec.Repeated), 2)
		inner, names = inner.enter("key_value", spec.Repeated), []string{"key", "value"}
	default:
		element := spec.SchemaElement{Name: name, RepetitionType: thrift.New(repetition)}
		stored, err := storedTypeOf(t, &element)
		if err != nil {
			return nil, err
		}
		f.leaf = newLeafWriter(f.place, stored, b.pages, b.dictionary)
		b.elements, b.leaves = append(b.elements, element), append(b.leaves, f.leaf)
	}
	for i, child := range t.Children {
		repetition := spec.Optional
		if t.Kind == types.KindMap && i == 0 {
			repetition = spec.Required
		}
		member, err := b.field(inner, names[i], repetition, child)
		if err != nil {
			return nil, err
		}
		f.members = append(f.members, member)
	}
	return f, nil
}

func annotate(e *spec.SchemaElement, converted deprecated.ConvertedType, logical spec.LogicalTypeValue) {
	e.ConvertedType, e.LogicalType.Value = thrift.New(converted), logical
}

// entries are what a field adds to the leaves below it. Each has its levels, and a row of the
// field's vector, or -1 if something above is NULL or empty.
type entries struct {
	rows, repetition, definition []int32
}

func (e *entries) add(row, repetition, definition int32) {
	e.rows, e.repetition, e.definition = append(e.rows, row), append(e.repetition, repetition), append(e.definition, definition)
}

// fieldWriter takes a field's values apart into leaves.
type fieldWriter struct {
	place
	required bool
	leaf     *leafWriter
	members  []*fieldWriter
	inner    entries
}

func (f *fieldWriter) add(v *vector.Vector, outer entries) error {
	if f.required && slices.ContainsFunc(outer.rows, func(row int32) bool { return row >= 0 && v.IsNull(int(row)) }) {
		return errors.New("a map has a NULL key, which Parquet cannot store")
	}
	if f.leaf != nil {
		f.leaf.add(v, outer)
		return nil
	}
	f.inner = entries{f.inner.rows[:0], f.inner.repetition[:0], f.inner.definition[:0]}
	for i, row := range outer.rows {
		repetition := outer.repetition[i]
		switch {
		case row < 0 || v.IsNull(int(row)):
			f.inner.add(-1, repetition, outer.definition[i])
		case v.Type.Kind == types.KindStruct:
			f.inner.add(row, repetition, f.definition)
		case v.Spans[row].Len == 0:
			f.inner.add(-1, repetition, f.definition)
		default:
			for element := v.Spans[row].Start; element < v.Spans[row].End(); element++ {
				f.inner.add(int32(element), repetition, f.definition+1)
				repetition = f.repetition + 1
			}
		}
	}
	for i, member := range f.members {
		if err := member.add(v.Children[i], f.inner); err != nil {
			return err
		}
	}
	return nil
}
