package parser

import "hs2d/compiler/ast"

// queryOrWrite reads the statements that may begin with WITH or FROM.
func (p *parser) queryOrWrite() ast.Statement {
	span := p.start()
	with := p.with()
	if p.at("merge") {
		return p.merge(span, with)
	}
	body := p.start()
	var from ast.TableExpr
	if p.accept("from") {
		from = p.from()
	}
	if !p.at("insert") {
		return p.attach(span, with, p.queryAfter(body, p.queryTerm(from)))
	}
	insert := &ast.Insert{With: with, From: from, Branches: []ast.InsertBranch{p.insertBranch(from)}}
	for from != nil && p.at("insert") {
		insert.Branches = append(insert.Branches, p.insertBranch(from))
	}
	if from != nil && p.at("select") {
		p.unsupported("a SELECT with no INSERT in a multi-insert; make it a statement of its own")
	}
	insert.Span = p.finish(span)
	return insert
}

func (p *parser) insertBranch(from ast.TableExpr) ast.InsertBranch {
	span := p.start()
	p.expect("insert")
	branch := ast.InsertBranch{Overwrite: p.expectAny("into", "overwrite") == "overwrite"}
	if branch.Overwrite && (p.at("local", "directory") || p.at("directory")) {
		branch.Directory = p.directory()
	} else {
		p.accept("table")
		branch.Table, branch.Partition = p.tableName(), p.optionalPartition()
		branch.IfNotExists = p.ifNotExists()
		if !p.ahead[1].is("select", "from", "with", "values", "(") {
			branch.Columns = p.optionalIdentList()
		}
	}
	if from == nil {
		branch.Query = p.query()
	} else {
		term := p.queryTerm(from)
		branch.Query = p.ordered(term.Span, term, p.ordering())
	}
	branch.Span = p.finish(span)
	return branch
}

func (p *parser) directory() *ast.Directory {
	span := p.start()
	directory := &ast.Directory{Local: p.accept("local")}
	p.expect("directory")
	directory.Path = p.text()
	p.format(&directory.Format)
	directory.Span = p.finish(span)
	return directory
}

func (p *parser) update(span ast.Span) ast.Statement {
	update := &ast.Update{Table: p.table(), Set: p.assignments(), Where: p.exprAfter("where")}
	update.Span = p.finish(span)
	return update
}

func (p *parser) assignments() []ast.Assignment {
	p.expect("set")
	return list(p, func() ast.Assignment {
		column := p.ident()
		if p.accept(".") {
			column = p.anyWord()
		}
		p.expect("=")
		return ast.Assignment{Column: column, Value: p.expr()}
	})
}

func (p *parser) deleteFrom(span ast.Span) ast.Statement {
	statement := &ast.Delete{Table: p.table(), Where: p.exprAfter("where")}
	statement.Span = p.finish(span)
	return statement
}

func (p *parser) merge(span ast.Span, with []ast.CTE) ast.Statement {
	p.expect("merge", "into")
	merge := &ast.Merge{With: with, Target: p.table()}
	p.expect("using")
	merge.Using = p.joinInput()
	p.expect("on")
	merge.On = p.expr()
	for len(merge.Clauses) == 0 || p.at("when") {
		merge.Clauses = append(merge.Clauses, p.mergeClause())
	}
	merge.Span = p.finish(span)
	return merge
}

func (p *parser) mergeClause() ast.MergeClause {
	span := p.start()
	p.expect("when")
	unmatched := p.accept("not")
	p.expect("matched")
	clause := ast.MergeClause{Condition: p.exprAfter("and")}
	p.expect("then")
	switch {
	case unmatched:
		p.expect("insert")
		clause.Action, clause.Columns = ast.MergeInsert, p.optionalIdentList()
		p.expect("values")
		clause.Values = enclosed(p, p.exprList)
	case p.expectAny("update", "delete") == "update":
		clause.Action, clause.Set = ast.MergeUpdate, p.assignments()
	default:
		clause.Action = ast.MergeDelete
	}
	clause.Span = p.finish(span)
	return clause
}

func (p *parser) load(span ast.Span) ast.Statement {
	p.expect("data")
	load := &ast.Load{Local: p.accept("local")}
	p.expect("inpath")
	load.Path, load.Overwrite = p.text(), p.accept("overwrite")
	p.expect("into", "table")
	load.Table, load.Partition = p.tableName(), p.optionalPartition()
	if p.at("inputformat") {
		p.unsupported("LOAD DATA with INPUTFORMAT; make an external table over the files and INSERT from it")
	}
	load.Span = p.finish(span)
	return load
}

func (p *parser) export(span ast.Span) ast.Statement {
	p.expect("table")
	export := &ast.Export{Table: p.tableName(), Partition: p.optionalPartition()}
	p.expect("to")
	export.Path = p.text()
	if p.at("for") {
		p.unsupported("EXPORT FOR REPLICATION")
	}
	export.Span = p.finish(span)
	return export
}

func (p *parser) importTable(span ast.Span) ast.Statement {
	statement := &ast.Import{External: p.accept("external")}
	if p.accept("table") {
		name := p.tableName()
		statement.Table, statement.Partition = &name, p.optionalPartition()
	}
	p.expect("from")
	statement.Path, statement.Location = p.text(), p.optionalLocation()
	statement.Span = p.finish(span)
	return statement
}
