package server

import (
	"slices"

	"hs2d/conf"
	"hs2d/server/auth"
	"hs2d/session"
)

// Equip gives a manager's configuration what follows from the server's settings:
// the files that no statement may reach, and the source of users' groups.
func (s *Server) Equip(config *session.Config) error {
	private := append(auth.Files(s.settings), conf.TLSKey.Get(s.settings), conf.TLSCertificate.Get(s.settings))
	config.PrivatePaths = append(config.PrivatePaths, slices.DeleteFunc(private, func(path string) bool { return path == "" })...)
	if !conf.LDAPGroups.Get(s.settings) {
		return nil
	}
	directory, err := auth.NewDirectory(s.settings)
	if err == nil {
		config.Groups = directory
	}
	return err
}

// count holds the connection against a user's limit, until leave.
func (h *handler) count(user string) error {
	limit := conf.MaxUserConnections
	if err := h.server.callers.Take(user, limit.Get(h.server.settings), "connections", limit.Name); err != nil {
		return err
	}
	h.counted = user
	return nil
}

func (h *handler) leave() {
	if h.counted != "" {
		h.server.callers.Return(h.counted)
	}
}

// owns reports whether the caller may use a session's handles. They are of no use
// to anybody who has logged in as somebody else.
func (h *handler) owns(s *session.Session) bool {
	return !h.server.logins.Required() || s.RealUser == h.user
}
