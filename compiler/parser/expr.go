package parser

import "hs2d/compiler/ast"

type precedence int

// From loosest to tightest.
const (
	orLevel precedence = iota + 1
	andLevel
	notLevel
	equalLevel
	compareLevel // also LIKE, IN and BETWEEN
	isLevel
	bitOrLevel
	bitAndLevel
	concatLevel
	addLevel
	multiplyLevel
	bitXorLevel
	signLevel
)

// infix has the words and symbols that may follow an operand. Those with no
// operator have a production of their own.
var infix = map[string]struct {
	level precedence
	op    ast.Operator
}{
	"or": {orLevel, ast.Or}, "and": {andLevel, ast.And},
	"=": {equalLevel, ast.Equal}, "==": {equalLevel, ast.Equal}, "<=>": {equalLevel, ast.NullSafeEqual},
	"<>": {equalLevel, ast.NotEqual}, "!=": {equalLevel, ast.NotEqual},
	"<": {compareLevel, ast.Less}, "<=": {compareLevel, ast.LessOrEqual},
	">": {compareLevel, ast.Greater}, ">=": {compareLevel, ast.GreaterOrEqual},
	"rlike": {compareLevel, ast.RLike}, "regexp": {compareLevel, ast.RLike},
	"like": {compareLevel, ast.Like}, "in": {level: compareLevel}, "between": {level: compareLevel},
	"not": {level: compareLevel}, "!": {level: compareLevel}, "is": {level: isLevel},
	"|": {bitOrLevel, ast.BitOr}, "&": {bitAndLevel, ast.BitAnd}, "||": {level: concatLevel},
	"+": {addLevel, ast.Plus}, "-": {addLevel, ast.Minus},
	"*": {multiplyLevel, ast.Times}, "/": {multiplyLevel, ast.Divide},
	"%": {multiplyLevel, ast.Modulo}, "div": {multiplyLevel, ast.Div},
	"^": {bitXorLevel, ast.BitXor},
}

// isTests has the positive and the negative operator for each word after IS.
var isTests = map[string][2]ast.Operator{
	"null":    {ast.IsNull, ast.IsNotNull},
	"unknown": {ast.IsNull, ast.IsNotNull},
	"true":    {ast.IsTrue, ast.IsNotTrue},
	"false":   {ast.IsFalse, ast.IsNotFalse},
}

func (p *parser) expr() ast.Expr { return p.exprAbove(0) }

func (p *parser) exprList() []ast.Expr { return list(p, p.expr) }

// exprAfter reads the expression of a clause such as WHERE, if the clause is next.
func (p *parser) exprAfter(keyword string) ast.Expr {
	if !p.accept(keyword) {
		return nil
	}
	return p.expr()
}

// exprAbove reads an expression whose operators all bind tighter than floor.
func (p *parser) exprAbove(floor precedence) ast.Expr {
	defer p.leave(p.enter())
	span := p.start()
	return p.operations(span, p.prefixed(), floor)
}

// operations reads the rest of an expression whose first operand is left.
func (p *parser) operations(span ast.Span, left ast.Expr, floor precedence) ast.Expr {
	for infix[p.peek().keyword()].level > floor {
		p.deepen()
		left = p.operation(span, left)
	}
	return left
}

func (p *parser) prefixed() ast.Expr {
	span := p.start()
	if p.acceptAny("not", "!") != "" {
		operand := p.exprAbove(notLevel)
		return p.negated(span, operand)
	}
	if sign := p.acceptAny("+", "-", "~"); sign != "" {
		operand := p.exprAbove(signLevel)
		return &ast.Unary{Span: p.finish(span), Op: ast.Operator(sign), Operand: operand}
	}
	return p.suffixes(span, p.operand())
}

func (p *parser) negated(span ast.Span, operand ast.Expr) ast.Expr {
	return &ast.Unary{Span: p.finish(span), Op: ast.Not, Operand: operand}
}

// operation reads the operator after left, and whatever else belongs to it.
func (p *parser) operation(span ast.Span, left ast.Expr) ast.Expr {
	word := p.take().value
	operator := infix[word]
	switch word {
	case "and", "or":
		operands := p.chain(left, word)
		return &ast.Logical{Span: p.finish(span), Op: operator.op, Operands: operands}
	case "||":
		operands := p.chain(left, word)
		return &ast.Call{Span: p.finish(span), Name: "concat", Args: operands}
	case "not", "!":
		if !p.peek().is("in", "between", "like", "rlike", "regexp") {
			p.unexpected("IN, BETWEEN, LIKE or RLIKE")
		}
		return p.negated(span, p.operation(span, left))
	case "is":
		return p.isTest(span, left)
	case "in":
		return p.in(span, left)
	case "between":
		low := p.exprAbove(isLevel)
		p.expect("and")
		high := p.exprAbove(isLevel)
		return &ast.Between{Span: p.finish(span), Value: left, Low: low, High: high}
	}
	if operator.level <= compareLevel && p.peek().is("any", "some", "all") && p.ahead[1].is("(") {
		return p.quantified(span, operator.op, left)
	}
	right := p.exprAbove(operator.level)
	return &ast.Binary{Span: p.finish(span), Op: operator.op, Left: left, Right: right}
}

// chain reads all the operands of one operator into a flat list.
func (p *parser) chain(first ast.Expr, word string) []ast.Expr {
	operands := []ast.Expr{first}
	for more := true; more; more = p.accept(word) {
		operands = append(operands, p.exprAbove(infix[word].level))
	}
	return operands
}

