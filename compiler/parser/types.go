package parser

import (
	"math"
	"strings"

	"hs2d/data/types"
)

var plainTypes = map[string]*types.Type{
	"boolean": types.Boolean, "tinyint": types.TinyInt, "smallint": types.SmallInt, "int": types.Int,
	"integer": types.Int, "bigint": types.BigInt, "float": types.Float, "real": types.Float,
	"double": types.Double, "string": types.String, "binary": types.Binary, "date": types.Date,
	"timestamp": types.Timestamp, "timestamplocaltz": types.TimestampLocal,
	"interval_year_month": types.YearMonth, "interval_day_time": types.DayTime,
}

func (p *parser) dataType() *types.Type { return p.nestedType(0) }

func (p *parser) nestedType(depth int) *types.Type {
	pos := p.peek().pos
	if depth > types.MaxDepth {
		p.fail(pos, "the type is nested deeper than %d levels", types.MaxDepth)
	}
	var t *types.Type
	if kind := p.acceptAny("array", "map", "struct", "uniontype"); kind != "" {
		p.expect("<")
		t = p.complexType(kind, func() *types.Type { return p.nestedType(depth + 1) })
		p.expect(">")
	} else {
		t = p.primitiveType()
	}
	if err := t.Validate(); err != nil {
		p.fail(pos, "%w", err)
	}
	return t
}

func (p *parser) complexType(kind string, child func() *types.Type) *types.Type {
	switch kind {
	case "array":
		return types.Array(child())
	case "map":
		key := child()
		p.expect(",")
		return types.Map(key, child())
	case "uniontype":
		return types.Union(list(p, child)...)
	}
	var names []string
	fields := list(p, func() *types.Type {
		name := p.anyWord()
		if written := strings.Trim(name.Text, "`"); strings.EqualFold(written, name.Name) {
			name.Name = written // a Parquet table keeps the case
		}
		names = append(names, name.Name)
		p.expect(":")
		field := child()
		p.textAfter("comment") // Hive keeps none either
		return field
	})
	return types.Struct(names, fields)
}

func (p *parser) primitiveType() *types.Type {
	switch {
	case p.acceptAny("decimal", "dec", "numeric") != "":
		return p.decimalType()
	case p.accept("char"):
		return types.Char(enclosed(p, p.smallCount))
	case p.accept("varchar"):
		return types.Varchar(enclosed(p, p.smallCount))
	case p.accept("double", "precision"):
		return types.Double
	case p.accept("timestamp", "with", "local"):
		p.expect("time", "zone")
		return types.TimestampLocal
	case p.accept("interval", "year"):
		p.expect("to", "month")
		return types.YearMonth
	case p.accept("interval", "day"):
		p.expect("to", "second")
		return types.DayTime
	}
	t := plainTypes[p.peek().keyword()]
	if t == nil {
		p.unexpected("a type")
	}
	p.take()
	return t
}

func (p *parser) decimalType() *types.Type {
	precision, scale := 10, 0
	if p.accept("(") {
		precision = p.smallCount()
		if p.accept(",") {
			scale = p.smallCount()
		}
		p.expect(")")
	}
	return types.Decimal(precision, scale)
}

func (p *parser) smallCount() int { return int(min(p.count(), math.MaxInt32)) }
