package types

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// MaxDepth is how deeply a type may nest.
const MaxDepth = 100

// Parse reads a type as the metastore spells it, such as map<string,array<int>>.
func Parse(text string) (*Type, error) {
	p := typeParser{rest: text}
	t, err := p.parseType(0)
	if err == nil && strings.TrimSpace(p.rest) != "" {
		err = fmt.Errorf("unexpected %q", p.rest)
	}
	if err != nil {
		return nil, fmt.Errorf("invalid type %q: %w", text, err)
	}
	return t, nil
}

type typeParser struct{ rest string }

// until consumes the text before the next of the given characters.
func (p *typeParser) until(stops string) string {
	end := strings.IndexAny(p.rest, stops)
	if end < 0 {
		end = len(p.rest)
	}
	word := p.rest[:end]
	p.rest = p.rest[end:]
	return strings.TrimSpace(word)
}

func (p *typeParser) accept(mark string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), mark)
	return found
}

func (p *typeParser) parseType(depth int) (*Type, error) {
	if depth > MaxDepth {
		return nil, fmt.Errorf("nested deeper than %d levels", MaxDepth)
	}
	name := strings.ToLower(p.until("<>(),"))
	kind := slices.Index(kindNames[:], name)
	if kind < 0 {
		return nil, fmt.Errorf("unknown name %q", name)
	}
	t := &Type{Kind: Kind(kind)}
	var err error
	if t.IsComplex() {
		err = p.parseChildren(t, depth)
	} else {
		err = p.parseParameters(t)
	}
	if err != nil {
		return nil, err
	}
	return t, t.Validate()
}

func (p *typeParser) parseParameters(t *Type) error {
	var parameters []*int
	switch t.Kind {
	case KindDecimal:
		t.Precision = 10
		parameters = []*int{&t.Precision, &t.Scale}
	case KindChar, KindVarchar:
		parameters = []*int{&t.Length}
	}
	if !p.accept("(") {
		return nil
	}
	for _, parameter := range parameters {
		var err error
		if *parameter, err = strconv.Atoi(p.until(",)")); err != nil {
			return err
		}
		if p.accept(")") {
			return nil
		}
		p.accept(",")
	}
	return fmt.Errorf("wrong parameters for %s", t.Kind)
}

func (p *typeParser) parseChildren(t *Type, depth int) error {
	if !p.accept("<") {
		return errors.New("missing <")
	}
	for !p.accept(">") {
		if len(t.Children) > 0 && !p.accept(",") {
			return errors.New("missing >")
		}
		if t.Kind == KindStruct {
			t.Names = append(t.Names, p.until(":"))
			p.accept(":")
		}
		child, err := p.parseType(depth + 1)
		if err != nil {
			return err
		}
		t.Children = append(t.Children, child)
	}
	if t.Kind == KindArray && len(t.Children) != 1 || t.Kind == KindMap && len(t.Children) != 2 {
		return fmt.Errorf("wrong number of types for %s", t.Kind)
	}
	return nil
}
