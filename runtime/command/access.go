package command

import (
	"context"
	"slices"

	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/plan"
	"hs2d/runtime/warehouse"
)

// access leases all roles and grants, and checks that the roles among the principals exist.
func (c change) access(ctx context.Context, principals ...catalog.Principal) (warehouse.AccessChange, error) {
	access, err := c.Access()
	if err != nil {
		return nil, err
	}
	roles, err := c.Roles(ctx)
	for _, principal := range principals {
		if err == nil && principal.Kind == catalog.RoleKind && !slices.Contains(roles, principal.Name) {
			err = sqlerr.Execution.New("Role %s does not exist", principal.Name)
		}
	}
	return access, err
}

func (c change) defineRole(ctx context.Context, command *plan.DefineRole) error {
	access, err := c.access(ctx)
	if err != nil {
		return err
	}
	roles, err := c.Roles(ctx)
	switch exists := slices.Contains(roles, command.Name); {
	case err != nil:
		return err
	case command.Drop && exists:
		return access.DropRole(command.Name)
	case command.Drop:
		return sqlerr.Execution.New("Role %s does not exist", command.Name)
	case exists:
		return sqlerr.Execution.New("Role %s already exists", command.Name)
	}
	return access.CreateRole(command.Name, c.env.User, c.env.Now.Unix())
}

func (c change) grantRoles(ctx context.Context, command *plan.GrantRoles) error {
	for _, role := range command.Roles {
		for _, member := range command.Principals {
			if err := c.grantRole(ctx, command.GrantAction, role, member); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c change) grantRole(ctx context.Context, action plan.GrantAction, role string, member catalog.Principal) error {
	access, err := c.access(ctx, catalog.Role(role), member)
	if err != nil {
		return err
	}
	all, err := c.Memberships(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(all, func(m catalog.Membership) bool { return m.Role == role && m.Member == member })
	switch {
	case action.Revoke && i < 0:
		return sqlerr.Execution.New("Role %s was not granted to %s", role, member)
	case action.Revoke && !action.Option:
		return access.DropMembership(all[i])
	case action.Revoke:
		kept := all[i]
		kept.Grantable = false
		return access.SetMembership(kept)
	case i >= 0 && (all[i].Grantable || !action.Option):
		return nil
	case catalog.Reach(all, "", catalog.Role(role))[member]:
		return sqlerr.Execution.New("Cannot grant role %s to %s, which would make it a member of itself", role, member.Name)
	}
	if err := c.StoreAdminRole(); err != nil {
		return err
	}
	return access.SetMembership(catalog.Membership{
		Role: role, Member: member, Grantable: action.Option, Grantor: catalog.User(c.env.User), Time: c.env.Now.Unix(),
	})
}

func (c change) grantPrivileges(ctx context.Context, command *plan.GrantPrivileges) error {
	access, err := c.access(ctx, command.Principals...)
	if err != nil {
		return err
	}
	object := catalog.Object{Database: command.Object.Database, Table: command.Object.Name}
	if object.Table == "" {
		_, err = c.database(ctx, object.Database)
	} else {
		_, err = c.table(ctx, command.Object)
	}
	if err != nil {
		return err
	}
	all, err := c.Grants(ctx, object)
	for _, grantee := range command.Principals {
		if err != nil {
			return err
		}
		held := slices.DeleteFunc(slices.Clone(all), func(g catalog.Grant) bool {
			return g.Object != object || g.Grantee != grantee || g.OfOwner || !slices.Contains(command.Privileges, g.Privilege) ||
				g.Grantor != c.env.User && (!command.Revoke || !command.AnyGrantor)
		})
		if command.Revoke {
			err = revoke(access, command, held, catalog.Grant{Object: object, Grantee: grantee})
		} else {
			err = grant(access, command, held, catalog.Grant{Object: object, Grantee: grantee, Grantor: c.env.User, Time: c.env.Now.Unix()})
		}
	}
	return err
}

// grant stores a copy of model for each privilege that the grants held so far do not cover.
func grant(access warehouse.AccessChange, command *plan.GrantPrivileges, held []catalog.Grant, model catalog.Grant) error {
	for _, privilege := range command.Privileges {
		model.Privilege, model.Grantable = privilege, command.Option
		if !slices.ContainsFunc(held, func(g catalog.Grant) bool { return g.Privilege == privilege && (g.Grantable || !command.Option) }) {
			if err := access.SetGrant(model); err != nil {
				return err
			}
		}
	}
	return nil
}

func revoke(access warehouse.AccessChange, command *plan.GrantPrivileges, held []catalog.Grant, from catalog.Grant) error {
	missing := slices.DeleteFunc(slices.Clone(command.Privileges), func(privilege catalog.Privilege) bool {
		return slices.ContainsFunc(held, func(g catalog.Grant) bool { return g.Privilege == privilege })
	})
	if len(held) == 0 || len(missing) > 0 && !command.All {
		return sqlerr.Execution.New("Cannot find a grant of %v to %s on %s that this user may revoke", missing, from.Grantee, from.Object)
	}
	apply := access.DropGrant
	if command.Option {
		apply = access.SetGrant
	}
	for _, g := range held {
		g.Grantable = false
		if err := apply(g); err != nil {
			return err
		}
	}
	return nil
}
