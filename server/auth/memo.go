package auth

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"sync"
	"time"
)

// signer makes hashes that only this process can make.
type signer struct{ key []byte }

func newSigner() signer { return signer{[]byte(rand.Text())} }

func (s signer) sign(parts ...string) string {
	mac := hmac.New(sha256.New, s.key)
	for _, part := range parts {
		_, _ = fmt.Fprintf(mac, "%d:%s", len(part), part) // a hash takes all that is written
	}
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// memo remembers successful answers, and forgets them all once a minute.
type memo[T any] struct {
	mu      sync.Mutex
	since   time.Time
	answers map[string]T
}

func (m *memo[T]) get(key string, ask func() (T, error)) (T, error) {
	m.mu.Lock()
	if time.Since(m.since) > time.Minute {
		m.since, m.answers = time.Now(), map[string]T{}
	}
	answers := m.answers
	answer, known := answers[key]
	m.mu.Unlock()
	if known {
		return answer, nil
	}
	answer, err := ask()
	if err == nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		answers[key] = answer
	}
	return answer, err
}
