package parser

import (
	"hs2d/compiler/ast"
)

func (p *parser) alter(span ast.Span) ast.Statement {
	if p.acceptDatabase() {
		return p.alterDatabase(span)
	}
	alter := &ast.AlterTable{View: p.expectAny("table", "view", "database") == "view"}
	alter.Name, alter.Partition = p.tableName(), p.optionalPartition()
	switch {
	case alter.View && (p.accept("as") || p.atQuery()):
		query := p.query()
		return &ast.CreateView{Span: p.finish(span), Name: alter.Name, Alter: true, Query: query}
	case p.accept("recover", "partitions"):
		return &ast.Repair{Span: p.finish(span), Name: alter.Name, Add: true}
	case p.accept("touch"):
		if alter.Partition == nil {
			alter.Partition = p.optionalPartition()
		}
		alter.Action = &ast.Touch{}
	default:
		if alter.Action = p.storageAction(); alter.Action == nil && alter.Partition == nil {
			alter.Action = p.tableAction()
		}
		if alter.Action == nil {
			p.unexpected("a change such as ADD, DROP, CHANGE, RENAME or SET")
		}
	}
	if _, renames := alter.Action.(*ast.RenamePartition); renames && alter.Partition == nil {
		p.fail(alter.Name.Pos(), "RENAME TO PARTITION needs the old PARTITION (...) before it")
	}
	alter.Span = p.finish(span)
	return alter
}

func (p *parser) alterDatabase(span ast.Span) ast.Statement {
	alter := &ast.AlterDatabase{Name: p.ident()}
	p.expect("set")
	switch p.expectAny("dbproperties", "owner", "location") {
	case "dbproperties":
		alter.Properties = p.properties()
	case "owner":
		alter.Owner = p.owner()
	case "location":
		alter.Location = p.location()
	}
	alter.Span = p.finish(span)
	return alter
}

func (p *parser) owner() *ast.SetOwner { return new(ast.SetOwner(p.principalAsWritten())) }

// storageAction reads a change that suits a partition as well as a table, or returns nil.
func (p *parser) storageAction() ast.AlterAction {
	switch {
	case p.accept("set", "serde"):
		return &ast.SetSerDe{Class: p.text(), Properties: p.propertiesAfter("with", "serdeproperties")}
	case p.accept("set", "serdeproperties"):
		return &ast.SetSerDe{Properties: p.properties()}
	case p.accept("unset", "serdeproperties"):
		return &ast.UnsetProperties{SerDe: true, IfExists: true, Keys: enclosedList(p, p.text)}
	case p.accept("set", "fileformat"):
		action := &ast.SetFileFormat{}
		p.fileFormat(&action.Format)
		return action
	case p.accept("set", "location"):
		return &ast.SetLocation{Location: p.location()}
	case p.at("rename", "to", "partition"):
		p.expect("rename", "to")
		return &ast.RenamePartition{To: p.partition()}
	case p.at("add", "columns"), p.at("add", "column"), p.at("replace", "columns"):
		action := &ast.AddColumns{Replace: p.take().value == "replace"}
		p.take()
		action.Columns, action.Cascade = enclosedList(p, p.column), p.cascade()
		return action
	case p.accept("change"):
		return p.changeColumn()
	case p.accept("drop", "column"):
		return &ast.DropColumn{IfExists: p.ifExists(), Name: p.ident(), Cascade: p.cascade()}
	case p.accept("update", "columns"):
		return &ast.UpdateColumns{Cascade: p.cascade()}
	case p.accept("update", "statistics"):
		return p.updateStatistics()
	case p.at("clustered", "by"):
		return &ast.SetBuckets{Buckets: p.buckets()}
	case p.accept("not", "clustered"):
		return &ast.SetBuckets{}
	case p.at("into"):
		return &ast.SetBucketCount{Count: p.bucketCount()}
	case p.accept("not", "sorted"):
		return &ast.NotSorted{}
	case p.peek().is("enable", "disable"):
		return p.protect()
	case p.accept("concatenate"):
		return &ast.Concatenate{}
	case p.accept("compact"):
		p.text()
		p.accept("and", "wait")
		return &ast.Concatenate{}
	}
	return nil
}

// tableAction reads a change that suits only a whole table, or returns nil.
func (p *parser) tableAction() ast.AlterAction {
	switch {
	case p.accept("rename", "to"):
		return &ast.Rename{To: p.tableName()}
	case p.accept("set", "tblproperties"):
		return &ast.SetProperties{Properties: p.properties()}
	case p.accept("unset", "tblproperties"):
		return &ast.UnsetProperties{IfExists: p.ifExists(), Keys: enclosedList(p, p.text)}
	case p.accept("set", "owner"):
		return p.owner()
	case p.accept("partition", "column"):
		return &ast.ChangePartitionKey{Key: enclosed(p, p.column)}
	case p.accept("add"):
		if p.atTableConstraint() {
			return &ast.AddConstraint{Constraint: p.tableConstraint()}
		}
		return p.addPartitions()
	case p.accept("drop", "constraint"):
		return &ast.DropConstraint{Name: p.ident()}
	case p.accept("drop"):
		return p.dropPartitions()
	case p.accept("exchange"):
		spec := p.partition()
		p.expect("with", "table")
		return &ast.ExchangePartitions{Spec: spec, Source: p.tableName()}
	case p.at("skewed", "by"):
		return &ast.SetSkew{Skew: p.skew()}
	case p.accept("not", "skewed"):
		return &ast.SetSkew{}
	case p.accept("not", "stored"):
		p.expect("as", "directories")
		return &ast.NotStoredAsDirectories{}
	case p.at("set", "skewed"):
		p.unsupported("SET SKEWED LOCATION; skewed values get no folders of their own")
	case p.peek().is("archive", "unarchive"):
		p.unsupported("archiving partitions into HAR files")
	}
	return nil
}

func (p *parser) changeColumn() ast.AlterAction {
	p.accept("column")
	action := &ast.ChangeColumn{Old: p.ident()}
	action.New, action.Constraints = p.constrainedColumn()
	if action.First = p.accept("first"); !action.First && p.accept("after") {
		after := p.ident()
		action.After = &after
	}
	action.Cascade = p.cascade()
	return action
}

func (p *parser) updateStatistics() ast.AlterAction {
	action := &ast.UpdateStatistics{}
	if p.accept("for") {
		p.accept("column")
		column := p.ident()
		action.Column = &column
	}
	p.expect("set")
	action.Properties = p.properties()
	return action
}

func (p *parser) protect() ast.AlterAction {
	enable := p.take().value == "enable"
	if p.peek().is("offline", "readonly") {
		p.unsupported("the protection modes OFFLINE and READONLY")
	}
	p.expect("no_drop")
	return &ast.Protect{Enable: enable, Cascade: p.accept("cascade")}
}

func (p *parser) addPartitions() ast.AlterAction {
	action := &ast.AddPartitions{IfNotExists: p.ifNotExists()}
	for more := true; more; more = p.accept(",") || p.at("partition") {
		action.Partitions = append(action.Partitions, ast.NewPartition{Spec: p.partition(), Location: p.optionalLocation()})
	}
	return action
}

func (p *parser) dropPartitions() ast.AlterAction {
	action := &ast.DropPartitions{IfExists: p.ifExists()}
	action.Specs = list(p, func() *ast.PartitionSpec {
		return p.partitionWith("=", "==", "<>", "!=", "<", "<=", ">", ">=")
	})
	action.IgnoreProtection, action.Purge = p.accept("ignore", "protection"), p.accept("purge")
	return action
}
