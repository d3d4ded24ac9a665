package javatime

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestInstantsReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	zone := ZoneNamed("Australia/Lord_Howe")
	for _, spelling := range []string{"yyyy-MM-dd'T'HH:mm:ssXXX", "EEEE, MMMM d yyyy G h:m:s a Z", "yyyyDDDkkmmssXX", "YYYY ww u a K:mm:ss Z"} {
		p := MustCompile(spelling)
		for range 2000 {
			instant := r.Int64N(4e9)
			text := string(p.AppendInstant(nil, instant, zone))
			if got, ok := p.Parse(text, nil); !ok || got.Hi != instant {
				t.Fatalf("%s: %d is written as %s, which reads as %d, %v", spelling, instant, text, got.Hi, ok)
			}
		}
	}
}

func TestLayoutsChangeNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	zone := NewZone(time.UTC)
	for _, spelling := range []string{"yyyy-MM-dd HH:mm:ss", "yyyyMMdd", "dd/MM", "HH時mm分"} {
		fast, slow := MustCompile(spelling), MustCompile(spelling)
		if slow.layout = nil; fast.layout == nil {
			t.Fatalf("%s has no layout", spelling)
		}
		for range 2000 {
			instant := r.Int64N(4e11) - 1e11
			text := fast.AppendInstant(nil, instant, zone)
			if want := slow.AppendInstant(nil, instant, zone); string(text) != string(want) {
				t.Fatalf("%s: got %s, want %s", spelling, text, want)
			}
			text[r.IntN(len(text))] = "09 -x"[r.IntN(5)]
			got, gotOK := fast.Parse(string(text), zone)
			if want, wantOK := slow.Parse(string(text), zone); gotOK != wantOK || gotOK && got != want {
				t.Fatalf("%s: %q reads as %v, %v; want %v, %v", spelling, text, got, gotOK, want, wantOK)
			}
		}
	}
}
