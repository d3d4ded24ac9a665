package value

import (
	"bytes"
	"sync"
	"time"

	"hs2d/data/decimal"
)

// loadedZones holds the zones of the database that have been asked for, by name.
var loadedZones sync.Map

// zoneNamed returns the zone for a name such as Asia/Tokyo, Z, +05:30 or GMT-8, or nil.
func zoneNamed(name []byte) *time.Location {
	offset := bytes.TrimPrefix(bytes.TrimPrefix(name, []byte("GMT")), []byte("UTC"))
	if len(offset) == 0 || string(name) == "Z" {
		return time.UTC
	}
	if unsigned, negative := decimal.CutSign(offset); len(unsigned) < len(offset) {
		f := fields{rest: unsigned}
		minutes := f.number(1, 2) * 60
		if f.accept(':') || len(f.rest) > 0 {
			minutes += f.number(2, 2)
		}
		if !f.done() || minutes > 18*60 {
			return nil
		}
		if negative {
			minutes = -minutes
		}
		return time.FixedZone(string(name), minutes*60)
	}
	if zone, ok := loadedZones.Load(string(name)); ok {
		return zone.(*time.Location)
	}
	zone, err := time.LoadLocation(string(name))
	if err != nil {
		return nil
	}
	loadedZones.Store(string(name), zone)
	return zone
}
