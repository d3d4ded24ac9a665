package binder

import (
	"math"
	"slices"

	"hs2d/compiler/ast"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/plan"
)

// sample applies the TABLESAMPLE of e, if it has one. source is the relation's node if
// that is a table's scan, and nil for a view or a common table expression.
func (b *binder) sample(input *relation, e *ast.Table, source *plan.Scan) (*relation, error) {
	sample := e.Sample
	switch {
	case sample == nil:
		return input, nil
	case sample.Kind == ast.SampleBucket:
		return b.sampleBucket(input, e, source)
	case source == nil:
		return nil, sqlerr.Unsupported.At(sample.Pos(), "sampling a share of '%s', which has no files; use BUCKET ... ON or LIMIT", e.Name)
	case sample.Percent < 0 || sample.Percent > 100:
		return nil, sqlerr.Semantic.At(sample.Pos(), "Sampling percentage should be between 0 and 100")
	case sample.Percent == 0 && sample.Count == 0:
		input.node = filter(source, plan.Bool(false))
	case sample.Kind == ast.SamplePercent:
		source.Sample = &plan.Sample{Percent: sample.Percent}
	case sample.Kind == ast.SampleRows:
		source.Sample = &plan.Sample{Rows: sample.Count}
	default:
		source.Sample = &plan.Sample{Bytes: sample.Count}
	}
	return input, nil
}

// sampleBucket keeps the rows whose hash falls into one bucket. If the table is bucketed
// the same way, it also reads only the files that can hold them.
func (b *binder) sampleBucket(input *relation, e *ast.Table, source *plan.Scan) (*relation, error) {
	sample := e.Sample
	switch {
	case sample.Bucket > sample.OutOf:
		return nil, sqlerr.SampleNumerator.At(sample.Pos(), "%s", e.Name)
	case sample.Bucket < 1 || sample.OutOf > math.MaxInt32:
		return nil, sqlerr.Semantic.At(sample.Pos(), "Buckets are numbered from 1 to at most %d", math.MaxInt32)
	}
	keys, err := b.siteIn(input, nil).exprs(sample.On)
	if err != nil {
		return nil, err
	}
	hashFunction := "hash"
	if source != nil && source.Table.Storage.Buckets > 0 {
		storage := source.Table.Storage
		var bucketedBy []plan.Expr
		for _, name := range storage.BucketColumns {
			if i := catalog.ColumnIndex(storage.Columns, name); i >= 0 {
				bucketedBy = append(bucketedBy, source.Output[i])
			}
		}
		if keys == nil {
			keys = bucketedBy
		}
		buckets := int64(storage.Buckets)
		if slices.Equal(keys, bucketedBy) && (buckets%sample.OutOf == 0 || sample.OutOf%buckets == 0) {
			source.Sample = &plan.Sample{Bucket: int(sample.Bucket), OutOf: int(sample.OutOf)}
		}
		if source.Table.Properties["bucketing_version"] == "2" {
			hashFunction = "murmur_hash"
		}
	}
	if keys == nil {
		return nil, sqlerr.SampleNeedsExpression.At(sample.Pos(), "%s", e.Name)
	}
	bucket, err := b.bucketOf(hashFunction, keys, sample.OutOf)
	if err != nil {
		return nil, err
	}
	input.node = filter(input.node, &plan.Compare{Op: plan.Equal, Left: bucket, Right: integer(types.Int, sample.Bucket-1)})
	return input, nil
}
