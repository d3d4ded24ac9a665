package pattern

import (
	"bytes"
	"unicode/utf8"
)

// likePattern is a pattern cut at each %. The first segment must begin the text and
// the last must end it. The others are found in order, each as early as it can be,
// so nothing is ever tried twice.
type likePattern struct {
	segments []segment
}

// segment is fixed texts with one character, a _, between each and the next.
type segment [][]byte

func compileLike(pattern string) *likePattern {
	var segments []segment
	var current segment
	var text []byte
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\' && i+1 < len(pattern) && (pattern[i+1] == '%' || pattern[i+1] == '_'):
			i++
			text = append(text, pattern[i])
		case c == '_':
			current, text = append(current, text), nil
		case c == '%':
			segments, current, text = append(segments, append(current, text)), nil, nil
		default:
			text = append(text, c)
		}
	}
	return &likePattern{append(segments, append(current, text))}
}

func (p *likePattern) matches(text []byte) bool {
	text, ok := p.segments[0].cutPrefix(text)
	last := len(p.segments) - 1
	if !ok || last == 0 {
		return ok && len(text) == 0
	}
	if text, ok = p.segments[last].cutSuffix(text); !ok {
		return false
	}
	for _, s := range p.segments[1:last] {
		if text, ok = s.cutThrough(text); !ok {
			return false
		}
	}
	return true
}

func (s segment) cutPrefix(text []byte) (rest []byte, ok bool) {
	for i, fixed := range s {
		if i > 0 {
			_, size := utf8.DecodeRune(text)
			if text = text[size:]; size == 0 {
				return nil, false
			}
		}
		if len(fixed) > 0 && (len(text) < len(fixed) || text[0] != fixed[0] || string(text[:len(fixed)]) != string(fixed)) {
			return nil, false
		}
		text = text[len(fixed):]
	}
	return text, true
}

func (s segment) cutSuffix(text []byte) (rest []byte, ok bool) {
	for i := len(s) - 1; ; i-- {
		if len(s[i]) > 0 && !bytes.HasSuffix(text, s[i]) {
			return nil, false
		}
		if text = text[:len(text)-len(s[i])]; i == 0 {
			return text, true
		}
		_, size := utf8.DecodeLastRune(text)
		if text = text[:len(text)-size]; size == 0 {
			return nil, false
		}
	}
}

// cutThrough returns what follows the first occurrence of s.
func (s segment) cutThrough(text []byte) (rest []byte, ok bool) {
	for {
		at := bytes.Index(text, s[0])
		if at < 0 {
			return nil, false
		}
		if len(s) == 1 {
			return text[at+len(s[0]):], true
		}
		if rest, ok = s.cutPrefix(text[at:]); ok || at == len(text) {
			return rest, ok
		}
		_, size := utf8.DecodeRune(text[at:])
		text = text[at+size:]
	}
}
