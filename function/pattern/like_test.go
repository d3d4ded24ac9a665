package pattern

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"hs2d/data/types"
	"hs2d/data/vector"
)

func TestLikeAgreesWithRegularExpressions(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func(most int, pieces ...string) (text string) {
		for range r.IntN(most) {
			text += pieces[r.IntN(len(pieces))]
		}
		return text
	}
	translate := strings.NewReplacer(`\%`, "%", `\_`, "_", "%", ".*", "_", ".")
	for range 2000 {
		pattern := random(7, "a", "b", "ab", "é", "%", "%", "_", `\%`)
		re := regexp.MustCompile("(?s)^" + translate.Replace(pattern) + "$")
		texts := vector.New(types.String, 20)
		for i := range texts.Len {
			texts.SetString(i, random(12, "a", "a", "b", "é", "%", "\n"))
		}
		if r.IntN(2) == 0 {
			r.Shuffle(texts.Len, func(i, j int) { texts.Spans[i], texts.Spans[j] = texts.Spans[j], texts.Spans[i] })
		}
		out := vector.New(types.Boolean, texts.Len)
		if err := compileLike(pattern).matchAll([]*vector.Vector{texts}, out); err != nil {
			t.Fatal(err)
		}
		for i, got := range out.Bools {
			if got != re.Match(texts.BytesAt(i)) {
				t.Fatalf("%q like %q gives %v", texts.BytesAt(i), pattern, got)
			}
		}
	}
}
