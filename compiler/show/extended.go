package show

import (
	"fmt"

	"hs2d/data/catalog"
)

// extended adds what DESCRIBE EXTENDED has after the columns: the metastore's object
// as Java prints it.
func (r report) extended(of subject) {
	t := of.table
	r.add("")
	if p := of.partition; p != nil {
		r.add("Detailed Partition Information", fmt.Sprintf(
			"Partition(values:%s, dbName:%s, tableName:%s, createTime:%d, lastAccessTime:0, sd:%s, parameters:%s)",
			javaList(p.Values), t.Database, t.Name, p.CreateTime, storageDescriptor(p.Storage), javaMap(p.Properties)), "")
		return
	}
	r.add("Detailed Table Information", fmt.Sprintf(
		"Table(tableName:%s, dbName:%s, owner:%s, createTime:%d, lastAccessTime:0, retention:0, sd:%s, "+
			"partitionKeys:%s, parameters:%s, viewOriginalText:%s, viewExpandedText:%s, tableType:%s, %srewriteEnabled:false)",
		t.Name, t.Database, t.Owner, t.CreateTime, storageDescriptor(t.Storage), fieldSchemas(t.PartitionKeys),
		javaMap(t.Properties), orNull(t.ViewText), orNull(t.ExpandedViewText), t.Type, either(t.Temporary, "temporary:true, ", "")), "")
	for _, c := range t.Constraints {
		r.add("Constraints", fmt.Sprintf("%s for %s:%s, Constraint Name: %s", constraintTitles[c.Kind], t.QualifiedName(), javaList(c.Columns), c.Name))
	}
}

func storageDescriptor(s catalog.Storage) string {
	return fmt.Sprintf("StorageDescriptor(cols:%s, location:%s, inputFormat:%s, outputFormat:%s, compressed:false, numBuckets:%d, "+
		"serdeInfo:SerDeInfo(name:null, serializationLib:%s, parameters:%s), bucketCols:%s, sortCols:%s, parameters:{}, "+
		"skewedInfo:SkewedInfo(skewedColNames:%s, skewedColValues:%s, skewedColValueLocationMaps:{}), storedAsSubDirectories:%t)",
		fieldSchemas(s.Columns), orNull(s.Location), s.InputFormat, s.OutputFormat, s.Buckets,
		orNull(s.SerDe), javaMap(s.SerDeProperties), javaList(s.BucketColumns), sortOrders(s),
		javaList(s.Skew.Columns), javaList(each(s.Skew.Values, javaList)), s.Skew.AsDirectories)
}

func fieldSchemas(columns []catalog.Column) string {
	return javaList(each(columns, func(c catalog.Column) string {
		return fmt.Sprintf("FieldSchema(name:%s, type:%s, comment:%s)", c.Name, c.Type, orNull(c.Comment))
	}))
}
