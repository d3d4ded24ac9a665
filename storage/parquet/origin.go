package parquet

import (
	"strings"
	"time"

	"hs2d/data/javatime"
	"hs2d/data/value"
	"hs2d/data/vector"
)

// The keys under which Hive notes the zone from which it took timestamps to UTC, and its calendar.
const (
	writerZone      = "writer.time.zone"
	writerProleptic = "writer.date.proleptic"
)

// origin is what must be known about a file's writer to read its values right.
type origin struct {
	// The zones in which instants are the table's timestamps: those in INT96, and those that
	// are marked as adjusted to UTC. nil is UTC.
	int96Zone, adjustedZone *time.Location
	// Java's old classes count the days before October 1582 in the Julian calendar.
	julianDates, julianInt96 bool
	// misordersDecimals marks a writer whose bounds for decimals in bytes cannot be trusted.
	misordersDecimals bool
}

func originOf(metadata *fileMetadata) (o origin) {
	properties := map[string]string{}
	for _, p := range metadata.Properties {
		properties[p.Key] = p.Value
	}
	has := func(key string) bool {
		_, ok := properties[key]
		return ok
	}
	o.misordersDecimals = strings.HasPrefix(metadata.CreatedBy, "parquet-cpp version")

	// As in Hive, an INT96 from Java is an instant, and any other a wall clock.
	fromJava := strings.HasPrefix(metadata.CreatedBy, "parquet-mr")
	if o.adjustedZone = unlessUTC(time.Local); fromJava {
		o.int96Zone = o.adjustedZone
	}
	if zone, err := time.LoadLocation(properties[writerZone]); err == nil && has(writerZone) {
		o.int96Zone, o.adjustedZone = unlessUTC(zone), unlessUTC(zone)
	}

	const spark = "org.apache.spark."
	switch version := properties[spark+"version"]; {
	case version != "" && !strings.HasPrefix(version, "2."):
		o.julianDates = has(spark + "legacyDateTime")
		o.julianInt96 = has(spark+"legacyINT96") || strings.HasPrefix(version, "3.0.")
	case has(writerProleptic):
		o.julianDates = properties[writerProleptic] != "true"
		o.julianInt96 = o.julianDates
	case fromJava && (metadata.Schema[0].Name == hiveSchema || has(spark+"sql.parquet.row.metadata")):
		o.julianDates, o.julianInt96 = true, true
	}
	return o
}

func unlessUTC(zone *time.Location) *time.Location {
	epoch := time.Unix(0, 0).In(zone)
	_, offset := epoch.Zone()
	if start, end := epoch.ZoneBounds(); offset == 0 && start.IsZero() && end.IsZero() {
		return nil
	}
	return zone
}

// inZone makes a decoder of instants give what clocks in a zone show at them.
func inZone(decode decoder, zone *time.Location) decoder {
	return func(out *vector.Vector, data []byte, n int) {
		decode(out, data, n)
		offsets := javatime.NewZone(zone)
		for i, instant := range out.Wides[:n] {
			out.Wides[i].Hi += offsets.Offset(instant.Hi)
		}
	}
}

func decodeJulianDates(out *vector.Vector, data []byte, n int) {
	decodeInt32(out, data, n)
	for i, days := range out.Ints[:n] {
		if days < value.FirstGregorianDay {
			out.Ints[i] = value.FromHybridDays(days)
		}
	}
}

// fromJulian makes a decoder of timestamps keep their year, month and day in our calendar.
func fromJulian(decode decoder) decoder {
	return func(out *vector.Vector, data []byte, n int) {
		decode(out, data, n)
		for i, ts := range out.Wides[:n] {
			out.Wides[i].Hi = value.RebaseSeconds(ts.Hi, value.FromHybridDays)
		}
	}
}
