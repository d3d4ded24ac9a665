package warehouse

import (
	"context"
	"slices"

	"hs2d/data/catalog"
	"hs2d/metastore"
	"hs2d/storage/fs"
)

// Roles returns the names of all roles, sorted.
func (v view) Roles(ctx context.Context) ([]string, error) {
	stored, err := read(ctx, v, false, (*metastore.Tx).Roles)
	return slices.Compact(slices.Sorted(slices.Values(append(stored, catalog.AdminRole, catalog.PublicRole)))), err
}

// Memberships implements plan.AccessCatalog.
func (v view) Memberships(ctx context.Context) ([]catalog.Membership, error) {
	return read(ctx, v, false, (*metastore.Tx).Memberships)
}

// Grants implements plan.AccessCatalog.
func (v view) Grants(ctx context.Context, on catalog.Object) ([]catalog.Grant, error) {
	return read(ctx, v, false, func(tx *metastore.Tx) ([]catalog.Grant, error) { return tx.Grants(on) })
}

// Places implements plan.AccessCatalog.
func (v view) Places(ctx context.Context) ([]catalog.Place, error) {
	return read(ctx, v, false, (*metastore.Tx).Places)
}

// WarehouseFolder implements plan.AccessCatalog.
func (s *Session) WarehouseFolder() string { return s.w.folder }

// DefaultLocation implements plan.AccessCatalog.
func (s *Session) DefaultLocation(d *catalog.Database, table string) string {
	if table != "" {
		return defaultLocation(d, &catalog.Table{Name: table})
	}
	return fs.Join(s.w.folder, catalog.EscapePathName(d.Name)+".db")
}

// AccessChange alters roles and grants, as a part of a [Change].
type AccessChange interface {
	CreateRole(name, owner string, now int64) error
	DropRole(name string) error
	SetMembership(catalog.Membership) error
	DropMembership(catalog.Membership) error
	SetGrant(catalog.Grant) error
	DropGrant(catalog.Grant) error
}

// Access takes the one lease on all roles and grants.
func (c *Change) Access() (AccessChange, error) { return c.tx, c.lease("#access") }

// StoreAdminRole gives the admin role the row that its members refer to.
func (c *Change) StoreAdminRole() error {
	stored, err := c.tx.Roles()
	if err != nil || slices.Contains(stored, catalog.AdminRole) {
		return err
	}
	return c.tx.CreateRole(catalog.AdminRole, catalog.AdminRole, c.now.Unix())
}
