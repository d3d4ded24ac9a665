package parser

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// escapes are the letters that mean something after a backslash. \% and \_ keep
// the backslash, for LIKE to read.
var escapes = map[byte]string{
	'0': "\x00", 'b': "\b", 'n': "\n", 'r': "\r", 't': "\t", 'Z': "\x1a", '%': `\%`, '_': `\_`,
}

// unescape returns the value of what stands between a string literal's quotes.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var value strings.Builder
	for {
		plain, _, found := strings.Cut(text, `\`)
		value.WriteString(plain)
		if !found {
			return value.String()
		}
		text = text[len(plain):]
		if r, length := numericEscape(text); length > 0 {
			value.WriteRune(r)
			text = text[length:]
			continue
		}
		if meaning, ok := escapes[text[1]]; ok {
			value.WriteString(meaning)
		} else {
			value.WriteByte(text[1])
		}
		text = text[2:]
	}
}

// numericEscape reads \ooo (below 128), \uXXXX or a surrogate pair of the latter.
func numericEscape(text string) (r rune, length int) {
	const octalLength, unitLength = len(`\ooo`), len(`\uXXXX`)
	if len(text) >= octalLength {
		if code, err := strconv.ParseUint(text[1:octalLength], 8, 7); err == nil {
			return rune(code), octalLength
		}
	}
	unit := func(text string) (rune, bool) {
		if len(text) < unitLength || !strings.HasPrefix(text, `\u`) {
			return 0, false
		}
		code, err := strconv.ParseUint(text[2:unitLength], 16, 16)
		return rune(code), err == nil
	}
	first, ok := unit(text)
	if !ok {
		return 0, 0
	}
	if second, ok := unit(text[unitLength:]); ok {
		if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
			return pair, 2 * unitLength
		}
	}
	return first, unitLength
}

// QuoteString returns a string literal whose value is text.
func QuoteString(text string) string {
	literal := []byte{'\''}
	for _, b := range []byte(text) {
		switch {
		case b == '\'' || b == '\\':
			literal = append(literal, '\\', b)
		case b == '\t':
			literal = append(literal, `\t`...)
		case b == '\n':
			literal = append(literal, `\n`...)
		case b < ' ':
			literal = fmt.Appendf(literal, `\u%04x`, b)
		default:
			literal = append(literal, b)
		}
	}
	return string(append(literal, '\''))
}

// QuoteName returns name in backquotes.
func QuoteName(name string) string {
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}
