package parser

import "hs2d/compiler/ast"

func (p *parser) uniqueJoin() *ast.UniqueJoin {
	span := p.start()
	p.expect("uniquejoin")
	inputs := list(p, func() ast.UniqueJoinInput {
		p.deepen()
		preserve := p.accept("preserve")
		tableSpan := p.start()
		table := &ast.Table{Name: p.tableName(), Sample: p.sample()}
		alias, _ := p.alias()
		table.Span, table.Alias = p.finish(tableSpan), alias.Name
		return ast.UniqueJoinInput{Preserve: preserve, Table: table, Keys: enclosed(p, p.exprList)}
	})
	return &ast.UniqueJoin{Span: p.finish(span), Inputs: inputs}
}
