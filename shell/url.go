package shell

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/beltran/gohive"

	"hs2d/conf"
	"hs2d/session"
)

// endpoint is a JDBC URL in gohive's terms.
type endpoint struct {
	host     string
	port     int
	auth     string
	database string
	config   *gohive.ConnectConfiguration
}

// parseURL reads jdbc:hive2://host:port/database;parameters?settings#variables,
// in which all but the host may be left out. Its errors never quote a password.
func parseURL(text string) (*endpoint, error) {
	text = strings.TrimPrefix(strings.TrimPrefix(text, "jdbc:"), "hive2://")
	text, variables, _ := strings.Cut(text, "#")
	text, settings, _ := strings.Cut(text, "?")
	text, parameters, _ := strings.Cut(text, ";")
	address, err := url.Parse("//" + text)
	if err != nil || address.Hostname() == "" || address.User != nil || strings.Contains(text, "://") {
		return nil, errors.New("a server's URL looks like jdbc:hive2://host:10000/database;user=ann")
	}
	e := &endpoint{host: address.Hostname(), auth: "NONE", database: strings.Trim(address.Path, "/"), config: gohive.NewConnectConfiguration()}
	if e.port, err = strconv.Atoi(cmp.Or(address.Port(), conf.Port.Default)); err != nil {
		return nil, err
	}
	e.config.Username = cmp.Or(conf.SystemProperties()["user.name"], "anonymous")
	e.config.ConnectTimeout, e.config.FetchSize = 30*time.Second, fetchSize
	e.config.HiveConfiguration = map[string]string{
		"set:hiveconf:" + conf.LongPollingTimeout.Name: progressInterval.String(),
	}
	for prefix, list := range map[string]string{"set:hiveconf:": settings, "set:hivevar:": variables} {
		for name, value := range pairs(list) {
			e.config.HiveConfiguration[prefix+name] = value
		}
	}
	return e, e.apply(pairs(parameters))
}

func pairs(list string) map[string]string {
	values := map[string]string{}
	for pair := range strings.SplitSeq(list, ";") {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			values[name] = value
		}
	}
	return values
}

func (e *endpoint) apply(parameters map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		switch value := parameters[name]; {
		case name == "user":
			e.config.Username = value
		case name == "password":
			e.config.Password = value
		case name == session.ProxyUserKey:
			e.config.HiveConfiguration[name] = value
		case name == "transportMode" && (value == "http" || value == "binary"):
			e.config.TransportMode = value
		case name == "httpPath":
			e.config.HTTPPath = strings.TrimPrefix(value, "/")
		case name == "auth" && strings.EqualFold(value, "noSasl"):
			if parameters["transportMode"] != "http" { // HTTP has no SASL to turn off
				e.auth = "NOSASL"
			}
		case name == "ssl" && value == "true":
			e.config.TLSConfig = &tls.Config{ServerName: e.host}
		case name == "ssl" && value == "false":
		case name == "sslTrustStore" && e.config.TLSConfig != nil:
			if err := e.trust(value); err != nil {
				return err
			}
		default:
			return fmt.Errorf("the URL's parameter %s is not supported, or not with that value", name)
		}
	}
	return nil
}

func (e *endpoint) trust(file string) error {
	certificates, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	e.config.TLSConfig.RootCAs = x509.NewCertPool()
	if !e.config.TLSConfig.RootCAs.AppendCertsFromPEM(certificates) {
		return fmt.Errorf("sslTrustStore: %s holds no certificate in PEM form", file)
	}
	return nil
}
