package server

import (
	"net"
	"testing"

	"go.uber.org/zap"

	"hs2d/conf"
	"hs2d/server/auth"
)

func TestBeyondLoopbackNeedsAuthenticationOrConsent(t *testing.T) {
	for _, test := range []struct {
		mode, consent string
		ip            net.IP
		allowed       bool
	}{
		{"NONE", "false", net.IPv6loopback, true},
		{"NONE", "false", net.IPv4zero, false},
		{"NOSASL", "false", nil, false},
		{"NONE", "true", net.IPv4zero, true},
		{"JWT", "false", net.IPv4zero, true},
	} {
		settings := conf.New()
		for name, value := range map[string]string{
			conf.Authentication.Name: test.mode, conf.AllowUnauthenticated.Name: test.consent, conf.JWTKeys.Name: "http://127.0.0.1:1/",
		} {
			if err := settings.Set(name, value); err != nil {
				t.Fatal(err)
			}
		}
		logins, err := auth.New(settings, zap.NewNop())
		if err != nil {
			t.Fatal(err)
		}
		if err := checkExposure(settings, test.ip, logins); (err == nil) != test.allowed {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}
