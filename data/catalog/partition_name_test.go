package catalog

import (
	"slices"
	"testing"
)

func TestPartitionNames(t *testing.T) {
	keys := []Column{{Name: "day"}, {Name: "city"}}
	for name, values := range map[string][]string{
		"day=2024-01-01/city=北京":               {"2024-01-01", "北京"},
		"day=10%3A30/city=a b}":                {"10:30", "a b}"},
		"day=..%2F..%2Fetc/city=100%25":        {"../../etc", "100%"},
		"day=a%3Db/city=%0A%7F%5C%7B%5B%5D%5E": {"a=b", "\n\x7f\\{[]^"},
	} {
		if got := PartitionName(keys, values); got != name {
			t.Errorf("PartitionName(%q) = %q, want %q", values, got, name)
		}
		if _, got, err := ParsePartitionName(name); err != nil || !slices.Equal(got, values) {
			t.Errorf("ParsePartitionName(%q) = %q, %v", name, got, err)
		}
	}
	if got := PartitionName(keys, []string{""}); got != "day="+DefaultPartition {
		t.Errorf("the empty value is named %q", got)
	}
	if got := UnescapePathName("50%zz%4"); got != "50%zz%4" {
		t.Errorf("a bare %% became %q", got)
	}
	if _, _, err := ParsePartitionName("day=1/stray"); err == nil {
		t.Error("a step without = was accepted")
	}
}
