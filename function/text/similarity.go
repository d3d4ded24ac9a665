package text

import (
	"unicode"

	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

var soundex = &function.Function{
	Name: "soundex", Class: function.GenericUDF + "GenericUDFSoundex",
	Usage:    "soundex(text)",
	Doc:      "Returns the American Soundex code of a name, or NULL if a letter outside A to Z is met.",
	Examples: []function.Example{{SQL: "soundex('Robert')", Want: "R163"}},
	Scalar:   function.TextFirst(1, function.Generic(function.Overload{Args: oneString, Result: types.String, Kernel: function.UnaryText(appendSoundex)})),
}

// soundexDigits has the digit of each letter: 0 parts equal digits, and - does not.
const soundexDigits = "0123012-02245501262301-202"

func appendSoundex(dst []byte, name string) ([]byte, bool) {
	start, previous := len(dst), byte(0)
	for _, r := range name {
		if !unicode.IsLetter(r) {
			continue
		}
		if r = unicode.ToUpper(r); r > 'Z' {
			return dst, false
		}
		digit := soundexDigits[r-'A']
		switch {
		case len(dst) == start:
			dst = append(dst, byte(r))
		case digit == '-':
			continue
		case digit != '0' && digit != previous:
			dst = append(dst, digit)
		}
		if previous = digit; len(dst) == start+4 {
			break
		}
	}
	for len(dst) > start && len(dst) < start+4 {
		dst = append(dst, '0')
	}
	return dst, true
}

// maxEditCells bounds the product of the lengths that levenshtein takes, and so its time.
const maxEditCells = 1 << 30

var levenshtein = &function.Function{
	Name: "levenshtein", Class: function.GenericUDF + "GenericUDFLevenshtein",
	Usage:    "levenshtein(a, b)",
	Doc:      "Counts the fewest insertions, deletions and replacements of a character that turn a into b.",
	Examples: []function.Example{{SQL: "levenshtein('flaw', 'lawn')", Want: "2"}},
	Scalar: function.TextFirst(2, function.Generic(function.Overload{
		Args: twoStrings, Result: types.Int,
		Slow: func(ctx *function.Context) function.Kernel { return ctx.EachSlowRow(new(editTable).row) },
	})),
}

// editTable keeps one line of the table of distances between prefixes.
type editTable struct {
	b     []rune
	costs []int32
}

func (t *editTable) row(args []*vector.Vector, i int, out *vector.Vector) error {
	a, b := args[0].StringAt(i), args[1].StringAt(i)
	if len(a)*len(b) > maxEditCells {
		return sqlerr.Execution.New("levenshtein: the product of the lengths, %d and %d, is above %d", len(a), len(b), maxEditCells)
	}
	t.b, t.costs = t.b[:0], t.costs[:0]
	for _, r := range b {
		t.b, t.costs = append(t.b, r), append(t.costs, int32(len(t.b)+1))
	}
	costs, line, cost := t.costs[:len(t.b)], int32(0), int32(len(t.b))
	for _, r := range a {
		diagonal := line
		line++
		cost = line
		for j, other := range t.b {
			cost = min(cost+1, costs[j]+1, diagonal+int32(vector.Bit(r != other)))
			diagonal, costs[j] = costs[j], cost
		}
	}
	out.Ints[i] = int64(cost)
	return nil
}
