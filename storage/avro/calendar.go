package avro

import (
	"errors"
	"strings"

	"hs2d/data/value"
)

const prolepticKey = "writer.proleptic"

// isHybrid reports whether a file counts the days before 1582 in the Julian calendar.
// Hive takes every file to, unless its writer says otherwise.
func isHybrid(metadata map[string]string) bool {
	spark := metadata["org.apache.spark.version"]
	if spark != "" && !strings.HasPrefix(spark, "2.") {
		_, legacy := metadata["org.apache.spark.legacyDateTime"]
		return legacy
	}
	return metadata[prolepticKey] != "true"
}

func hybridDays(days int64) (int64, error) {
	hybrid := value.ToHybridDays(days)
	if value.FromHybridDays(hybrid) != days {
		return 0, errors.New("the calendar of Hive's Avro files has no 5 to 14 October 1582")
	}
	return hybrid, nil
}
