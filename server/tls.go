package server

import (
	"crypto/tls"
	"fmt"

	"go.uber.org/zap"

	"hs2d/conf"
	"hs2d/server/reload"
)

// loadTLS returns nil unless TLS is demanded. A renewed certificate serves from the next handshake on.
func loadTLS(settings *conf.Settings, log *zap.Logger) (*tls.Config, error) {
	certificate, key := conf.TLSCertificate.Get(settings), conf.TLSKey.Get(settings)
	switch demanded := conf.UseTLS.Get(settings); {
	case !demanded && certificate == "" && key == "":
		return nil, nil
	case !demanded || certificate == "" || key == "":
		return nil, fmt.Errorf("TLS needs all of %s=true, %s and %s (PEM files; a Java key store is not read)",
			conf.UseTLS.Name, conf.TLSCertificate.Name, conf.TLSKey.Name)
	}
	pair, err := reload.New(func() (tls.Certificate, error) { return tls.LoadX509KeyPair(certificate, key) }, certificate, key)
	if err != nil {
		return nil, fmt.Errorf("loading the TLS certificate: %w", err)
	}
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		current, err := pair.Get()
		if err != nil { // only one of the two files may be new so far
			log.Warn("keeping the previous TLS certificate", zap.Error(err))
		}
		return &current, nil
	}}, nil
}
