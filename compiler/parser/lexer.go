package parser

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"hs2d/data/sqlerr"
)

type tokenKind uint8

const (
	endToken     tokenKind = iota
	wordToken              // a keyword or a name; value is in lower case
	quotedToken            // a name in backquotes; value is unquoted, in lower case
	stringToken            // value is unescaped
	numberToken            // value is in lower case, with its suffix
	symbolToken            // an operator or punctuation
	illegalToken           // value says what is wrong
)

type token struct {
	kind        tokenKind
	pos         sqlerr.Pos
	offset, end int
	value       string
	hint        string // the text of a /*+ ... */ comment just before the token
}

// symbols are in the order tried: each comes before its own prefixes.
var symbols = []string{
	",", "(", ")", ".", "<=>", "<=", "<>", ">=", "==", "!=", "||",
	"=", "<", ">", "+", "-", "*", "/", "%", "&", "|", "^", "~", "!", "[", "]", ":", ";", "$",
}

const byteOrderMark = '\uFEFF'

type lexer struct {
	text   string
	offset int
	pos    sqlerr.Pos
}

func (l *lexer) rest() string { return l.text[l.offset:] }

func (l *lexer) skip(bytes int) {
	for _, r := range l.rest()[:bytes] {
		l.pos.Column++
		if r == '\n' {
			l.pos = sqlerr.Pos{Line: l.pos.Line + 1}
		}
	}
	l.offset += bytes
}

func (l *lexer) next() token {
	t := token{hint: l.skipBlanks()}
	t.pos, t.offset = l.pos, l.offset
	var length int
	t.kind, t.value, length = l.scan()
	l.skip(length)
	t.end = l.offset
	return t
}

// skipBlanks passes white space and comments, and returns the last hint among them.
func (l *lexer) skipBlanks() (hint string) {
	for {
		l.skip(prefixLength(l.rest(), isBlank))
		switch rest := l.rest(); {
		case strings.HasPrefix(rest, "--"):
			l.skip(prefixLength(rest, func(r rune) bool { return r != '\n' && r != '\r' }))
		case strings.HasPrefix(rest, "/*"):
			comment, _, closed := strings.Cut(rest[2:], "*/")
			if !closed {
				return hint
			}
			if text, ok := strings.CutPrefix(strings.TrimSpace(comment), "+"); ok {
				hint = text
			}
			l.skip(len(comment) + len("/**/"))
		default:
			return hint
		}
	}
}

func (l *lexer) scan() (kind tokenKind, value string, length int) {
	rest := l.rest()
	first, width := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		return endToken, "", 0
	case first == '\'' || first == '"':
		return scanString(rest)
	case first == '`':
		return scanQuotedName(rest)
	case strings.HasPrefix(rest, "/*"):
		return illegalToken, "the comment is never closed", len(rest)
	}
	if length = l.numberLength(); length > 0 {
		return numberToken, strings.ToLower(rest[:length]), length
	}
	if length = prefixLength(rest, isWordPart); length > 0 {
		return wordToken, strings.ToLower(rest[:length]), length
	}
	for _, symbol := range symbols {
		if strings.HasPrefix(rest, symbol) {
			return symbolToken, symbol, len(symbol)
		}
	}
	if first >= utf8.RuneSelf {
		return illegalToken, fmt.Sprintf("character '%c' (%U) not supported here", first, first), width
	}
	return illegalToken, fmt.Sprintf("character %q not supported here", first), width
}

// numberLength measures the number that comes next, if one does. Hive lets a name
// begin with digits, so 1abc is none, and nor is the .2 of t.2.
func (l *lexer) numberLength() int {
	rest := l.rest()
	n := prefixLength(rest, isDigit)
	integer := true
	if strings.HasPrefix(rest[n:], ".") {
		fraction := prefixLength(rest[n+1:], isDigit)
		if n == 0 && (fraction == 0 || l.followsOperand()) {
			return 0
		}
		n, integer = n+1+fraction, false
	}
	if n == 0 {
		return 0
	}
	if exponent := exponentLength(rest[n:]); exponent > 0 {
		n, integer = n+exponent, false
	}
	suffix := rest[n : n+prefixLength(rest[n:], isWordPart)]
	if kind, ok := numberSuffixes[strings.ToLower(suffix)]; ok && (integer || kind.fractional) {
		return n + len(suffix)
	}
	if suffix != "" && !strings.ContainsAny(rest[:n], ".+-") {
		return 0
	}
	return n
}

func (l *lexer) followsOperand() bool {
	last, _ := utf8.DecodeLastRuneInString(l.text[:l.offset])
	return isWordPart(last) || strings.ContainsRune("`)]", last)
}

func exponentLength(text string) int {
	if len(text) < 2 || text[0] != 'e' && text[0] != 'E' {
		return 0
	}
	n := 1
	if text[1] == '+' || text[1] == '-' {
		n++
	}
	if digits := prefixLength(text[n:], isDigit); digits > 0 {
		return n + digits
	}
	return 0
}

func scanString(text string) (kind tokenKind, value string, length int) {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return stringToken, unescape(text[1:i]), i + 1
		}
	}
	return illegalToken, "the string is never closed", len(text)
}

func scanQuotedName(text string) (kind tokenKind, value string, length int) {
	for i := 1; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], "``"):
			i++
		case text[i] == '`':
			return quotedToken, strings.ToLower(strings.ReplaceAll(text[1:i], "``", "`")), i + 1
		}
	}
	return illegalToken, "the backquote is never closed", len(text)
}

func prefixLength(text string, belongs func(rune) bool) int {
	for i, r := range text {
		if !belongs(r) {
			return i
		}
	}
	return len(text)
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == byteOrderMark }

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isWordPart(r rune) bool { return unicode.IsLetter(r) || isDigit(r) || r == '_' }
