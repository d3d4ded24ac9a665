package ast

import "hs2d/data/catalog"

// SetRole is SET ROLE name, ALL or NONE.
type SetRole struct {
	Span
	Name string
}

// DefineRole is CREATE ROLE or DROP ROLE.
type DefineRole struct {
	Span
	Name string
	Drop bool
}

// Grant is a GRANT or REVOKE, either of Roles or of Privileges on an object.
type Grant struct {
	Span
	Revoke bool
	// Option is WITH GRANT OPTION, ADMIN OPTION FOR, and so on.
	Option     bool
	Roles      []string
	Privileges []catalog.Privilege
	All        bool // Privileges were written as ALL
	On         *Securable
	Principals []catalog.Principal
}

// Securable is a table or view, or if it has only a Database, that.
type Securable = TableName

// ShowGrants is SHOW GRANT [Principal] [ON object].
type ShowGrants struct {
	Span
	Principal *catalog.Principal // or nil, as is On
	On        *Securable
}

// ShowRoles is SHOW [CURRENT] ROLES.
type ShowRoles struct {
	Span
	Current bool
}

// ShowRoleGrants is SHOW ROLE GRANT Principal.
type ShowRoleGrants struct {
	Span
	Principal catalog.Principal
}

// ShowPrincipals is SHOW PRINCIPALS Role.
type ShowPrincipals struct {
	Span
	Role string
}

func (*SetRole) statement()        {}
func (*DefineRole) statement()     {}
func (*Grant) statement()          {}
func (*ShowGrants) statement()     {}
func (*ShowRoles) statement()      {}
func (*ShowRoleGrants) statement() {}
func (*ShowPrincipals) statement() {}
