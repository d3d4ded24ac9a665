package xpath

import (
	"regexp"
	"slices"
	"strings"
)

// axis calls visit with nodes in the order in which predicates count them.
type axis func(nodes []node, from int, visit func(n int))

func self(_ []node, from int, visit func(int)) { visit(from) }

func parent(nodes []node, from int, visit func(int)) {
	if from > 0 {
		visit(nodes[from].parent)
	}
}

func ancestors(nodes []node, from int, visit func(int)) {
	for n := nodes[from].parent; n != none; n = nodes[n].parent {
		visit(n)
	}
}

// inside visits attributes as well as children. A step leaves out those that it does not want.
func inside(nodes []node, from int, visit func(int)) {
	for n := from + 1; n < nodes[from].after; n = nodes[n].after {
		visit(n)
	}
}

func descendants(nodes []node, from int, visit func(int)) {
	for n := from + 1; n < nodes[from].after; n++ {
		visit(n)
	}
}

func following(nodes []node, from int, visit func(int)) {
	for n := nodes[from].after; n < len(nodes); n++ {
		visit(n)
	}
}

func preceding(nodes []node, from int, visit func(int)) {
	for n := from - 1; n > 0; n-- {
		if nodes[n].after <= from {
			visit(n)
		}
	}
}

func siblings(of axis) axis {
	return func(nodes []node, from int, visit func(int)) {
		of(nodes, from, func(n int) {
			if nodes[n].parent == nodes[from].parent && nodes[from].kind != attributeNode {
				visit(n)
			}
		})
	}
}

func orSelf(of axis) axis {
	return func(nodes []node, from int, visit func(int)) {
		visit(from)
		of(nodes, from, visit)
	}
}

var axes = map[string]axis{
	"self": self, "parent": parent, "child": inside, "attribute": inside,
	"ancestor": ancestors, "ancestor-or-self": orSelf(ancestors),
	"descendant": descendants, "descendant-or-self": orSelf(descendants),
	"following": following, "following-sibling": siblings(following),
	"preceding": preceding, "preceding-sibling": siblings(preceding),
}

var nodeTests = map[string]nodeKind{"node": anyNode, "text": textNode, "comment": commentNode, "processing-instruction": instructionNode}

type step struct {
	axis       axis
	attributes bool // the axis is that of attributes
	kind       nodeKind
	name       string // "" for any
	predicates []Expr
}

var anyDepth = step{axis: orSelf(descendants), kind: anyNode}

func (s step) apply(d *Document, from []int) (selected []int) {
	for _, origin := range from {
		first := len(selected)
		s.axis(d.nodes, origin, func(n int) {
			node := &d.nodes[n]
			if d.steps--; (node.kind == attributeNode == s.attributes || n == origin) &&
				(s.kind == anyNode || s.kind == node.kind) && (s.name == "" || s.name == node.name.Local) {
				selected = append(selected, n)
			}
		})
		selected = selected[:first+len(filter(d, selected[first:], s.predicates))]
		if len(selected) > 2*len(d.nodes) {
			selected = ordered(selected)
		}
		if d.steps < 0 {
			return nil
		}
	}
	return ordered(selected)
}

// filter keeps, in place, the nodes that pass each predicate in turn.
func filter(d *Document, nodes []int, predicates []Expr) []int {
	for _, predicate := range predicates {
		kept := nodes[:0]
		for i, n := range nodes {
			v := predicate.eval(focus{d, n, i + 1, len(nodes)})
			if v.kind == number && v.number == float64(i+1) || v.kind != number && v.Bool() {
				kept = append(kept, n)
			}
		}
		nodes = kept
	}
	return nodes
}

func ordered(nodes []int) []int {
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

func selecting(nodes func(focus) []int) Expr {
	return Expr{nodeSet, func(f focus) Value { return Value{document: f.Document, nodes: nodes(f)} }}
}

var (
	contextNode = selecting(func(f focus) []int { return []int{f.node} })
	root        = selecting(func(focus) []int { return []int{0} })
	isName      = regexp.MustCompile(`^` + namePattern).MatchString
)

func (p *parser) path() Expr {
	var steps []step
	var predicates []Expr
	start, isPrimary := p.primary()
	switch after := p.peek(1); {
	case isPrimary:
		if predicates = p.predicates(); predicates == nil && !strings.HasPrefix(p.peek(0), "/") {
			return start
		}
		p.needNodes(start)
	case p.peek(0) == "/" && !isName(after) && !slices.Contains([]string{"*", "@", ".", ".."}, after):
		p.next()
		return root
	case strings.HasPrefix(p.peek(0), "/"):
		start = root
	default:
		start, steps = contextNode, append(steps, p.step())
	}
	for strings.HasPrefix(p.peek(0), "/") {
		if p.next() == "//" {
			steps = append(steps, anyDepth)
		}
		steps = append(steps, p.step())
	}
	return selecting(func(f focus) []int {
		nodes := filter(f.Document, start.eval(f).nodes, predicates)
		for _, s := range steps {
			nodes = s.apply(f.Document, nodes)
		}
		return nodes
	})
}

func (p *parser) step() step {
	axisName := "child"
	switch {
	case p.accept("."):
		return step{axis: self, kind: anyNode}
	case p.accept(".."):
		return step{axis: parent, kind: anyNode}
	case p.accept("@"):
		axisName = "attribute"
	case p.peek(1) == "::":
		axisName = p.next()
		p.next()
	}
	s := step{axis: axes[axisName], attributes: axisName == "attribute", kind: elementNode}
	if s.attributes {
		s.kind = attributeNode
	}
	name := p.next()
	switch kind, isNodeTest := nodeTests[name]; {
	case s.axis == nil:
		p.fail("unknown axis %s", axisName)
	case isNodeTest && p.accept("("):
		if s.kind = kind; kind == instructionNode && p.peek(0) != ")" {
			s.name = strings.Trim(p.next(), `"'`)
		}
		p.expect(")")
	case isName(name):
		s.name = name
	case name != "*":
		p.fail("unexpected %q", name)
	}
	s.predicates = p.predicates()
	return s
}

func (p *parser) predicates() (predicates []Expr) {
	for p.accept("[") {
		predicates = append(predicates, p.binary(0))
		p.expect("]")
	}
	return predicates
}
