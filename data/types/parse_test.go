package types

import (
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"INT":                               "int",
		"decimal":                           "decimal(10,0)",
		"decimal( 7 )":                      "decimal(7,0)",
		"map<string, array<decimal(38,2)>>": "map<string,array<decimal(38,2)>>",
		"struct<a:char(3),b c:uniontype<date,timestamp with local time zone>>": "struct<a:char(3),b c:uniontype<date,timestamp with local time zone>>",
	} {
		if got, err := Parse(text); err != nil || got.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{
		"", "integer8", "int(3)", "varchar", "char(256)", "decimal(39)", "decimal(3,4)", "decimal(1,1,1)", "array<int",
		"array<int,int>", "map<array<int>,int>", "int>", strings.Repeat("array<", 200) + "int" + strings.Repeat(">", 200),
	} {
		if got, err := Parse(text); err == nil {
			t.Errorf("Parse(%q) = %v", text, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("struct<a:map<varchar(3),array<decimal(5,2)>>>")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(parsed.String()); err != nil || !again.Equal(parsed) {
			t.Errorf("%q prints as %s, which reads as %v, %v", text, parsed, again, err)
		}
	})
}
