package jsontext

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// Texts with no raw control characters and no unknown escapes are valid just when
// encoding/json says so, and are printed with the same meaning.
func TestAgreesWithTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	tokens := strings.Split(`{|}|[|]|,|:| |"a"|"a":|"\u0061":|"longer than a word\n\"é"|"\ud83d\ude00"|1|0|-|.5|e2|true|null|{}|[]|[1,|{"k":`, "|")
	var d Document
	valid := 0
	for range 200000 {
		var text []byte
		for range 1 + r.IntN(7) {
			text = append(text, tokens[r.IntN(len(tokens))]...)
		}
		rest, ok := d.Parse(text)
		if ok = ok && len(rest) == 0; ok != json.Valid(text) {
			t.Fatalf("%s parses: %v", text, ok)
		}
		var want, got any
		if !ok || json.Unmarshal(text, &want) != nil {
			continue
		}
		valid++
		if printed := d.AppendJSON(nil, Root); json.Unmarshal(printed, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s is printed as %s", text, printed)
		}
	}
	if valid < 1000 {
		t.Errorf("only %d texts were valid", valid)
	}
}

func TestNoPrefixOfAnObjectParses(t *testing.T) {
	text := []byte(`{"a": [1.5e3, -0, {"b": "x\\\u00e9 and more"}, false], "c": null}`)
	var d Document
	for length := range text {
		if _, ok := d.Parse(bytes.Clone(text[:length])); ok {
			t.Errorf("%s parses", text[:length])
		}
	}
}
