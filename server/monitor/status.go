package monitor

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"hs2d/session"
)

// snapshot is what the page shows. Durations are in nanoseconds.
type snapshot struct {
	User            string
	SeesAll         bool
	Draining        bool
	Now             time.Time
	Sessions        []session.SessionReport
	Running, Recent []query
}

type query struct {
	session.QueryReport
	State string
}

// viewer is a user of the page.
type viewer struct {
	user    string
	seesAll bool
}

func (m monitor) viewer(ctx context.Context, user string) viewer {
	if !m.Logins.Required() {
		return viewer{user, true}
	}
	// If roles cannot be read, users still see their own queries.
	administrator, err := m.Sessions.IsAdministrator(ctx, user)
	return viewer{user, administrator && err == nil}
}

func (v viewer) sees(owner session.Identity) bool {
	return v.seesAll || owner.User == v.user || owner.RealUser == v.user
}

func (v viewer) queries(reports []session.QueryReport) []query {
	var seen []query
	for _, report := range reports {
		if v.sees(report.Identity) {
			seen = append(seen, query{report, report.State.String()})
		}
	}
	return seen
}

func (m monitor) status(w http.ResponseWriter, r *http.Request, user string) {
	v := m.viewer(r.Context(), user)
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(snapshot{ // the client may be gone
		User: user, SeesAll: v.seesAll, Draining: m.Sessions.Draining(), Now: time.Now(),
		Sessions: slices.DeleteFunc(m.Sessions.Sessions(), func(s session.SessionReport) bool { return !v.sees(s.Identity) }),
		Running:  v.queries(m.Sessions.Running()), Recent: v.queries(m.Sessions.Recent()),
	})
}

func (m monitor) cancel(w http.ResponseWriter, r *http.Request, user string) {
	v := m.viewer(r.Context(), user)
	if err := m.Sessions.Kill(r.URL.Query().Get("id"), cmp.Or(user, "an operator"), v.sees); err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}
