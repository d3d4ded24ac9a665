package authorize

import (
	"context"
	"slices"

	"hs2d/compiler/ast"
	"hs2d/compiler/clause"
	"hs2d/conf"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/plan"
)

const maxPrincipalName = 128 // what the metastore's columns hold

// Bind checks and compiles a statement about roles or grants. For any other it returns nil.
func (p *Policy) Bind(ctx context.Context, statement ast.Statement) (plan.Statement, error) {
	switch s := statement.(type) {
	case *ast.SetRole:
		return p.setRole(ctx, s.Name)
	case *ast.DefineRole:
		return p.defineRole(ctx, s)
	case *ast.Grant:
		return p.grant(ctx, s)
	case *ast.ShowGrants:
		return p.showGrants(ctx, s)
	case *ast.ShowRoles:
		return p.showRoles(ctx, s.Current)
	case *ast.ShowRoleGrants:
		return p.showRoleGrants(ctx, s.Principal)
	case *ast.ShowPrincipals:
		return p.showPrincipals(ctx, s.Role)
	}
	return nil, nil
}

func (p *Policy) setRole(ctx context.Context, role string) (plan.Statement, error) {
	if role == "all" {
		return &plan.SetRole{Role: allRoles}, nil
	}
	who, err := p.potential(ctx, p.env.User)
	if err == nil && role != noRoles && !who[catalog.Role(role)] && (role != catalog.AdminRole || !p.env.Access.Trusted) {
		err = sqlerr.Denied.New("%s doesn't belong to role %s", p.env.User, role)
	}
	return &plan.SetRole{Role: role}, err
}

func (p *Policy) defineRole(ctx context.Context, s *ast.DefineRole) (plan.Statement, error) {
	if slices.Contains([]string{catalog.AdminRole, catalog.PublicRole, "all", "default", noRoles}, s.Name) {
		return nil, sqlerr.Semantic.New("The role name %s is reserved", s.Name)
	}
	if !s.Drop && !catalog.IsName(s.Name) {
		return nil, sqlerr.Semantic.New("[%s] is not a valid role name; use up to 128 ASCII letters, digits and underscores", s.Name)
	}
	return &plan.DefineRole{Name: s.Name, Drop: s.Drop}, p.requireAdmin(ctx, "CREATE or DROP ROLE")
}

func (p *Policy) grant(ctx context.Context, s *ast.Grant) (plan.Statement, error) {
	if slices.ContainsFunc(s.Principals, func(principal catalog.Principal) bool { return len(principal.Name) > maxPrincipalName }) {
		return nil, sqlerr.Semantic.New("A principal's name may have at most %d bytes", maxPrincipalName)
	}
	if !p.env.Access.Enforced {
		p.env.Log("Grants are stored, but this server does not check them; see " + conf.Authorization.Name)
	}
	action := plan.GrantAction{Revoke: s.Revoke, Option: s.Option, Principals: s.Principals}
	if s.Roles == nil {
		return p.grantPrivileges(ctx, s, action)
	}
	for _, role := range s.Roles {
		if role == catalog.PublicRole {
			return nil, sqlerr.Semantic.New("Every user is in the role public, always")
		}
		if err := p.requireRoleAdmin(ctx, "GRANT or REVOKE ROLE", role); err != nil {
			return nil, err
		}
	}
	return &plan.GrantRoles{GrantAction: action, Roles: s.Roles}, nil
}

// requireRoleAdmin lets in an administrator, and a member of the role WITH ADMIN OPTION.
func (p *Policy) requireRoleAdmin(ctx context.Context, operation, role string) error {
	who, err := p.identity(ctx)
	entitles := func(m catalog.Membership) bool { return m.Role == role && m.Grantable && who[m.Member] }
	if err != nil || role != catalog.AdminRole && slices.ContainsFunc(p.memberships, entitles) {
		return err
	}
	return p.requireAdmin(ctx, operation)
}

func (p *Policy) grantPrivileges(ctx context.Context, s *ast.Grant, action plan.GrantAction) (plan.Statement, error) {
	object, table, err := p.securable(ctx, s.On)
	if err != nil {
		return nil, err
	}
	command := &plan.GrantPrivileges{GrantAction: action, Privileges: s.Privileges, All: s.All, Object: plan.TableRef{Database: object.Database}}
	if command.AnyGrantor, err = p.IsAdmin(ctx); table != nil {
		command.Object, command.AnyGrantor = plan.RefTo(table), command.AnyGrantor || p.ownsTable(table)
	}
	if err != nil || s.Revoke { // anybody else revokes only their own grants
		return command, err
	}
	return command, p.require(ctx, "GRANT_PRIVILEGE", object, true, s.Privileges...)
}

// securable finds a database, or a permanent table.
func (p *Policy) securable(ctx context.Context, name *ast.Securable) (catalog.Object, *catalog.Table, error) {
	if name.Name == "" {
		_, err := clause.Database(ctx, p.env, name.Database)
		return catalog.Object{Database: name.Database}, nil, err
	}
	table, err := clause.Table(ctx, p.Confine(), *name)
	if err != nil {
		return catalog.Object{}, nil, err
	}
	if table.Temporary {
		err = sqlerr.Semantic.At(name.Pos(), "%s is a temporary table, which only its session can see", table.QualifiedName())
	}
	return table.Object(), table, err
}
