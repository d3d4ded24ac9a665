package parser

import (
	"strings"
	"unicode"

	"hs2d/compiler/ast"
)

// atResources reports whether ADD, LIST or DELETE of jars, files or archives is next.
func (p *parser) atResources() bool {
	return p.peek().is("add", "list", "delete") && p.ahead[1].is("jar", "jars", "file", "files", "archive", "archives")
}

func (p *parser) resources(span ast.Span) ast.Statement {
	s := &ast.Resources{Verb: p.expectAny("add", "list", "delete")}
	s.Kind = strings.TrimSuffix(p.peek().keyword(), "s")
	if s.Paths = p.remainingWords(); s.Verb == "add" && s.Paths == nil {
		p.unexpected("a path")
	}
	s.Span = p.finish(span)
	return s
}

// remainingWords takes the next token, and splits the text after it as a shell would,
// since paths are not SQL.
func (p *parser) remainingWords() []string {
	words, closed := Words(strings.TrimSuffix(strings.TrimSpace(p.lexer.text[p.peek().end:]), ";"))
	if !closed {
		p.fail(p.peek().pos, "a quote in the command is never closed")
	}
	for p.peek().kind != endToken {
		p.take()
	}
	return words
}

// Words splits a command at the spaces outside quotes, and reports whether its last quote is closed.
func Words(command string) (words []string, closed bool) {
	var (
		word  strings.Builder
		quote rune
		begun bool
	)
	for _, r := range command + " " {
		switch {
		case quote == 0 && (r == '\'' || r == '"'):
			quote, begun = r, true
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
			begun = true
		case begun:
			words, begun = append(words, word.String()), false
			word.Reset()
		}
	}
	return words, quote == 0
}
