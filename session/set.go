package session

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"hs2d/conf"
	"hs2d/data/catalog"
	"hs2d/data/types"
)

// settingSyntax finds SET or RESET behind comments. Their arguments are not SQL
// (SET path=/a/*, with no quotes), so the parser never sees them.
var settingSyntax = regexp.MustCompile(`(?is)^(?:[\s\x{FEFF}]|--[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*(set|reset)(?:[\s;]|$)`)

var (
	timeZoneSyntax = regexp.MustCompile(`(?is)^time\s+zone\s+['"]?([^'"]+)['"]?$`)
	roleSyntax     = regexp.MustCompile(`(?i)^role\s+[\w\x60]+$`)
)

var setColumns = []catalog.Column{{Name: "set", Type: types.String}}

// settingCommand is a SET or a RESET.
type settingCommand struct {
	reset bool
	// name is all that follows the first word, unless the command assigns a value.
	name, value string
	assigns     bool
}

func parseSettingCommand(sql string) (c settingCommand, ok bool) {
	match := settingSyntax.FindStringSubmatchIndex(sql)
	if match == nil {
		return c, false
	}
	c.reset = strings.EqualFold(sql[match[2]:match[3]], "reset")
	argument := strings.TrimSpace(sql[match[3]:])
	name, value, assigns := strings.Cut(argument, "=")
	name = strings.TrimSuffix(name, ";")
	if conf.Lookup(strings.TrimSpace(name)) != nil { // any other value may really end in a semicolon
		value = strings.TrimSuffix(value, ";")
	}
	c.name, c.value, c.assigns = strings.TrimSpace(name), strings.TrimSpace(value), assigns
	if zone := timeZoneSyntax.FindStringSubmatch(c.name); zone != nil {
		c.name, c.value, c.assigns = conf.TimeZone.Name, zone[1], true
	}
	return c, !roleSyntax.MatchString(c.name)
}

// run carries the command out. It returns rows only if it shows values.
func (c settingCommand) run(s *Session, note func(string)) (lines []string, err error) {
	switch {
	case c.reset:
		return nil, s.changeVariables(func(v *variables) error {
			v.reset(slices.DeleteFunc(strings.Fields(c.name), func(word string) bool { return word == "-d" }))
			return nil
		})
	case c.assigns:
		return nil, s.changeVariables(func(v *variables) error {
			value, err := v.substitute(c.value)
			if err != nil {
				return err
			}
			return v.set(c.name, value, note)
		})
	case c.name == "" || c.name == "-v":
		return s.currentVariables().showAll(), nil
	}
	line, err := s.currentVariables().show(c.name)
	return []string{line}, err
}

// reset restores the server's values of the named settings, or of all. Variables stay.
func (v *variables) reset(names []string) {
	if len(names) == 0 {
		v.settings.ResetAll()
	}
	for _, name := range names {
		v.settings.Reset(strings.TrimPrefix(name, hiveConf))
	}
}

func (v *variables) show(name string) (string, error) {
	value, ok := v.lookup(name)
	if !ok {
		value, ok = v.lookup(hiveConf + name)
	}
	switch {
	case ok:
		return name + "=" + value, nil
	case isNamed(name) || strings.HasPrefix(name, env) || strings.HasPrefix(name, hiveConf):
		return "", fmt.Errorf("%s is undefined", name)
	case v.hidden(name):
		return name + " is a hidden config", nil
	}
	return name + " is undefined", nil
}

// showAll leaves out whatever looks like a secret, and the environment.
func (v *variables) showAll() []string {
	var lines []string
	for _, name := range v.settings.Names() {
		if value, ok := v.lookup(hiveConf + name); ok && !conf.IsSecret(name) {
			lines = append(lines, name+"="+value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.named)) {
		if !conf.IsSecret(name) {
			lines = append(lines, name+"="+v.named[name])
		}
	}
	return lines
}
