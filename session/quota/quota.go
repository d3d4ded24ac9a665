// Package quota counts what each user holds, such as sessions or connections.
package quota

import (
	"fmt"
	"sync"
)

// Tally counts one kind of thing. The zero value is ready, and may be used concurrently.
type Tally struct {
	mu   sync.Mutex
	held map[string]int
}

// Take counts one more for user, unless that would make more than most; 0 is no
// limit. The error speaks of the things and of the setting that limits them.
func (t *Tally) Take(user string, most int, things, setting string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if most > 0 && t.held[user] >= most {
		return fmt.Errorf("the user %s has %d %s already, which is the limit (%s)", user, most, things, setting)
	}
	if t.held == nil {
		t.held = map[string]int{}
	}
	t.held[user]++
	return nil
}

// Return undoes a Take.
func (t *Tally) Return(user string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.held[user]--; t.held[user] == 0 {
		delete(t.held, user)
	}
}
