package authorize

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hs2d/conf"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/plan"
)

// The values of plan.State.Role that name no role.
const (
	allRoles = ""
	noRoles  = "none"
)

// Policy holds the rights of one user for one statement. It reads them as they are
// needed, and is for one goroutine.
type Policy struct {
	env *plan.Env

	memberships []catalog.Membership
	self        identity
	owners      map[string]identity // of views
	grants      map[catalog.Object][]catalog.Grant
	places      []catalog.Place // by their real paths
}

// identity is a user with the groups and roles whose rights count.
type identity map[catalog.Principal]bool

func (who identity) isAdmin() bool { return who[catalog.Role(catalog.AdminRole)] }

// owns reports whether an owner, as the catalog spells it, is part of the identity.
func (who identity) owns(owner catalog.Principal) bool {
	if owner.Kind == catalog.RoleKind {
		owner.Name = strings.ToLower(owner.Name)
	}
	return who[owner]
}

// New returns the policy for the user and role of env.
func New(env *plan.Env) *Policy { return &Policy{env: env} }

// allMemberships returns the stored memberships and those of hive.users.in.admin.role.
func (p *Policy) allMemberships(ctx context.Context) ([]catalog.Membership, error) {
	if p.memberships != nil {
		return p.memberships, nil
	}
	stored, err := p.env.Access.Catalog.Memberships(ctx)
	if err != nil {
		return nil, err
	}
	p.memberships = []catalog.Membership{}
	for _, user := range conf.Administrators.Get(p.env.Settings) {
		p.memberships = append(p.memberships, catalog.Membership{
			Role: catalog.AdminRole, Member: catalog.User(user), Grantable: true, Grantor: catalog.Role(catalog.AdminRole),
		})
	}
	p.memberships = append(p.memberships, stored...)
	return p.memberships, nil
}

// roots returns what a user is whatever the role: the user, the groups and the public.
func (p *Policy) roots(ctx context.Context, user string) ([]catalog.Principal, error) {
	groups, err := p.env.Access.Groups(ctx, user)
	if err != nil {
		return nil, fmt.Errorf("cannot find the groups of %s: %w", user, err)
	}
	roots := []catalog.Principal{catalog.User(user), catalog.Role(catalog.PublicRole)}
	for _, group := range groups {
		roots = append(roots, catalog.Principal{Kind: catalog.GroupKind, Name: group})
	}
	_, err = p.allMemberships(ctx)
	return roots, err
}

// potential returns a user with every role that the user could set.
func (p *Policy) potential(ctx context.Context, user string) (identity, error) {
	if who := p.owners[user]; who != nil {
		return who, nil
	}
	roots, err := p.roots(ctx, user)
	if err != nil {
		return nil, err
	}
	if p.owners == nil {
		p.owners = map[string]identity{}
	}
	p.owners[user] = catalog.Reach(p.memberships, "", roots...)
	return p.owners[user], nil
}

// identity returns the session's user with the roles that are current. A role that was
// revoked since it was set no longer counts.
func (p *Policy) identity(ctx context.Context) (identity, error) {
	if p.self != nil {
		return p.self, nil
	}
	roots, err := p.roots(ctx, p.env.User)
	if err != nil {
		return nil, err
	}
	if p.env.Role == allRoles {
		p.self = catalog.Reach(p.memberships, catalog.AdminRole, roots...)
	} else {
		p.self = identity{}
		if role := catalog.Role(p.env.Role); catalog.Reach(p.memberships, "", roots...)[role] {
			p.self = catalog.Reach(p.memberships, catalog.AdminRole, role)
		}
		for _, root := range roots {
			p.self[root] = true
		}
	}
	if p.env.Access.Trusted {
		p.self[catalog.Role(catalog.AdminRole)] = true
	}
	return p.self, nil
}

// IsAdmin reports whether the admin role is current.
func (p *Policy) IsAdmin(ctx context.Context) (bool, error) {
	if p.env.Access.Trusted {
		return true, nil
	}
	who, err := p.identity(ctx)
	return who.isAdmin(), err
}

// exempt reports whether there is nothing to check, or no way to.
func (p *Policy) exempt(ctx context.Context) (bool, error) {
	if !p.env.Access.Enforced {
		return true, nil
	}
	admin, err := p.IsAdmin(ctx)
	return admin || err != nil, err
}

func (p *Policy) grantsOn(ctx context.Context, object catalog.Object) (_ []catalog.Grant, err error) {
	grants, known := p.grants[object]
	if !known {
		if grants, err = p.env.Access.Catalog.Grants(ctx, object); err != nil {
			return nil, err
		}
		if p.grants == nil {
			p.grants = map[catalog.Object][]catalog.Grant{}
		}
		p.grants[object] = grants
	}
	return grants, nil
}

// lacking returns the names of those of the privileges that who does not hold on an object.
func (p *Policy) lacking(ctx context.Context, who identity, object catalog.Object, grantable bool, privileges ...catalog.Privilege) ([]string, error) {
	if who.isAdmin() {
		return nil, nil
	}
	grants, err := p.grantsOn(ctx, object)
	var missing []string
	for _, privilege := range privileges {
		held := slices.ContainsFunc(grants, func(g catalog.Grant) bool {
			return who[g.Grantee] && g.Privilege == privilege && (g.Grantable || !grantable) && (g.Table == "" || g.Object == object)
		})
		if !held && grantable {
			missing = append(missing, string(privilege)+" with grant")
		} else if !held {
			missing = append(missing, string(privilege))
		}
	}
	return missing, err
}

func (p *Policy) require(ctx context.Context, operation string, object catalog.Object, grantable bool, privileges ...catalog.Privilege) error {
	who, err := p.identity(ctx)
	if err != nil {
		return err
	}
	missing, err := p.lacking(ctx, who, object, grantable, privileges...)
	if err != nil || missing == nil {
		return err
	}
	return p.refuse(operation, fmt.Sprintf("[%s] on %s", strings.Join(missing, ", "), object))
}

func (p *Policy) requireAdmin(ctx context.Context, operation string) error {
	if admin, err := p.IsAdmin(ctx); admin || err != nil {
		return err
	}
	return p.refuse(operation, "[ADMIN PRIVILEGE], which members of the admin role get by SET ROLE admin")
}

func (p *Policy) refuse(operation, missing string) error {
	return sqlerr.Denied.New("%s does not have following privileges for operation %s [%s]", catalog.User(p.env.User), operation, missing)
}
