package auth

import (
	"errors"
	"hash/maphash"
	"maps"
	"net/netip"
	"sync"
	"time"
)

// addressShare is how many names' worth of failures one address may have.
const addressShare = 10

// throttle limits failures by address, and by name at an address. It never limits
// a name everywhere, which would let a stranger lock its owner out.
//
// Each failure adds a share of a minute to a debt that time pays off.
type throttle struct {
	perMinute int
	seed      maphash.Seed
	// turns makes attempts at one name wait for each other, so that a burst of
	// guesses gets no further than a series, while a burst of right passwords passes.
	turns [256]sync.Mutex

	mu     sync.Mutex
	paidAt map[debtor]time.Time
	swept  time.Time
}

type debtor struct {
	network netip.Prefix
	subject uint64 // 0 for the whole address
}

func newThrottle(perMinute int) *throttle {
	return &throttle{perMinute: perMinute, seed: maphash.MakeSeed(), paidAt: map[debtor]time.Time{}}
}

func (t *throttle) attempt(from netip.Addr, subject string, now func() time.Time, check func() error) error {
	network, _ := from.Prefix(min(from.BitLen(), 64)) // one IPv6 host commands a whole /64
	name, address := debtor{network, maphash.String(t.seed, subject)}, debtor{network: network}
	cost := time.Minute / time.Duration(t.perMinute)

	turn := &t.turns[maphash.Comparable(t.seed, name)%uint64(len(t.turns))]
	turn.Lock()
	defer turn.Unlock()
	if !t.affords(name, cost, now()) || !t.affords(address, cost/addressShare, now()) {
		return ErrThrottled
	}
	err := check()
	if err != nil && !errors.Is(err, ErrUnavailable) {
		t.charge(name, cost, now())
		t.charge(address, cost/addressShare, now())
	}
	return err
}

func (t *throttle) affords(d debtor, cost time.Duration, now time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return !t.paidAt[d].Add(cost).After(now.Add(time.Minute))
}

func (t *throttle) charge(d debtor, cost time.Duration, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if now.Sub(t.swept) > time.Minute {
		maps.DeleteFunc(t.paidAt, func(_ debtor, paid time.Time) bool { return paid.Before(now) })
		t.swept = now
	}
	t.paidAt[d] = now.Add(max(t.paidAt[d].Sub(now), 0) + cost)
}
