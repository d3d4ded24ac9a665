package parser

import (
	"slices"
	"strings"

	"hs2d/compiler/ast"
	"hs2d/data/catalog"
)

// access reads a statement about roles or privileges, or returns nil if none is next.
func (p *parser) access(span ast.Span) ast.Statement {
	switch {
	case p.peek().is("grant", "revoke"):
		return p.grant(span)
	case p.accept("set", "role"):
		name := p.ident().Name
		return &ast.SetRole{Span: p.finish(span), Name: name}
	case p.at("create", "role"), p.at("drop", "role"):
		drop := p.take().value == "drop"
		p.take()
		name := p.ident().Name
		return &ast.DefineRole{Span: p.finish(span), Name: name, Drop: drop}
	case p.accept("show", "roles"):
		return &ast.ShowRoles{Span: p.finish(span)}
	case p.accept("show", "current", "roles"):
		return &ast.ShowRoles{Span: p.finish(span), Current: true}
	case p.accept("show", "role", "grant"):
		principal := p.principal()
		return &ast.ShowRoleGrants{Span: p.finish(span), Principal: principal}
	case p.accept("show", "principals"):
		role := p.ident().Name
		return &ast.ShowPrincipals{Span: p.finish(span), Role: role}
	case p.accept("show", "grant"):
		show := &ast.ShowGrants{}
		if p.peek().is("user", "group", "role") {
			show.Principal = new(p.principal())
		}
		if p.accept("on") && !p.accept("all") {
			show.On = p.securable()
		}
		show.Span = p.finish(span)
		return show
	}
	return nil
}

func (p *parser) grant(span ast.Span) ast.Statement {
	grant := &ast.Grant{Revoke: p.take().value == "revoke"}
	grant.Option = grant.Revoke && (p.accept("grant", "option", "for") || p.accept("admin", "option", "for"))
	if p.peek().is("all", "select", "insert", "update", "delete") {
		p.privileges(grant)
	} else {
		p.accept("role")
		grant.Roles = ast.Names(list(p, p.ident))
		if p.at("on") {
			p.unsupported("privileges other than SELECT, INSERT, UPDATE, DELETE and ALL")
		}
	}
	if grant.Revoke {
		p.expect("from")
	} else {
		p.expect("to")
	}
	grant.Principals = list(p, p.principal)
	if !grant.Revoke && p.accept("with") {
		p.expectAny("grant", "admin")
		p.expect("option")
		grant.Option = true
	}
	grant.Span = p.finish(span)
	return grant
}

func (p *parser) privileges(grant *ast.Grant) {
	words := list(p, func() string {
		word := p.expectAny("all", "select", "insert", "update", "delete")
		if word == "all" {
			p.accept("privileges")
		}
		if p.at("(") {
			p.unsupported("privileges on columns; grant on a view of them")
		}
		return word
	})
	grant.All = slices.Contains(words, "all")
	for _, privilege := range catalog.AllPrivileges {
		if grant.All || slices.Contains(words, strings.ToLower(string(privilege))) {
			grant.Privileges = append(grant.Privileges, privilege)
		}
	}
	p.expect("on")
	grant.On = p.securable()
}

func (p *parser) securable() *ast.Securable {
	if p.acceptDatabase() {
		name := p.ident()
		return &ast.Securable{Span: name.Span, Database: name.Name}
	}
	if p.peek().is("uri", "server") && !p.ahead[1].is("to", "from", ".") && p.ahead[1].kind != endToken {
		p.unsupported("privileges on a URI or server")
	}
	p.accept("table")
	name := p.tableName()
	if name.Name == "" {
		p.fail(name.Pos(), "the table's name is empty")
	}
	if p.peek().is("partition", "(") {
		p.unsupported("privileges on partitions or columns; grant on a view of them")
	}
	return &name
}

// principal reads USER, GROUP or ROLE and a name. Only a role's loses its case.
func (p *parser) principal() catalog.Principal {
	principal := p.principalAsWritten()
	if principal.Kind == catalog.RoleKind {
		principal.Name = strings.ToLower(principal.Name)
	}
	return principal
}

func (p *parser) principalAsWritten() catalog.Principal {
	kind := strings.ToUpper(p.expectAny("user", "role", "group"))
	name := p.ident()
	if unquoted, quoted := strings.CutPrefix(name.Text, "`"); quoted {
		name.Text = strings.ReplaceAll(strings.TrimSuffix(unquoted, "`"), "``", "`")
	}
	return catalog.Principal{Kind: kind, Name: name.Text}
}
