package main

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func rows(lines ...string) (parsed []row) {
	for _, line := range lines {
		var r row
		for cell := range strings.SplitSeq(line, ",") {
			if r = append(r, &cell); cell == "NULL" {
				r[len(r)-1] = nil
			}
		}
		parsed = append(parsed, r)
	}
	return parsed
}

func TestAnswersAreComparedAsBagsOfRows(t *testing.T) {
	want := rows("a,0.3333333333", "b,NULL", "b,NULL")
	if err := compareRows(rows("b,NULL", "a,0.333333", "b,NULL"), want); err != nil {
		t.Error(err)
	}
	for _, wrong := range [][]row{
		rows("a,0.333333", "b,NULL"), rows("a,0.3333", "b,NULL", "b,NULL"),
		rows("a,0.333333", "a,0.333333", "b,NULL"), rows("a,0.333333", "b,NULL", "b,"),
	} {
		if compareRows(wrong, want) == nil {
			t.Errorf("%v passed for %v", wrong, want)
		}
	}
}

func TestAFailedTaskIsShownAndLeftOutOfRatios(t *testing.T) {
	r := &report{title: "race", summed: true}
	peer, ours := r.enter(contestant{name: "peer"}), r.enter(contestant{name: "hs2d", ours: true})
	peer("1", 6*time.Millisecond, nil)
	peer("2", time.Second, nil)
	ours("1", 2*time.Millisecond, nil)
	ours("2", 0, errors.New("wrong\nanswer"))
	const want = "race ms peer hs2d peer / hs2d 1 6.0 2.0 3.00x 2 1000.0 failed - total 1006.0 failed 3.00x hs2d, 2: wrong answer"
	if got := strings.Join(strings.Fields(r.String()), " "); got != want || !r.hs2dFailed() {
		t.Errorf("got %s, failed %v", got, r.hs2dFailed())
	}
}
