package sqlerr

import (
	"fmt"
	"strings"
)

// Pos is a place in a statement. Lines count from 1 and columns from 0, as in
// Hive. The zero value is no place.
type Pos struct {
	Line, Column int
}

// Kind is one sort of error. errors.Is(err, kind) tells whether err is of it.
type Kind struct {
	Code  int
	State string
	// Exception is the Java class that Hive names first; some clients look for it.
	Exception string
	Text      string
}

func (k *Kind) Error() string { return k.Text }

// New returns an error of this kind with the given detail.
func (k *Kind) New(format string, args ...any) error {
	return k.At(Pos{}, format, args...)
}

// At returns an error of this kind that points into the statement.
func (k *Kind) At(pos Pos, format string, args ...any) error {
	return &Error{Kind: k, Pos: pos, Detail: fmt.Errorf(format, args...)}
}

// Error is one occurrence of a Kind.
type Error struct {
	Kind   *Kind
	Pos    Pos
	Detail error
}

// Error reads like `SemanticException [Error 10001]: Line 1:14 Table not found 'sales'`.
func (e *Error) Error() string {
	var words []string
	add := func(word string) {
		if word != "" {
			words = append(words, word)
		}
	}
	add(e.Kind.Exception)
	if e.Kind.Code >= firstNumbered && e.Kind.Code != genericCode {
		add(fmt.Sprintf("[Error %d]:", e.Kind.Code))
	}
	if e.Pos != (Pos{}) {
		line := "Line"
		if e.Kind == Parse {
			line = "line"
		}
		add(fmt.Sprintf("%s %d:%d", line, e.Pos.Line, e.Pos.Column))
	}
	add(e.Kind.Text)
	add(e.Detail.Error())
	return strings.Join(words, " ")
}

// Unwrap exposes the kind and whatever the detail wraps.
func (e *Error) Unwrap() []error { return []error{e.Kind, e.Detail} }
