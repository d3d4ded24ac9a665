package storage

import (
	"fmt"
	"slices"
	"strings"

	"hs2d/data/catalog"
	"hs2d/data/types"
	"hs2d/storage/avro"
	"hs2d/storage/format"
)

// Columns returns the columns that a table's SerDe reads. Most SerDes read those
// that were declared.
func Columns(table *catalog.Table) ([]catalog.Column, error) {
	if table.Storage.SerDe == avroSerDe {
		_, schema := describe(table, nil)
		return avro.Columns(schema)
	}
	columns := slices.Clone(table.Storage.Columns)
	for i := range columns {
		switch serde := table.Storage.SerDe; {
		case strings.HasSuffix(serde, ".OpenCSVSerde"):
			columns[i].Type = types.String
		case serde != parquetSerDe: // the only one of Hive's that keeps the case of fields
			columns[i].Type = columns[i].Type.WithLowerCaseNames()
		}
	}
	return columns, nil
}

// SchemaURL returns the file that Columns needs in the table's catalog.FetchedSchema, or "".
func SchemaURL(table *catalog.Table) string {
	if table.Storage.SerDe != avroSerDe {
		return ""
	}
	_, schema := describe(table, nil)
	return avro.SchemaURL(schema)
}

// HasOwnSchema reports whether Columns ignores the declared columns altogether.
func HasOwnSchema(table *catalog.Table) bool {
	_, schema := describe(table, nil)
	return table.Storage.SerDe == avroSerDe && avro.OwnSchema(schema) != ""
}

// CheckSerDe refuses a class that no format takes.
func CheckSerDe(class string) error {
	_, known := recordSerDes[class]
	if !known && !slices.ContainsFunc(containers, func(c *container) bool { return c.formats[class] != nil || c.classes.SerDe == class }) {
		return fmt.Errorf("the SerDe %s is not supported", class)
	}
	return nil
}

// CheckDefinition refuses a table whose files could never be read.
func CheckDefinition(table *catalog.Table) error {
	if _, err := containerOf(&table.Storage); err != nil {
		return err
	}
	if err := CheckSerDe(table.Storage.SerDe); err != nil {
		return err
	}
	if serde, ok := recordSerDes[table.Storage.SerDe]; ok {
		_, schema := describe(table, nil)
		_, err := serde.NewDecoder(schema, format.ReadOptions{BatchSize: 1})
		return err
	}
	return nil
}
