package reflect

import (
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"hs2d/data/charset"
	"hs2d/data/types"
	"hs2d/function"
)

// withCharset binds a method of a text and the name of a character set, which is UTF-8 unless given.
func withCharset(f func(dst []byte, text string, set encoding.Encoding) ([]byte, bool)) func(function.Call) (*function.Scalar, error) {
	named := func() function.Kernel {
		sets := function.NewMemo(charset.Named)
		return function.BinaryText(func(dst []byte, text, name string) ([]byte, bool) {
			set, err := sets.Get(name)
			if err != nil {
				return dst, false
			}
			return f(dst, text, set)
		})()
	}
	return function.Overloads(
		form(types.String, function.UnaryText(func(dst []byte, text string) ([]byte, bool) { return f(dst, text, unicode.UTF8) }), types.String),
		form(types.String, named, types.String, types.String),
	)
}

// appendURLDecoded reads each run of %xx in the character set, and leaves other characters as they are.
func appendURLDecoded(dst []byte, text string, set encoding.Encoding) ([]byte, bool) {
	for text != "" {
		run := 0
		for run < len(text) && text[run] == '%' {
			run = min(run+len("%xx"), len(text))
		}
		if run == 0 {
			if dst = append(dst, text[0]); text[0] == '+' {
				dst[len(dst)-1] = ' '
			}
			text = text[1:]
			continue
		}
		decoded, err := url.PathUnescape(text[:run])
		if err == nil && (set != unicode.UTF8 || !utf8.ValidString(decoded)) {
			decoded, err = set.NewDecoder().String(decoded)
		}
		if err != nil {
			return dst, false
		}
		dst, text = append(dst, decoded...), text[run:]
	}
	return dst, true
}

func appendURLEncoded(dst []byte, text string, set encoding.Encoding) ([]byte, bool) {
	for _, r := range text {
		if r == ' ' {
			dst = append(dst, '+')
			continue
		}
		if uint32((r|0x20)-'a') < 26 || strings.ContainsRune("0123456789.-*_", r) {
			dst = append(dst, byte(r))
			continue
		}
		encoded, err := set.NewEncoder().String(string(r))
		if err != nil {
			encoded = "?"
		}
		for _, c := range []byte(encoded) {
			dst = fmt.Appendf(dst, "%%%02X", c)
		}
	}
	return dst, true
}
