package opencsv

import (
	"testing"

	"hs2d/storage/format/formattest"
	"hs2d/storage/text"
)

func TestRoundTrip(t *testing.T) {
	f := text.Format{SerDe: SerDe{}}
	for seed, properties := range [][]string{
		nil,
		{"separatorChar", "\t", "quoteChar", "|"},
		{"separatorChar", "数", "quoteChar", "é", "escapeChar", ":"},
		{"escapeChar", `\`, "skip.header.line.count", "1"},
	} {
		schema := formattest.Schema(t, "a:string,b:string,c:string", properties...)
		rows := formattest.NewGenerator(uint64(seed)).Batch(schema.Types(), 2000)
		for _, column := range rows.Columns {
			column.Nulls = nil // which read back as empty strings
		}
		formattest.Damage(f, schema, formattest.RoundTrip(t, f, schema, rows), 20)
	}
}
