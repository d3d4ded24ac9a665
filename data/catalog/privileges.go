package catalog

import "slices"

// The roles that every warehouse has.
const (
	AdminRole  = "admin"
	PublicRole = "public"
)

// The kinds of principal, as SQL and the metastore spell them.
const (
	UserKind  = "USER"
	GroupKind = "GROUP"
	RoleKind  = "ROLE"
)

// Principal is a user, group or role. Only a role's name is blind to case.
type Principal struct {
	Kind, Name string
}

// User returns the principal of a user.
func User(name string) Principal { return Principal{UserKind, name} }

// Role returns the principal of a role.
func Role(name string) Principal { return Principal{RoleKind, name} }

func (p Principal) String() string { return "Principal [name=" + p.Name + ", type=" + p.Kind + "]" }

// Privilege is a right to the rows of a table or view.
type Privilege string

// The privileges.
const (
	Delete Privilege = "DELETE"
	Insert Privilege = "INSERT"
	Select Privilege = "SELECT"
	Update Privilege = "UPDATE"
)

// AllPrivileges is what ALL stands for, and what an owner holds.
var AllPrivileges = []Privilege{Delete, Insert, Select, Update}

// Object is a table or view, or with no Table a whole database.
type Object struct {
	Database, Table string
}

// Object returns the table as something that privileges are held on.
func (t *Table) Object() Object { return Object{t.Database, t.Name} }

func (o Object) String() string {
	if o.Table == "" {
		return "Object [type=DATABASE, name=" + o.Database + "]"
	}
	return "Object [type=TABLE_OR_VIEW, name=" + o.Database + "." + o.Table + "]"
}

// Grant is one privilege of one principal on one object.
type Grant struct {
	Object
	Grantee   Principal
	Privilege Privilege
	Grantable bool
	Grantor   string
	Time      int64 // in seconds
	// OfOwner marks what follows from owning a table. It is not stored, and cannot be revoked.
	OfOwner bool
}

// Membership puts a principal in a role.
type Membership struct {
	Role   string
	Member Principal
	// Grantable lets the member grant and revoke the role.
	Grantable bool
	Grantor   Principal
	Time      int64 // in seconds
}

// Place is the folder of a database, or one that holds rows of a table.
type Place struct {
	Location string
	Owner    Principal
	OfTable  bool
}

// Reach returns the given principals and every role that they are in, directly or
// through others. It does not enter the role named except.
func Reach(memberships []Membership, except string, from ...Principal) map[Principal]bool {
	rolesOf := map[Principal][]Principal{}
	for _, m := range memberships {
		if m.Role != except {
			rolesOf[m.Member] = append(rolesOf[m.Member], Role(m.Role))
		}
	}
	reached := map[Principal]bool{}
	for pending := slices.Clone(from); len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !reached[next] {
			reached[next], pending = true, append(pending, rolesOf[next]...)
		}
	}
	return reached
}
