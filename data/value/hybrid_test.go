package value

import "testing"

func TestHybridDays(t *testing.T) {
	// The numbers are those that java.sql.Date gives.
	for date, hybrid := range map[string]int64{"0001-01-01": -719164, "1582-10-04": -141428, "1582-10-15": -141427, "1970-01-01": 0} {
		days, _ := ParseDate([]byte(date))
		if ToHybridDays(days) != hybrid || FromHybridDays(hybrid) != days {
			t.Errorf("%s: to %d, from %d", date, ToHybridDays(days), FromHybridDays(hybrid))
		}
	}
	for days := Days(1, 1, 1); days < FirstGregorianDay-10; days++ {
		if back := FromHybridDays(ToHybridDays(days)); back != days {
			t.Fatalf("day %d comes back as %d", days, back)
		}
	}
}
