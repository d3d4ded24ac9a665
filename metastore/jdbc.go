package metastore

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
)

const (
	urlSetting     = "javax.jdo.option.ConnectionURL"
	connectTimeout = 10 * time.Second
	// answerTimeout is above the 50 seconds that InnoDB waits for a lock.
	answerTimeout = 2 * time.Minute
)

var jdbcForm = regexp.MustCompile(`(?s)^jdbc:(?:mysql|mariadb):(?:[a-z]+:)?//([^/?@]*)/([^?]+)(?:\?(.*))?$`)

type jdbcURL struct {
	driver         *mysql.Config
	createDatabase bool
}

// parseJDBC reads jdbc:mysql://host:port,host:port/database?key=value&key=value. Its
// errors never quote the URL, which may hold a password.
func parseJDBC(config Config) (*jdbcURL, error) {
	parts := jdbcForm.FindStringSubmatch(strings.TrimSpace(config.URL))
	if parts == nil {
		return nil, fmt.Errorf("%s must look like jdbc:mysql://host:3306/database; "+
			"the metastore runs on MySQL, on MariaDB, or embedded when the URL is empty", urlSetting)
	}
	options := map[string]string{}
	for pair := range strings.SplitSeq(parts[3], "&") {
		key, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
		value, err := url.QueryUnescape(value)
		if err != nil {
			return nil, fmt.Errorf("%s: the value of %s has a %% that is not written as %%25", urlSetting, key)
		}
		// A URL copied from XML to a command line keeps its &amp;.
		options[strings.ToLower(strings.TrimPrefix(key, "amp;"))] = value
	}

	c := mysql.NewConfig()
	c.User = cmp.Or(options["user"], config.User)
	c.Passwd = cmp.Or(options["password"], config.Password)
	c.DBName = parts[2]
	c.Params = sessionVariables
	c.InterpolateParams = true // one round trip a statement
	c.MaxAllowedPacket = 0     // ask the server
	c.ClientFoundRows = true
	c.Logger = &mysql.NopLogger{}
	c.ReadTimeout, c.WriteTimeout = answerTimeout, answerTimeout
	timeout := connectTimeout
	if milliseconds, _ := strconv.Atoi(options["connecttimeout"]); milliseconds > 0 {
		timeout = time.Duration(milliseconds) * time.Millisecond
	}
	addresses := strings.Split(parts[1], ",")
	for i, address := range addresses {
		if _, _, err := net.SplitHostPort(address); err != nil {
			addresses[i] = net.JoinHostPort(cmp.Or(strings.Trim(address, "[]"), "localhost"), "3306")
		}
	}
	c.Net, c.Addr = "tcp", addresses[0]
	c.DialFunc = dialFirst(addresses, timeout)
	return &jdbcURL{driver: c, createDatabase: isTrue(options["createdatabaseifnotexist"])}, setTLS(c, options)
}

func isTrue(value string) bool { return strings.EqualFold(value, "true") }

// dialFirst connects to the first of the addresses that answers.
func dialFirst(addresses []string, timeout time.Duration) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, network, _ string) (net.Conn, error) {
		var failures error
		for _, address := range addresses {
			conn, err := (&net.Dialer{Timeout: timeout}).DialContext(ctx, network, address)
			if err == nil {
				return conn, nil
			}
			failures = errors.Join(failures, err)
		}
		return nil, failures
	}
}

// setTLS follows sslMode, or the older useSSL and verifyServerCertificate.
func setTLS(c *mysql.Config, options map[string]string) error {
	mode := strings.ToLower(options["sslmode"])
	switch {
	case mode != "":
	case strings.EqualFold(options["usessl"], "false"):
		mode = "disabled"
	case isTrue(options["verifyservercertificate"]):
		mode = "verify_identity"
	case isTrue(options["usessl"]), isTrue(options["requiressl"]):
		mode = "required"
	}
	switch strings.ReplaceAll(mode, "-", "_") {
	case "disabled", "disable":
	case "", "preferred":
		c.TLSConfig = "preferred"
	case "required", "trust":
		c.TLSConfig = "skip-verify"
	case "verify_ca", "verify_identity", "verify_full":
		c.TLS = &tls.Config{MinVersion: tls.VersionTLS12}
	default:
		return fmt.Errorf("%s: sslMode must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY", urlSetting)
	}
	return nil
}
