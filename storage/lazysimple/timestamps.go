package lazysimple

import (
	"fmt"
	"strings"
	"time"

	"hs2d/data/javatime"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/storage/format"
)

// TimestampFormats are the patterns of a table's timestamp.formats. A nil one stands for
// "millis", a count of milliseconds since 1970.
type TimestampFormats []*javatime.Pattern

// NewTimestampFormats reads the property, a list in which a backslash protects a comma.
func NewTimestampFormats(schema format.Schema) (formats TimestampFormats, err error) {
	const comma = "\x00"
	for text := range strings.SplitSeq(strings.ReplaceAll(schema.Properties["timestamp.formats"], `\,`, comma), ",") {
		var pattern *javatime.Pattern
		if text = strings.ReplaceAll(text, comma, ","); text == "" {
			continue
		}
		if !strings.EqualFold(text, "millis") {
			if pattern, err = javatime.Compile(text); err != nil {
				return nil, fmt.Errorf("timestamp.formats: %w", err)
			}
		}
		formats = append(formats, pattern)
	}
	return formats, nil
}

// Setter is value.Setter for timestamps, but tries the patterns before the usual form.
func (formats TimestampFormats) Setter() func(v *vector.Vector, i int, text []byte) {
	usual := value.Setter(types.Timestamp)
	if len(formats) == 0 {
		return usual
	}
	utc, printed := javatime.NewZone(time.UTC), []byte(nil)
	return func(v *vector.Vector, i int, text []byte) {
		for _, pattern := range formats {
			if pattern == nil {
				if millis, ok := value.ParseInt(text); ok {
					v.Wides[i] = value.Timestamp(millis/1000, millis%1000*int64(time.Millisecond))
					return
				}
			} else if ts, ok := pattern.Parse(string(text), nil); ok {
				// Parsing is lenient, and would let a pattern take a date out of range or only the start of the text.
				if printed = pattern.AppendWallClock(printed[:0], ts, utc); strings.EqualFold(string(printed), string(text)) {
					v.Wides[i] = ts
					return
				}
			}
		}
		usual(v, i, text)
	}
}
