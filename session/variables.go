package session

import (
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"

	"hs2d/conf"
)

// The namespaces of variables. A name with none of these prefixes is a setting.
const (
	hiveConf = "hiveconf:"
	hiveVar  = "hivevar:"
	system   = "system:"
	env      = "env:"
)

// What one session may remember.
const (
	maxVariables     = 10_000
	maxVariableBytes = 32 << 20
)

// variables is all that SET changes and ${...} reads.
type variables struct {
	settings    *conf.Settings
	named       map[string]string // hivevar: and system: variables, with their prefix
	environment bool              // whether env: shows the process's own
}

func newVariables(settings *conf.Settings, environment bool) *variables {
	v := &variables{settings.Clone(), map[string]string{}, environment}
	for name, value := range conf.SystemProperties() {
		v.named[system+name] = value
	}
	return v
}

func (v *variables) clone() *variables {
	return &variables{v.settings.Clone(), maps.Clone(v.named), v.environment}
}

func isNamed(name string) bool {
	return strings.HasPrefix(name, hiveVar) || strings.HasPrefix(name, system)
}

func hasAnyPrefix(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// hidden reports whether a setting is a secret of the server's. A session may read
// back what it has set itself.
func (v *variables) hidden(setting string) bool {
	return !v.settings.IsChanged(setting) && (conf.IsSecret(setting) || hasAnyPrefix(setting, conf.HiddenList.Get(v.settings)))
}

// lookup returns the value of ${name}, where a bare name is a hivevar.
func (v *variables) lookup(name string) (value string, ok bool) {
	if setting, ok := strings.CutPrefix(name, hiveConf); ok {
		if v.hidden(setting) {
			return "", false
		}
		return v.settings.Get(setting)
	}
	if variable, ok := strings.CutPrefix(name, env); ok && v.environment {
		return os.LookupEnv(variable)
	}
	if !isNamed(name) {
		name = hiveVar + name
	}
	value, ok = v.named[name]
	return value, ok
}

func (v *variables) substitute(text string) (string, error) {
	if !conf.VariableSubstitute.Get(v.settings) {
		return text, nil
	}
	return conf.Expand(text, v.lookup)
}

// set assigns a variable or setting on a client's behalf, and notes an assignment that does nothing.
func (v *variables) set(name, value string, note func(string)) error {
	setting := strings.TrimPrefix(name, hiveConf)
	current, _ := v.settings.Get(setting)
	switch {
	case isNamed(name):
		v.named[name] = value
	case strings.HasPrefix(name, env):
		return fmt.Errorf("%s* variables cannot be set", env)
	case strings.HasPrefix(setting, "fs."):
		note(fmt.Sprintf("%s is ignored: file systems are set up when the server starts", setting))
	case conf.ScopeOf(setting) == conf.Server || hasAnyPrefix(setting, conf.RestrictedList.Get(v.settings)):
		if value != current || v.hidden(setting) {
			return fmt.Errorf("Cannot modify %s at runtime; set it when the server starts", setting) //nolint:staticcheck // Hive's words
		}
	case conf.Lookup(setting) == nil && strings.HasPrefix(setting, "hs2d."):
		return fmt.Errorf("hs2d has no setting %s", setting)
	default:
		if conf.Lookup(setting) == nil && strings.HasPrefix(setting, "hive.") {
			note(fmt.Sprintf("%s has no effect in hs2d", setting))
		}
		err := v.settings.Set(setting, value)
		if d := conf.Lookup(setting); err != nil && d.IsBoolean() && !strings.HasPrefix(setting, "hs2d.") {
			// Hive passes over a misspelt value, so old scripts have them.
			note(fmt.Sprintf("%v; the default, %s, is taken", err, d.Default))
			return v.settings.Set(setting, d.Default)
		}
		return err
	}
	return nil
}

func (v *variables) checkSize() error {
	count, size := 0, 0
	for _, values := range []iter.Seq2[string, string]{maps.All(v.named), v.settings.Changed()} {
		for name, value := range values {
			count, size = count+1, size+len(name)+len(value)
		}
	}
	if count > maxVariables || size > maxVariableBytes {
		return fmt.Errorf("a session may hold %d settings and variables, of %d MiB in all", maxVariables, maxVariableBytes>>20)
	}
	return nil
}
