package auth

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/crypto/bcrypt"

	"hs2d/conf"
	"hs2d/server/reload"
)

var errUnlisted = errors.New("the password file has no such user")

// Passwords maps users to bcrypt hashes. Its file has a line of name:hash for each, as htpasswd -B writes.
type Passwords map[string]string

// ReadPasswords reads a password file. Blank lines and those that begin with # are skipped.
func ReadPasswords(path string) (Passwords, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	passwords := Passwords{}
	for i, line := range strings.Split(strings.TrimPrefix(string(content), "\ufeff"), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		name, hash, _ := strings.Cut(line, ":")
		if _, err := bcrypt.Cost([]byte(hash)); err != nil || name == "" {
			return nil, fmt.Errorf("%s, line %d: expected a name, a colon and a bcrypt hash", path, i+1)
		}
		if passwords[name] != "" {
			return nil, fmt.Errorf("%s, line %d: %s is listed twice", path, i+1, name)
		}
		passwords[name] = hash
	}
	return passwords, nil
}

// Set adds a user or changes a password.
func (p Passwords) Set(name, password string) error {
	unfit := func(r rune) bool { return r == ':' || r == '#' || r == ' ' || !unicode.IsPrint(r) }
	if name == "" || strings.ContainsFunc(name, unfit) {
		return fmt.Errorf("%q cannot be a user's name, which has no colon, # or space", name)
	}
	if password == "" {
		return errors.New("the password is empty")
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.DefaultCost)
	if err == nil {
		p[name] = string(hash)
	}
	return err
}

// Names returns the users in order.
func (p Passwords) Names() []string { return slices.Sorted(maps.Keys(p)) }

// Write replaces a password file in one step. It keeps an old file's owner and
// mode; a new one can be read by its owner alone.
func (p Passwords) Write(path string) error {
	var lines strings.Builder
	for _, name := range p.Names() {
		lines.WriteString(name + ":" + p[name] + "\n")
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".passwords-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }() // gone already, after the rename
	_, err = draft.WriteString(lines.String())
	if old, missing := os.Stat(path); missing == nil {
		err = errors.Join(err, draft.Chmod(old.Mode()), copyOwner(draft, old))
	}
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// mimicComparison takes as long as checking a password, so that the time of a
// refusal does not tell who is listed.
func mimicComparison() { _, _ = bcrypt.GenerateFromPassword(nil, bcrypt.DefaultCost) }

type passwordFile struct {
	passwords *reload.Value[Passwords]
	proven    memo[struct{}]
}

func openPasswordFile(path string) (*passwordFile, error) {
	if path == "" {
		return nil, fmt.Errorf("%s must name a file; `hs2d passwd set` makes one", conf.PasswordFile.Name)
	}
	passwords, err := reload.New(func() (Passwords, error) { return ReadPasswords(path) }, path)
	return &passwordFile{passwords: passwords}, err
}

// check also reports whether the file answers for the name, in any case of its letters.
func (f *passwordFile) check(name, password, proof string) (known bool, err error) {
	passwords, err := f.passwords.Get()
	if err != nil {
		return true, unavailable(err)
	}
	hash, listed := passwords[name]
	if !listed {
		sameName := func(other string) bool { return strings.EqualFold(other, name) }
		return slices.ContainsFunc(passwords.Names(), sameName), errUnlisted
	}
	_, err = f.proven.get(hash+proof, func() (struct{}, error) {
		return struct{}{}, bcrypt.CompareHashAndPassword([]byte(hash), []byte(password))
	})
	if err != nil {
		return true, errors.New("the password is wrong")
	}
	return true, nil
}
