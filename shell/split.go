package shell

import (
	"regexp"
	"strings"
)

// statement is one statement of a script, without its semicolon.
type statement struct {
	text string
	line int // where it begins
}

// plainOpening begins the statements whose arguments are not SQL, so that the
// /* of a path and the -- of an option open no comment.
var plainOpening = regexp.MustCompile(`(?i)^(!|(set|dfs|source|add)\s)`)

// splitter cuts lines into statements at the semicolons outside quotes and comments.
type splitter struct {
	text   strings.Builder // of the statement so far; comments before it are dropped
	start  int
	line   int
	plain  bool
	closer string // what ends the quote or comment that is open
}

// pending reports whether a statement or comment is unfinished.
func (s *splitter) pending() bool { return s.text.Len() > 0 || s.closer != "" }

// feed takes a line without its line break, and returns the statements that it ends.
func (s *splitter) feed(line string) []statement {
	var ended []statement
	s.line++
	for rest := line + "\n"; rest != ""; {
		if s.text.Len() == 0 && s.closer == "" {
			if rest = strings.TrimLeft(rest, " \t\r\n"); rest == "" {
				break
			}
			s.start, s.plain = s.line, plainOpening.MatchString(rest)
		}
		var ends bool
		if rest, ends = s.step(rest); ends {
			ended = append(ended, s.flush()...)
		}
	}
	if strings.HasPrefix(s.text.String(), "!") { // a shell command needs no semicolon
		ended = append(ended, s.flush()...)
	}
	return ended
}

// step consumes the start of rest, and reports whether that ended the statement.
func (s *splitter) step(rest string) (left string, ends bool) {
	length, comment := 1, s.closer == "*/"
	switch {
	case s.closer != "" && strings.HasPrefix(rest, s.closer):
		length, s.closer = len(s.closer), ""
	case s.closer != "":
		if rest[0] == '\\' && s.closer != "`" && !comment {
			length = 2
		}
	case rest[0] == ';':
		return rest[1:], true
	case strings.HasPrefix(rest, `\;`):
		rest = rest[1:]
	case strings.ContainsRune("'\"`", rune(rest[0])):
		s.closer = rest[:1]
	case s.plain:
	case strings.HasPrefix(rest, "--"):
		length, comment = len(rest), true
	case strings.HasPrefix(rest, "/*"):
		length, comment, s.closer = 2, true, "*/"
	}
	if !comment || s.text.Len() > 0 {
		s.text.WriteString(rest[:length])
	}
	return rest[length:], false
}

// flush ends the statement so far, if there is one.
func (s *splitter) flush() []statement {
	text, start := strings.TrimSpace(s.text.String()), s.start
	if text == "" && s.closer == "*/" {
		text = "/*" // the parser says that it is never closed
	}
	*s = splitter{line: s.line}
	if text == "" {
		return nil
	}
	return []statement{{text, start}}
}