func (p *parser) isTest(span ast.Span, operand ast.Expr) ast.Expr {
	not := p.acceptAny("not", "!") != ""
	if p.accept("distinct", "from") {
		right := p.exprAbove(isLevel)
		same := &ast.Binary{Span: p.finish(span), Op: ast.NullSafeEqual, Left: operand, Right: right}
		if not {
			return same
		}
		return p.negated(span, same)
	}
	tests := isTests[p.expectAny("null", "true", "false", "unknown")]
	if not {
		return &ast.Unary{Span: p.finish(span), Op: tests[1], Operand: operand}
	}
	return &ast.Unary{Span: p.finish(span), Op: tests[0], Operand: operand}
}

func (p *parser) in(span ast.Span, value ast.Expr) ast.Expr {
	items, query := p.listOrQuery()
	if query != nil {
		return &ast.InQuery{Span: p.finish(span), Value: value, Query: query}
	}
	return &ast.In{Span: p.finish(span), Value: value, List: items}
}

func (p *parser) quantified(span ast.Span, op ast.Operator, value ast.Expr) ast.Expr {
	all := p.take().value == "all"
	if op != ast.Like {
		query := enclosed(p, p.query)
		return &ast.Quantified{Span: p.finish(span), Op: op, All: all, Value: value, Query: query}
	}
	call := &ast.Call{Name: "likeany", Args: append([]ast.Expr{value}, enclosed(p, p.exprList)...)}
	if all {
		call.Name = "likeall"
	}
	call.Span = p.finish(span)
	return call
}

// listOrQuery reads parentheses that hold either expressions or a query.
func (p *parser) listOrQuery() (items []ast.Expr, query *ast.Query) {
	p.expect("(")
	span := p.start()
	if p.atQuery() {
		query = p.query()
	} else {
		items = p.exprList()
		if first, ok := items[0].(*ast.Subquery); ok && len(items) == 1 {
			items, query = nil, p.queryAfter(span, first.Query)
		}
	}
	p.expect(")")
	return items, query
}

// suffixes reads an operand's subscripts and fields.
func (p *parser) suffixes(span ast.Span, base ast.Expr) ast.Expr {
	for {
		switch {
		case p.accept("["):
			index := p.expr()
			p.expect("]")
			base = &ast.Index{Span: p.finish(span), Base: base, Index: index}
		case p.at(".", "*"):
			qualifier := p.qualifier(base)
			p.expect(".", "*")
			return &ast.Star{Span: p.finish(span), Qualifier: qualifier}
		case p.accept("."):
			name := p.name(p.anyWord)
			base = &ast.Field{Span: p.finish(span), Base: base, Name: name}
		default:
			return base
		}
		p.deepen()
	}
}

func (p *parser) qualifier(e ast.Expr) []string {
	switch e := e.(type) {
	case *ast.Name:
		return []string{e.Name}
	case *ast.Field:
		return append(p.qualifier(e.Base), e.Name.Name)
	}
	p.fail(e.Pos(), "only a name can stand before .*")
	return nil
}

func (p *parser) name(read func() ast.Ident) ast.Name {
	quoted := p.peek().kind == quotedToken
	ident := read()
	return ast.Name{Span: ident.Span, Name: ident.Name, Quoted: quoted}
}

func (p *parser) operand() ast.Expr {
	span := p.start()
	if constant := p.constant(); constant != nil {
		return constant
	}
	switch {
	case p.at("("):
		return p.parenthesized()
	case p.accept("*"):
		return &ast.Star{Span: p.finish(span)}
	case p.accept("case"):
		return p.caseExpr(span)
	case p.accept("cast", "("):
		return p.cast(span)
	case p.at("exists", "("):
		p.take()
		query := enclosed(p, p.query)
		return &ast.Exists{Span: p.finish(span), Query: query}
	case p.peek().is("current_date", "current_timestamp") && !p.ahead[1].is("("):
		name := p.take().value
		return &ast.Call{Span: p.finish(span), Name: name}
	case !p.peek().isName():
		p.unexpected("an expression")
	}
	name := p.name(p.ident)
	switch {
	case p.at("("):
		return p.call(span, "", name.Name)
	case p.at(".") && p.ahead[1].isName() && p.ahead[2].is("("):
		p.take()
		return p.call(span, name.Name, p.ident().Name)
	}
	return &name
}

func (p *parser) parenthesized() ast.Expr {
	span := p.start()
	items, query := p.listOrQuery()
	switch {
	case query != nil:
		return &ast.Subquery{Span: p.finish(span), Query: query}
	case len(items) > 1:
		return &ast.Tuple{Span: p.finish(span), Items: items}
	}
	return p.maybeInterval(span, items[0])
}

func (p *parser) caseExpr(span ast.Span) ast.Expr {
	node := &ast.Case{}
	if !p.at("when") {
		node.Operand = p.expr()
	}
	for len(node.Whens) == 0 || p.at("when") {
		p.expect("when")
		condition := p.expr()
		p.expect("then")
		node.Whens = append(node.Whens, ast.When{Condition: condition, Result: p.expr()})
	}
	node.Else = p.exprAfter("else")
	p.expect("end")
	node.Span = p.finish(span)
	return node
}

func (p *parser) cast(span ast.Span) ast.Expr {
	node := &ast.Cast{Value: p.expr()}
	p.expect("as")
	node.Type = p.dataType().WithLowerCaseNames()
	if p.accept("format") {
		node.Format = p.stringLiteral(p.start(), ast.StringLiteral)
	}
	p.expect(")")
	node.Span = p.finish(span)
	return node
}
