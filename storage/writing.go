package storage

import (
	"maps"

	"hs2d/conf"
	"hs2d/storage/format"
)

// ForWriting returns a schema whose properties also hold the session's settings on
// compression. Where the table has the same property, the table's value stays.
func ForWriting(schema format.Schema, settings *conf.Settings) format.Schema {
	properties := map[string]string{}
	for _, key := range conf.WriterSettings {
		properties[key.Name], _ = settings.Get(key.Name)
	}
	maps.Copy(properties, schema.Properties)
	return format.Schema{Columns: schema.Columns, Properties: properties}
}
