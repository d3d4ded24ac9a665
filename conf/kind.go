package conf

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // zone names must not depend on the machine

	"github.com/docker/go-units"
)

// kind is the type of a setting: its name in the manual, and how its text is read.
type kind[T any] struct {
	name  string
	parse func(string) (T, error)
}

var text = kind[string]{"text", func(s string) (string, error) { return s, nil }}

// keyword is text that is compared without regard to case.
var keyword = kind[string]{"text", func(s string) (string, error) { return strings.ToLower(s), nil }}

var boolean = kind[bool]{"boolean", func(s string) (bool, error) {
	switch strings.ToLower(s) {
	case "true":
		return true, nil
	case "false":
		return false, nil
	}
	return false, errors.New("expected true or false")
}}

var list = kind[[]string]{"list", func(s string) ([]string, error) { return SplitList(s), nil }}

// SplitList splits a comma-separated value, dropping blanks.
func SplitList(value string) []string {
	var items []string
	for item := range strings.SplitSeq(value, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func integer(lowest, highest int) kind[int] {
	return kind[int]{"integer", func(s string) (int, error) {
		n, err := strconv.Atoi(s)
		if err != nil || n < lowest || n > highest {
			return 0, fmt.Errorf("expected an integer from %d to %d", lowest, highest)
		}
		return n, nil
	}}
}

// oneOf matches without regard to case and yields the spelling given here.
func oneOf(choices ...string) kind[string] {
	return kind[string]{strings.Join(choices, ", "), func(s string) (string, error) {
		i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, s) })
		if i < 0 {
			return "", fmt.Errorf("expected one of %s", strings.Join(choices, ", "))
		}
		return choices[i], nil
	}}
}

var size = kind[int64]{"size", func(s string) (int64, error) {
	n, err := units.RAMInBytes(s)
	if err != nil {
		return 0, errors.New("expected a size such as 512m or 4g")
	}
	return n, nil
}}

// memoryShare is a size, or a percentage of the machine's or container's memory.
var memoryShare = kind[int64]{"size or percentage", func(s string) (int64, error) {
	digits, ok := strings.CutSuffix(s, "%")
	if !ok {
		return size.parse(s)
	}
	percent, err := integer(0, 100).parse(digits)
	return machineMemory() / 100 * int64(percent), err
}}

var timeUnits = map[string]time.Duration{
	"ms": time.Millisecond, "msec": time.Millisecond, "s": time.Second, "sec": time.Second,
	"second": time.Second, "m": time.Minute, "min": time.Minute, "minute": time.Minute,
	"h": time.Hour, "hour": time.Hour, "d": 24 * time.Hour, "day": 24 * time.Hour,
}

// duration reads Hive's notation, in which a bare number counts in the setting's own unit.
func duration(bareUnit string) kind[time.Duration] {
	return kind[time.Duration]{"time (" + bareUnit + ")", func(s string) (time.Duration, error) {
		suffix := strings.TrimLeft(s, "-0123456789")
		n, err := strconv.ParseInt(strings.TrimSuffix(s, suffix), 10, 64)
		if suffix = strings.ToLower(strings.TrimSpace(suffix)); suffix == "" || suffix == "l" {
			suffix = bareUnit
		}
		unit, ok := timeUnits[suffix]
		if !ok {
			unit, ok = timeUnits[strings.TrimSuffix(suffix, "s")]
		}
		if err != nil || !ok {
			return 0, errors.New("expected a time such as 500ms, 30s, 2h or 7d")
		}
		return time.Duration(min(max(n, 0), math.MaxInt64/int64(unit))) * unit, nil
	}}
}

var timeZone = kind[*time.Location]{"time zone", func(s string) (*time.Location, error) {
	if strings.EqualFold(s, "local") {
		return time.Local, nil
	}
	offset := strings.TrimPrefix(strings.TrimPrefix(s, "GMT"), "UTC")
	for _, layout := range []string{"-07:00", "-0700", "-07"} {
		if len(offset) == 2 { // GMT+8
			offset = offset[:1] + "0" + offset[1:]
		}
		if t, err := time.Parse(layout, offset); err == nil {
			_, seconds := t.Zone()
			return time.FixedZone(s, seconds), nil
		}
	}
	zone, err := time.LoadLocation(s)
	if err != nil {
		return nil, errors.New("expected LOCAL, a zone such as Asia/Shanghai, or an offset such as GMT+08:00")
	}
	return zone, nil
}}
