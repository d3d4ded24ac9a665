package plan

import (
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
)

// PartitionValues reads the values of a partition key of type t. Pruning and scans
// must agree on them. A text that is no such value gives NULL, so the default
// partition is NULL unless the key is a string.
func PartitionValues(t *types.Type, texts ...string) *vector.Vector {
	values, set := vector.New(t, len(texts)), value.Setter(t)
	for i, text := range texts {
		set(values, i, []byte(text))
	}
	return values
}
