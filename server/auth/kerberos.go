package auth

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/service"
	"github.com/jcmturner/gokrb5/v8/spnego"
	"github.com/jcmturner/gokrb5/v8/types"
	"go.uber.org/zap"

	"hs2d/conf"
	"hs2d/server/reload"
)

// acceptor checks Kerberos tickets. That takes a keytab, and no call to the KDC.
type acceptor struct{ principals []principal }

// principal is a name that clients may ask a ticket for.
type principal struct {
	parts  []string
	realm  string
	keytab *reload.Value[*keytab.Keytab]
}

func newAcceptor(settings *conf.Settings) (*acceptor, error) {
	for _, fixed := range [][2]string{{"hive.server2.thrift.sasl.qop", "auth"}, {"hadoop.security.auth_to_local", "DEFAULT"}} {
		if value, _ := settings.Get(fixed[0]); cmp.Or(strings.TrimSpace(value), fixed[1]) != fixed[1] {
			return nil, fmt.Errorf("%s can only be %s", fixed[0], fixed[1])
		}
	}
	path := conf.KerberosKeytab.Get(settings)
	if path == "" || conf.KerberosPrincipal.Get(settings) == "" {
		return nil, fmt.Errorf("both %s and %s must be set", conf.KerberosPrincipal.Name, conf.KerberosKeytab.Name)
	}
	first, err := newPrincipal(conf.KerberosPrincipal.Get(settings), path)
	name := conf.SPNEGOPrincipal.Get(settings)
	if err != nil || name == "" {
		return &acceptor{[]principal{first}}, err
	}
	second, err := newPrincipal(name, cmp.Or(conf.SPNEGOKeytab.Get(settings), path))
	return &acceptor{[]principal{first, second}}, err
}

func newPrincipal(name, path string) (p principal, err error) {
	parsed, realm := types.ParseSPNString(name)
	p = principal{parts: parsed.NameString, realm: realm}
	p.keytab, err = reload.New(func() (*keytab.Keytab, error) {
		keys, err := keytab.Load(path)
		if err != nil { // its text can quote the file
			return nil, fmt.Errorf("%s cannot be read as a keytab", path)
		}
		for _, entry := range keys.Entries {
			if p.matches(entry.Principal.Components, entry.Principal.Realm) {
				return keys, nil
			}
		}
		return nil, fmt.Errorf("%s has no key for %s", path, name)
	}, path)
	return p, err
}

func (p principal) matches(parts []string, realm string) bool {
	return realm == p.realm && slices.EqualFunc(p.parts, parts, func(own, part string) bool { return own == part || own == "_HOST" })
}

// ticket is a client's request, proven and decrypted.
type ticket struct {
	user string
	*messages.APReq
}

// ticket checks a GSS-API token of Kerberos's own mechanism.
func (a *Authenticator) ticket(from netip.Addr, token []byte) (t ticket, err error) {
	err = a.attempt(from, string(token), zap.String("mode", "KERBEROS"), func() (err error) {
		t, err = a.kerberos.accept(from, token)
		return err
	})
	return t, err
}

func (k *acceptor) accept(from netip.Addr, token []byte) (t ticket, err error) {
	defer func() {
		if failure := recover(); failure != nil { // gokrb5 slices ciphertext without checking its length
			err = fmt.Errorf("the token is malformed: %v", failure)
		}
	}()
	var parsed spnego.KRB5Token
	if err := parsed.Unmarshal(token); err != nil || !parsed.IsAPReq() {
		return t, errors.New("the token holds no Kerberos ticket")
	}
	request := &parsed.APReq
	wanted := slices.IndexFunc(k.principals, func(p principal) bool { return p.matches(request.Ticket.SName.NameString, request.Ticket.Realm) })
	if wanted < 0 {
		return t, fmt.Errorf("the ticket is for %.200s@%.200s", request.Ticket.SName.PrincipalNameString(), request.Ticket.Realm)
	}
	keys, err := k.principals[wanted].keytab.Get()
	if err != nil {
		return t, unavailable(err)
	}
	checks := service.NewSettings(keys, service.DecodePAC(false), service.ClientAddress(types.HostAddressFromNetIP(from.AsSlice())))
	if valid, _, err := service.VerifyAPREQ(request, checks); !valid {
		return t, cmp.Or(err, errors.New("the ticket is not valid"))
	}
	// The name comes from the ticket, which the KDC wrote. The one that gokrb5
	// returns has the realm of the authenticator, which the client wrote.
	client := request.Ticket.DecryptedEncPart
	if client.CRealm != request.Ticket.Realm {
		return t, fmt.Errorf("%s@%s is of another realm", client.CName.PrincipalNameString(), client.CRealm)
	}
	return ticket{client.CName.NameString[0], request}, nil
}
