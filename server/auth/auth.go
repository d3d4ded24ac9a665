package auth

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"hs2d/conf"
)

// What a client is told of a failed log-in. Clients know the first by its words.
var (
	ErrRefused     = errors.New("Error validating the login") //nolint:staticcheck // Hive's words
	ErrThrottled   = errors.New("too many failed log-ins; try again in a minute")
	ErrUnavailable = errors.New("the server cannot check log-ins at present; its log says why")
)

// unavailable marks a failure that is not the client's fault, and is not held against it.
func unavailable(err error) error { return fmt.Errorf("%w: %w", ErrUnavailable, err) }

// Authenticator checks credentials. It may be used concurrently.
type Authenticator struct {
	file      *passwordFile // each is nil unless its mode is on
	directory *Directory
	tokens    *tokenVerifier
	kerberos  *acceptor

	overTLS  bool
	signer   signer
	throttle *throttle
	audit    *zap.Logger
	failures atomic.Int64
}

// New sets up the modes that the settings list. It reads their files, and contacts no server.
func New(settings *conf.Settings, log *zap.Logger) (*Authenticator, error) {
	a := &Authenticator{
		overTLS: conf.UseTLS.Get(settings), signer: newSigner(),
		throttle: newThrottle(conf.LoginFailures.Get(settings)), audit: log.Named("audit"),
	}
	modes := conf.SplitList(strings.ToUpper(conf.Authentication.Get(settings)))
	if len(modes) == 0 {
		return nil, fmt.Errorf("%s is empty; NONE turns authentication off", conf.Authentication.Name)
	}
	for _, mode := range modes {
		var err error
		switch mode {
		case "NONE", "NOSASL":
			if len(modes) > 1 {
				err = errors.New("it checks nothing, so it cannot be combined with other modes")
			}
		case "FILE":
			a.file, err = openPasswordFile(conf.PasswordFile.Get(settings))
		case "LDAP":
			a.directory, err = NewDirectory(settings)
		case "JWT":
			a.tokens, err = newTokenVerifier(settings)
		case "KERBEROS":
			a.kerberos, err = newAcceptor(settings)
		default:
			err = errors.New("it is not supported; hs2d offers NONE, NOSASL, FILE, LDAP, JWT and KERBEROS")
		}
		if err != nil {
			return nil, fmt.Errorf("%s=%s: %w", conf.Authentication.Name, mode, err)
		}
	}
	return a, nil
}

// Files returns the files that decide who gets in. No statement may read or write them.
func Files(settings *conf.Settings) []string {
	files := []string{
		conf.PasswordFile.Get(settings), conf.KerberosKeytab.Get(settings), conf.SPNEGOKeytab.Get(settings),
		conf.LDAPAuthorities.Get(settings), keySetFile(settings),
	}
	return slices.DeleteFunc(files, func(file string) bool { return file == "" })
}

// refuseSettings fails if one of Hive's settings is in use that would narrow who gets in, and that hs2d lacks.
func refuseSettings(settings *conf.Settings, prefix string, names ...string) error {
	for _, name := range names {
		if value, _ := settings.Get(prefix + name); strings.TrimSpace(value) != "" {
			return fmt.Errorf("%s%s is not supported", prefix, name)
		}
	}
	return nil
}

// Required reports whether clients must prove who they are.
func (a *Authenticator) Required() bool {
	return a.TakesPasswords() || a.tokens != nil || a.TakesTickets()
}

// TakesPasswords reports whether a mode is on that checks passwords.
func (a *Authenticator) TakesPasswords() bool { return a.file != nil || a.directory != nil }

// TakesTickets reports whether Kerberos is on.
func (a *Authenticator) TakesTickets() bool { return a.kerberos != nil }

// Advice tells a client that brought no usable credentials what to bring.
func (a *Authenticator) Advice() error {
	var ways []string
	if a.TakesPasswords() {
		ways = append(ways, "a user name and password (SASL PLAIN or HTTP Basic)")
	}
	if a.TakesTickets() {
		ways = append(ways, "a Kerberos ticket (SASL GSSAPI or HTTP Negotiate)")
	}
	if a.tokens != nil {
		ways = append(ways, "a bearer token over HTTP")
	}
	return errors.New("this server demands " + strings.Join(ways, " or "))
}

// Failures returns how many log-ins have failed, throttled ones included.
func (a *Authenticator) Failures() int64 { return a.failures.Load() }

// Password returns the user whom a name and password prove.
func (a *Authenticator) Password(ctx context.Context, from netip.Addr, name, password string) (user string, err error) {
	switch {
	case !a.Required():
		return name, nil
	case !a.TakesPasswords():
		return "", a.Advice()
	}
	folded := strings.ToLower(name) // as directories match names
	err = a.attempt(from, folded, zap.String("user", fmt.Sprintf("%.128s", name)), func() error {
		if password == "" {
			return errors.New("the password is empty")
		}
		proof := a.signer.sign("password", name, password)
		if a.file != nil {
			// The file has the last word on the names in it, however they are spelled.
			if known, err := a.file.check(name, password, proof); known || a.directory == nil {
				if user = name; errors.Is(err, errUnlisted) {
					mimicComparison()
				}
				return err
			}
		}
		user = folded
		return a.directory.check(ctx, folded, password, proof)
	})
	if err != nil {
		return "", err
	}
	return user, nil
}

// attempt runs a check unless there have been too many failures for the subject
// or the address. It logs why a check failed, and returns what the client may know.
func (a *Authenticator) attempt(from netip.Addr, subject string, about zap.Field, check func() error) error {
	err := a.throttle.attempt(from, subject, time.Now, check)
	if err == nil {
		return nil
	}
	a.failures.Add(1)
	a.audit.Warn("log-in failed", about, zap.Stringer("address", from), zap.Error(err))
	for _, told := range []error{ErrThrottled, ErrUnavailable} {
		if errors.Is(err, told) {
			return told
		}
	}
	return ErrRefused
}
