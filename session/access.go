package session

import (
	"context"

	"hs2d/compiler/authorize"
	"hs2d/conf"
	"hs2d/data/catalog"
	"hs2d/plan"
	"hs2d/runtime/warehouse"
)

// accessFor returns what decides the rights of a session.
func (m *Manager) accessFor(session *warehouse.Session) plan.Access {
	access := plan.Access{Catalog: session, Groups: m.groups.Groups, Enforced: conf.AuthorizationOn(m.settings)}
	if m.embedded { // its user can read the files anyway, so only the setting itself asks for checks
		access.Enforced = conf.Authorization.Get(m.settings)
	}
	access.Trusted = !access.Enforced && (m.embedded || !conf.Authenticates(m.settings))
	return access
}

// policy returns the session's rights as they are now.
func (s *Session) policy() *authorize.Policy {
	return authorize.New(&plan.Env{State: s.copyState(), User: s.User, Settings: s.manager.settings, Access: s.access})
}

// IsAdministrator reports whether a user may SET ROLE admin, whether or not privileges are checked.
func (m *Manager) IsAdministrator(ctx context.Context, user string) (bool, error) {
	access := m.accessFor(m.warehouse.Session(user))
	access.Trusted = false
	return authorize.New(&plan.Env{State: &plan.State{Role: catalog.AdminRole}, User: user, Settings: m.settings, Access: access}).IsAdmin(ctx)
}

// ActsAsAdministrator reports whether the session has SET ROLE admin, or needs no role
// since nobody is authenticated and no privileges are checked.
func (s *Session) ActsAsAdministrator(ctx context.Context) (bool, error) {
	return s.policy().IsAdmin(ctx)
}
