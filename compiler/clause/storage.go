package clause

import (
	"cmp"

	"hs2d/compiler/ast"
	"hs2d/conf"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/plan"
	"hs2d/storage"
)

// Storage returns what ROW FORMAT and STORED AS describe, with the session's default
// format for what they leave out. It has no columns, location or buckets.
func Storage(env *plan.Env, format ast.Format) (catalog.Storage, error) {
	name := format.StoredAs
	if format.InputFormat != "" {
		name = formatOf(format.InputFormat)
	}
	name = cmp.Or(name, conf.DefaultFileFormat.Get(env.Settings))
	classes, ok := storage.StoredAs(name)
	if !ok {
		return catalog.Storage{}, sqlerr.Semantic.New("Unrecognized file format in STORED AS clause: '%s'", name)
	}
	if rcfile, _ := storage.StoredAs("rcfile"); classes == rcfile {
		classes.SerDe = conf.DefaultRCFileSerDe.Get(env.Settings)
	}
	s := catalog.Storage{
		InputFormat:     cmp.Or(format.InputFormat, classes.InputFormat),
		OutputFormat:    cmp.Or(format.OutputFormat, classes.OutputFormat),
		SerDe:           cmp.Or(format.SerDe, classes.SerDe),
		SerDeProperties: map[string]string{"serialization.format": "1"},
		Buckets:         -1,
	}
	SetProperties(s.SerDeProperties, format.SerDeProperties)
	if line, ok := s.SerDeProperties["line.delim"]; ok && format.Delimited && line != "\n" && line != "10" {
		return s, sqlerr.Semantic.New(`LINES TERMINATED BY only supports newline '\n'`)
	}
	return s, nil
}

// formatOf returns the format whose SerDe goes with an input format. That is the SerDe
// of text, unless the files can have only one.
func formatOf(inputFormat string) string {
	for _, name := range []string{"orc", "parquet", "avro"} {
		if classes, _ := storage.StoredAs(name); classes.InputFormat == inputFormat {
			return name
		}
	}
	return "textfile"
}

// SetProperties adds the properties to a map, in which the last of equal keys wins.
func SetProperties(into map[string]string, properties []ast.Property) {
	for _, property := range properties {
		into[property.Key] = property.Value
	}
}
