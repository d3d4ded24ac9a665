package session

import (
	"sync"

	"hs2d/session/result"
)

const maxLogLines = 10_000

// operationLog holds the lines that a client can fetch beside an operation's rows.
type operationLog struct {
	mu      sync.Mutex
	lines   []string
	fetched int
}

func (l *operationLog) add(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case len(l.lines) < maxLogLines:
		l.lines = append(l.lines, abridge(line))
	case len(l.lines) == maxLogLines:
		l.lines = append(l.lines, "The rest of the log is left out.")
	}
}

// FetchLog returns up to most further lines of the log, or the first ones after a
// rewind. It never waits.
func (op *Operation) FetchLog(most int, rewind bool) *result.Rows {
	l := &op.log
	l.mu.Lock()
	defer l.mu.Unlock()
	if rewind {
		l.fetched = 0
	}
	lines := l.lines[l.fetched:]
	if most > 0 {
		lines = lines[:min(most, len(lines))]
	}
	l.fetched += len(lines)
	return result.Lines(lines)
}
