package monitor

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"go.uber.org/zap"

	"hs2d/conf"
	"hs2d/session"
)

func TestWithoutItsMetastoreAServerIsAliveButNotReady(t *testing.T) {
	settings := conf.New()
	if err := settings.Set(conf.DataDir.Name, t.TempDir()); err != nil {
		t.Fatal(err)
	}
	sessions, err := session.Start(t.Context(), session.Config{Settings: settings, Log: zap.NewNop()})
	if err != nil {
		t.Fatal(err)
	}
	routes := New(Config{Settings: settings, Sessions: sessions})
	expect := func(path string, want int) {
		t.Helper()
		reply := httptest.NewRecorder()
		if routes.ServeHTTP(reply, httptest.NewRequest("GET", path, nil)); reply.Code != want {
			t.Errorf("%s: got %d, want %d", path, reply.Code, want)
		}
	}
	expect("/readyz", http.StatusOK)
	if err := sessions.Close(); err != nil {
		t.Fatal(err)
	}
	expect("/readyz", http.StatusServiceUnavailable)
	expect("/healthz", http.StatusOK)
}
