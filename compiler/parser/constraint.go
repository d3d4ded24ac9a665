package parser

import "hs2d/compiler/ast"

func (p *parser) atTableConstraint() bool {
	return p.at("primary", "key") || p.at("foreign", "key") || p.at("unique", "(") || p.at("check", "(") ||
		p.at("constraint") && p.ahead[2].is("primary", "foreign", "unique", "check")
}

func (p *parser) tableConstraint() ast.Constraint {
	span := p.start()
	constraint := ast.Constraint{Name: p.constraintName()}
	switch p.expectAny("primary", "foreign", "unique", "check") {
	case "primary":
		p.expect("key")
		constraint.Kind, constraint.Columns = ast.PrimaryKey, p.identList()
	case "foreign":
		p.expect("key")
		constraint.Columns = p.identList()
		p.references(&constraint)
	case "unique":
		constraint.Kind, constraint.Columns = ast.Unique, p.identList()
	case "check":
		constraint.Kind, constraint.Expr = ast.Check, enclosed(p, p.expr)
	}
	p.constraintState(&constraint)
	constraint.Span = p.finish(span)
	return constraint
}

// constrainedColumn reads a column, with its constraints before or after its comment.
func (p *parser) constrainedColumn() (ast.ColumnDef, []ast.Constraint) {
	column := p.column()
	var constraints []ast.Constraint
	for p.peek().is("constraint", "not", "primary", "unique", "references", "default", "check") {
		constraint := p.columnConstraint()
		constraint.Columns = []ast.Ident{{Span: column.Span, Name: column.Name}}
		constraints = append(constraints, constraint)
	}
	if column.Comment == "" {
		column.Comment = p.textAfter("comment")
	}
	return column, constraints
}

func (p *parser) columnConstraint() ast.Constraint {
	span := p.start()
	constraint := ast.Constraint{Name: p.constraintName()}
	switch {
	case p.accept("not", "null"):
		constraint.Kind = ast.NotNull
	case p.accept("primary", "key"):
		constraint.Kind = ast.PrimaryKey
	case p.accept("unique"):
		constraint.Kind = ast.Unique
	case p.accept("default"):
		constraint.Kind, constraint.Expr = ast.Default, p.exprAbove(isLevel)
	case p.accept("check"):
		constraint.Kind, constraint.Expr = ast.Check, enclosed(p, p.expr)
	default:
		p.references(&constraint)
	}
	p.constraintState(&constraint)
	constraint.Span = p.finish(span)
	return constraint
}

func (p *parser) constraintName() string {
	if !p.accept("constraint") {
		return ""
	}
	return p.ident().Name
}

func (p *parser) references(constraint *ast.Constraint) {
	p.expect("references")
	constraint.Kind, constraint.Parent, constraint.ParentColumns = ast.ForeignKey, p.tableName(), p.identList()
}

func (p *parser) constraintState(constraint *ast.Constraint) {
	constraint.Enable = p.acceptAny("enable", "enforced") != ""
	constraint.Disable = !constraint.Enable && (p.accept("disable") || p.accept("not", "enforced"))
	constraint.Validate = p.acceptAny("validate", "novalidate") == "validate"
	constraint.Rely = p.acceptAny("rely", "norely") == "rely"
}
