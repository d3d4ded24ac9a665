package catalog

import (
	"fmt"
	"strconv"
	"strings"
)

// NewPartition returns a partition with the table's storage, in its usual folder.
func (t *Table) NewPartition(values []string) *Partition {
	p := &Partition{Values: values, Storage: t.Storage.Clone(), Properties: map[string]string{}}
	if t.Storage.Location != "" {
		p.Storage.Location = strings.TrimSuffix(t.Storage.Location, "/") + "/" + PartitionName(t.PartitionKeys, values)
	}
	return p
}

// PartitionName returns key=value/key=value, which is both a partition's name in
// the metastore and its folder under the table's. There may be fewer values than keys.
func PartitionName(keys []Column, values []string) string {
	steps := make([]string, len(values))
	for i, value := range values {
		if value == "" {
			value = DefaultPartition
		}
		steps[i] = EscapePathName(keys[i].Name) + "=" + EscapePathName(value)
	}
	return strings.Join(steps, "/")
}

// PartitionNames returns the name of each of some partitions of the table.
func (t *Table) PartitionNames(partitions []*Partition) []string {
	names := make([]string, len(partitions))
	for i, p := range partitions {
		names[i] = PartitionName(t.PartitionKeys, p.Values)
	}
	return names
}

// ParsePartitionName undoes [PartitionName].
func ParsePartitionName(name string) (keys, values []string, err error) {
	for step := range strings.SplitSeq(name, "/") {
		key, value, _ := strings.Cut(step, "=")
		if key == "" || value == "" {
			return nil, nil, fmt.Errorf("%q is not a partition name of the form key=value", name)
		}
		keys = append(keys, UnescapePathName(key))
		values = append(values, UnescapePathName(value))
	}
	return keys, values, nil
}

// EscapePathName writes as %XX the characters that Hive keeps out of folder names.
func EscapePathName(text string) string {
	var escaped strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' || c == 0x7f || strings.IndexByte(`"#%'*/:=?\{[]^`, c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

// UnescapePathName undoes [EscapePathName]. A % without two hex digits stands for itself.
func UnescapePathName(name string) string {
	var text strings.Builder
	for i := 0; i < len(name); i++ {
		if name[i] == '%' && i+2 < len(name) {
			if code, err := strconv.ParseUint(name[i+1:i+3], 16, 8); err == nil {
				text.WriteRune(rune(code))
				i += 2
				continue
			}
		}
		text.WriteByte(name[i])
	}
	return text.String()
}
