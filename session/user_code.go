package session

import (
	"context"

	"hs2d/data/sqlerr"
)

// mayAddCode returns why the session's user may not add jars, files, scripts or functions
// of a class of theirs, if they may not. Calling a permanent function adds nothing.
func (s *Session) mayAddCode(ctx context.Context) error {
	if !s.access.Enforced {
		return nil
	}
	admin, err := s.ActsAsAdministrator(ctx)
	if err == nil && !admin {
		return sqlerr.Denied.New("jars, scripts and Java methods need the admin role; SET ROLE admin")
	}
	return err
}
