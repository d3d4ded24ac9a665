package conf

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

// Settings maps names to values. A nil *Settings reads as all defaults.
// It may be read from many goroutines once nothing changes it any more.
type Settings struct {
	base   map[string]string // what Reset returns to; shared among clones and never written
	values map[string]string
}

// New returns settings in which everything has its default.
func New() *Settings { return &Settings{values: map[string]string{}} }

// Clone returns an independent copy.
func (s *Settings) Clone() *Settings {
	if s == nil {
		return New()
	}
	return &Settings{base: s.base, values: maps.Clone(s.values)}
}

// Baseline returns a copy whose present values are those that Reset restores.
func (s *Settings) Baseline() *Settings {
	baseline := New()
	baseline.base = map[string]string{}
	if s != nil {
		maps.Copy(baseline.base, s.base)
		maps.Copy(baseline.base, s.values)
	}
	return baseline
}

// Set gives a setting a value, which must suit its type if it is declared.
// It does not look at the scope: see [ScopeOf].
func (s *Settings) Set(name, value string) error {
	if d := Lookup(name); d != nil {
		value = strings.TrimSpace(value)
		if err := d.check(value); err != nil {
			return fmt.Errorf("invalid value '%s' for %s: %w", value, name, err)
		}
	}
	s.values[canonical(name)] = value
	return nil
}

// Get returns a setting's value or declared default, and false if it has neither.
func (s *Settings) Get(name string) (string, bool) {
	if value, ok := s.explicit(canonical(name)); ok {
		return value, true
	}
	if d := Lookup(name); d != nil {
		return d.Default, true
	}
	return "", false
}

func (s *Settings) explicit(name string) (string, bool) {
	if s == nil {
		return "", false
	}
	if value, ok := s.values[name]; ok {
		return value, true
	}
	value, ok := s.base[name]
	return value, ok
}

// Reset returns one setting to its baseline value.
func (s *Settings) Reset(name string) { delete(s.values, canonical(name)) }

// ResetAll returns every setting to its baseline value.
func (s *Settings) ResetAll() { clear(s.values) }

// IsChanged reports whether a setting was set since the baseline.
func (s *Settings) IsChanged(name string) bool {
	_, ok := s.values[canonical(name)]
	return ok
}

// Changed yields the settings that were set since the baseline, in no order.
func (s *Settings) Changed() iter.Seq2[string, string] { return maps.All(s.values) }

// Names returns the sorted names of all settings that are declared or set.
func (s *Settings) Names() []string {
	names := slices.Collect(maps.Keys(s.Baseline().base))
	for _, d := range Declarations() {
		names = append(names, d.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func canonical(name string) string {
	if d := Lookup(name); d != nil {
		return d.Name
	}
	return name
}
