package server

import (
	"hs2d/data/catalog"
	"hs2d/data/types"
	"hs2d/thriftgen/tcli"
)

// typeIDs leaves out the kinds that some client cannot read: void, unions,
// intervals and zoned timestamps go as strings.
var typeIDs = map[types.Kind]tcli.TypeId{
	types.KindBoolean:   tcli.TypeId_BOOLEAN,
	types.KindTinyInt:   tcli.TypeId_TINYINT,
	types.KindSmallInt:  tcli.TypeId_SMALLINT,
	types.KindInt:       tcli.TypeId_INT,
	types.KindBigInt:    tcli.TypeId_BIGINT,
	types.KindFloat:     tcli.TypeId_FLOAT,
	types.KindDouble:    tcli.TypeId_DOUBLE,
	types.KindDecimal:   tcli.TypeId_DECIMAL,
	types.KindVarchar:   tcli.TypeId_VARCHAR,
	types.KindChar:      tcli.TypeId_CHAR,
	types.KindBinary:    tcli.TypeId_BINARY,
	types.KindDate:      tcli.TypeId_DATE,
	types.KindTimestamp: tcli.TypeId_TIMESTAMP,
	types.KindArray:     tcli.TypeId_ARRAY,
	types.KindMap:       tcli.TypeId_MAP,
	types.KindStruct:    tcli.TypeId_STRUCT,
}

func describeColumns(columns []catalog.Column) *tcli.Schema {
	schema := &tcli.Schema{Columns: make([]*tcli.ColumnDescription, len(columns))}
	for i, column := range columns {
		schema.Columns[i] = &tcli.ColumnDescription{
			Name:        column.Name,
			Position:    int32(i + 1),
			Description: &tcli.TypeDescription{Entries: []*tcli.TypeEntry{{Flat: describeType(column.Type)}}},
		}
	}
	return schema
}

func describeType(t *types.Type) *tcli.FlatType {
	id, ok := typeIDs[t.Kind]
	if !ok {
		id = tcli.TypeId_STRING
	}
	flat := &tcli.FlatType{TypeId: id}
	number := func(n int) *tcli.Qualifier { return &tcli.Qualifier{Number: new(int32(n))} }
	switch t.Kind {
	case types.KindDecimal:
		flat.Qualifiers = &tcli.Qualifiers{ByName: map[string]*tcli.Qualifier{"precision": number(t.Precision), "scale": number(t.Scale)}}
	case types.KindChar, types.KindVarchar:
		flat.Qualifiers = &tcli.Qualifiers{ByName: map[string]*tcli.Qualifier{"characterMaximumLength": number(t.Length)}}
	}
	return flat
}
