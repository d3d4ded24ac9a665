package avro

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"hs2d/data/catalog"
	"hs2d/data/types"
	"hs2d/storage/format"
)

// The properties that give a table a schema of its own. Hive reads the value "none" as unset.
const (
	literalProperty = "avro.schema.literal"
	urlProperty     = "avro.schema.url"
	unset           = "none"
)

func property(schema format.Schema, key string) string {
	if text := schema.Properties[key]; text != unset {
		return text
	}
	return ""
}

// SchemaURL returns the file that a table's schema must be read from, or "". Its
// contents are expected in the property catalog.FetchedSchema.
func SchemaURL(schema format.Schema) string {
	if property(schema, literalProperty) != "" {
		return ""
	}
	return property(schema, urlProperty)
}

// OwnSchema returns the text of the table's own schema, or "".
func OwnSchema(schema format.Schema) string {
	return cmp.Or(property(schema, literalProperty), schema.Properties[catalog.FetchedSchema])
}

// tableSchema returns the table's own schema, or else one made from its columns.
func tableSchema(schema format.Schema) (text string, root *node, err error) {
	if text = OwnSchema(schema); text == "" {
		if text, err = generate(schema.Columns); err != nil {
			return "", nil, err
		}
	}
	root, err = parseSchema(text)
	return text, root, err
}

// Columns returns the columns of an Avro table: those of its own schema, or else the
// declared ones in the types that Avro has.
func Columns(schema format.Schema) ([]catalog.Column, error) {
	_, root, err := tableSchema(schema)
	if err != nil {
		return nil, err
	}
	row := root.branches()[0]
	var columns []catalog.Column
	for i, f := range row.fields {
		columns = append(columns, catalog.Column{Name: f.names[0], Type: row.members[i].hive, Comment: f.doc})
	}
	return columns, nil
}

type object = map[string]any

// generate makes the schema that Hive does. Every type is optional. Hive finds a nested
// record in a union by its name, so the numbering of those must be Hive's too.
func generate(columns []catalog.Column) (string, error) {
	var g generator
	row := g.record(columns)
	row["name"] = "row"
	text, err := json.Marshal(row)
	return string(text), cmp.Or(g.err, err)
}

type generator struct {
	records int
	err     error
}

var validName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

func (g *generator) record(columns []catalog.Column) object {
	fields := []object{}
	for _, column := range columns {
		if !validName.MatchString(column.Name) {
			g.err = fmt.Errorf("an Avro field cannot be named %q; use letters, digits and underscores", column.Name)
		}
		f := object{"name": column.Name, "type": g.optional(column.Type), "default": nil}
		if column.Comment != "" {
			f["doc"] = column.Comment
		}
		fields = append(fields, f)
	}
	g.records++
	return object{"type": "record", "name": fmt.Sprint("record_", g.records-1), "fields": fields}
}

func (g *generator) optional(t *types.Type) any {
	alternatives := []*types.Type{t}
	switch t.Kind {
	case types.KindVoid:
		return "null"
	case types.KindUnion:
		alternatives = t.Children
	}
	branches, seen := []any{"null"}, []any{}
	for _, alternative := range alternatives {
		branch := g.required(alternative)
		identity := branch
		if o, ok := branch.(object); ok {
			identity = cmp.Or(o["name"], o["type"])
		}
		if slices.Contains(seen, identity) {
			g.err = fmt.Errorf("an Avro union cannot hold two %s types, as %s would", identity, t)
		}
		branches, seen = append(branches, branch), append(seen, identity)
	}
	return branches
}

var simpleNames = map[types.Kind]string{
	types.KindBoolean: "boolean", types.KindTinyInt: "int", types.KindSmallInt: "int", types.KindInt: "int",
	types.KindBigInt: "long", types.KindFloat: "float", types.KindDouble: "double",
	types.KindString: "string", types.KindBinary: "bytes",
}

func (g *generator) required(t *types.Type) any {
	switch t.Kind {
	case types.KindDecimal:
		return object{"type": "bytes", "logicalType": "decimal", "precision": t.Precision, "scale": t.Scale}
	case types.KindChar, types.KindVarchar:
		return object{"type": "string", "logicalType": t.Kind.String(), "maxLength": t.Length}
	case types.KindDate:
		return object{"type": "int", "logicalType": "date"}
	case types.KindTimestamp:
		return object{"type": "long", "logicalType": "timestamp-millis"}
	case types.KindArray:
		return object{"type": "array", "items": g.optional(t.Children[0])}
	case types.KindMap:
		if t.Children[0].Kind != types.KindString {
			g.err = fmt.Errorf("the key of an Avro map must be a string, not %s", t.Children[0])
		}
		return object{"type": "map", "values": g.optional(t.Children[1])}
	case types.KindStruct:
		fields := make([]catalog.Column, len(t.Names))
		for i, name := range t.Names {
			fields[i] = catalog.Column{Name: name, Type: t.Children[i]}
		}
		return g.record(fields)
	}
	name, ok := simpleNames[t.Kind]
	if !ok {
		g.err = fmt.Errorf("an Avro file cannot hold %s", t)
	}
	return name
}
