package optimizer

import "hs2d/plan"

// joinTree is one way to join some relations of a graph. Rows stream from one
// relation, the spine, past the tables that the others are built into.
type joinTree struct {
	relations relationSet
	// left streams and right is built. Both are nil for one relation.
	left, right *joinTree
	// attached is the relation whose attachment this join is, and is nil for an inner join.
	attached *relation

	rows, width float64
	spine       relationSet
	// A runtime filter from a join above cuts the streaming cost, and leaves the fixed one.
	fixed, streaming float64
	// scanned is the spine's rows that the filters so far let through.
	scanned float64
}

func (t *joinTree) cost() float64 { return t.fixed + t.streaming }

func (g *joinGraph) leaf(i int) *joinTree {
	r, set := g.relations[i], relationSet(1)<<i
	return &joinTree{
		relations: set, spine: set, rows: r.estimate.rows, width: width(r.node.Columns()),
		streaming: r.estimate.work, scanned: r.estimate.rows,
	}
}

// waiting returns the relation that t is, if it can only be joined by its attachment.
func (g *joinGraph) waiting(t *joinTree) *relation {
	if t.left == nil && g.relation(t.relations).attachment != nil {
		return g.relation(t.relations)
	}
	return nil
}

// join prices the join of a streaming and a built tree. It declines if that is not
// allowed, or if nothing connects the two and cross is not set.
func (g *joinGraph) join(left, right *joinTree, cross bool) (joinTree, bool) {
	t := joinTree{
		relations: left.relations | right.relations, left: left, right: right,
		spine: left.spine, width: left.width + right.width,
	}
	kind, p, ok := g.pair(&t, cross)
	if !ok {
		return t, false
	}
	matches := p.rows(kind, left.rows, right.rows)
	t.rows = matches
	if t.attached != nil {
		for i := range g.predicates {
			if g.predicates[i].dueAt(&t) {
				t.rows *= g.predicates[i].selectivity
			}
		}
	}
	t.rows = max(t.rows, 1)

	filter := 1.0
	if onlyMatches(kind) || kind == plan.RightJoin || kind == plan.RightAntiJoin {
		filter = p.runtimeFilter(right.rows)
	}
	perRow := probeCost(right.rows)
	if len(p.keys) == 0 {
		perRow = costOfCompare * right.rows
	} else if p.residual < 1 {
		perRow += costOfCompare * right.rows * p.keySelectivity() / filter
	}
	t.fixed = left.fixed + right.cost() + buildCost(right.rows, right.width)
	t.streaming = filter*(left.streaming+left.rows*perRow) + matches*(costOfEmit+t.width*costOfRead/2)
	t.scanned = left.scanned * filter
	if filter < 1 {
		t.streaming += left.scanned * costOfHint
	}
	switch kind {
	case plan.SemiJoin, plan.AntiJoin, plan.MarkJoin:
		t.width = left.width
	case plan.RightSemiJoin, plan.RightAntiJoin:
		t.width = right.width
		fallthrough
	case plan.RightJoin:
		t.spine, t.fixed, t.streaming, t.scanned = 0, t.cost(), 0, 0
	}
	return t, true
}

// pair works out the kind of join that t is, and how its sides match.
func (g *joinGraph) pair(t *joinTree, cross bool) (plan.JoinKind, pairing, bool) {
	streamed, built := g.waiting(t.left), g.waiting(t.right)
	switch {
	case streamed != nil && built != nil:
		return 0, pairing{}, false
	case built != nil:
		t.attached = built
		p := pairing{keys: append(g.scratch[:0], built.pairing.keys...), residual: built.pairing.residual}
		for i, owner := range built.keyOwners {
			p.keys[i].left.filterable = p.keys[i].left.filterable && owner == t.spine
		}
		g.scratch = p.keys
		return built.attachment.Kind, p, t.left.relations.has(built.needs)
	case streamed != nil:
		t.attached = streamed
		kind, ok := mirrors[streamed.attachment.Kind]
		if !ok || !t.right.relations.has(streamed.needs) || len(streamed.pairing.keys) == 0 {
			return 0, pairing{}, false
		}
		return kind, streamed.pairing.mirrored(), true
	}
	p, connected := g.innerPairing(t)
	return plan.InnerJoin, p, connected || cross
}

func (g *joinGraph) innerPairing(t *joinTree) (p pairing, connected bool) {
	p = pairing{keys: g.scratch[:0], residual: 1}
	for _, class := range g.classes {
		if set := classRelations(class); set&t.left.relations != 0 && set&t.right.relations != 0 {
			p.keys = append(p.keys, keyPair{representative(class, t.left), representative(class, t.right)})
		}
	}
	for i := range g.predicates {
		predicate := &g.predicates[i]
		if !predicate.dueAt(t) {
			continue
		}
		connected = true
		key, owner := predicate.key, predicate.left
		switch {
		case predicate.left == 0 || predicate.right == 0:
			p.residual *= predicate.selectivity
			continue
		case t.left.relations.has(predicate.right) && t.right.relations.has(predicate.left):
			key, owner = keyPair{key.right, key.left}, predicate.right
		case !t.left.relations.has(predicate.left) || !t.right.relations.has(predicate.right):
			p.residual *= predicate.selectivity
			continue
		}
		key.left.filterable = key.left.filterable && owner == t.spine
		p.keys = append(p.keys, key)
	}
	g.scratch = p.keys
	return p, connected || len(p.keys) > 0
}

// dueAt reports whether t is the first tree in which the predicate can be checked.
func (p *predicate) dueAt(t *joinTree) bool {
	return t.relations.has(p.relations) && !t.left.holds(p.relations) && !t.right.holds(p.relations)
}

// holds reports whether t has checked the predicates on some relations. One relation
// alone has checked none.
func (t *joinTree) holds(set relationSet) bool { return t.left != nil && t.relations.has(set) }

// representative describes the value that the members of a class have in t. It is the
// spine's column if there is one, since runtime filters reach that.
func representative(class []member, t *joinTree) columnEstimate {
	var result columnEstimate
	for i := range class {
		m := &class[i]
		switch {
		case !t.relations.has(m.relation):
		case result.column == nil:
			result = m.columnEstimate
			result.filterable = m.filterable && m.relation == t.spine
			if t.rows < m.survivors/2 {
				result.thinned, result.distinct = true, min(m.distinct, t.rows)
			}
		case m.relation == t.spine:
			result = keyPair{m.columnEstimate, result}.merged()
		default:
			result = keyPair{result, m.columnEstimate}.merged()
		}
	}
	return result
}
