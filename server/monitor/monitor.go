package monitor

import (
	"embed"
	"io"
	"net/http"
	"net/netip"
	"net/url"

	"hs2d/conf"
	"hs2d/server/auth"
	"hs2d/session"
)

//go:embed page
var page embed.FS

// Config says what is monitored.
type Config struct {
	Settings    *conf.Settings
	Sessions    *session.Manager
	Logins      *auth.Authenticator
	Connections func() int64
	// Loopback says that the server listens on no other address.
	Loopback bool
}

type monitor struct{ Config }

// New returns the routes.
func New(config Config) *http.ServeMux {
	m, routes := monitor{config}, http.NewServeMux()
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	routes.HandleFunc("GET /readyz", m.ready)

	metrics := m.metrics()
	if !conf.PublicMetrics.Get(m.Settings) {
		metrics = m.guard(anybody(metrics))
	}
	routes.Handle("GET /metrics", metrics)

	for path, name := range map[string]string{"/{$}": "status.html", "/status.js": "status.js", "/status.css": "status.css"} {
		file := func(w http.ResponseWriter, r *http.Request, _ string) { http.ServeFileFS(w, r, page, "page/"+name) }
		routes.Handle("GET "+path, m.guard(file))
	}
	routes.Handle("GET /api/status", m.guard(m.status))
	routes.Handle("POST /api/cancel", http.NewCrossOriginProtection().Handler(m.guard(m.cancel)))
	return routes
}

func (m monitor) ready(w http.ResponseWriter, r *http.Request) {
	switch {
	case m.Sessions.Draining():
		http.Error(w, "shutting down", http.StatusServiceUnavailable)
	case m.Sessions.CheckMetastore(r.Context()) != nil:
		http.Error(w, "the metastore does not answer", http.StatusServiceUnavailable)
	default:
		_, _ = io.WriteString(w, "ready\n")
	}
}

// userHandler answers a request from a user who has been let in.
type userHandler func(w http.ResponseWriter, r *http.Request, user string)

func anybody(handler http.Handler) userHandler {
	return func(w http.ResponseWriter, r *http.Request, _ string) { handler.ServeHTTP(w, r) }
}

// guard applies the server's authentication.
func (m monitor) guard(handler userHandler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		// With no log-in to stop it, any site could point its own name at loopback and count as this origin.
		if m.Loopback && !m.Logins.Required() && !namesNoSite(r.Host) {
			http.Error(w, "open this page as localhost or by its IP address", http.StatusForbidden)
		} else if user, admitted := m.Logins.HTTP(w, r); admitted {
			handler(w, r, user)
		}
	})
}

func namesNoSite(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	_, err := netip.ParseAddr(host)
	return err == nil || host == "localhost"
}
