package session

import (
	"context"
	"slices"
	"time"

	"go.uber.org/zap"

	"hs2d/conf"
)

// lastCalls is the time that a client gets, after its statement's end or last row, to learn of it and close it.
const lastCalls = time.Second

// Drain refuses new sessions and statements from now on. It returns when clients
// have what they were waiting for, or when hs2d.shutdown.timeout has passed.
func (m *Manager) Drain() {
	m.draining.Store(true)
	patience := conf.ShutdownTimeout.Get(m.settings)
	m.log.Info("draining", zap.Int("running", len(m.Running())), zap.Duration("timeout", patience))
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for ctx.Err() == nil && slices.ContainsFunc(m.operations.all(), (*Operation).awaited) {
		time.Sleep(20 * time.Millisecond)
	}
}

// Draining reports whether Drain has been called.
func (m *Manager) Draining() bool { return m.draining.Load() }

// awaited reports whether a client may still want something of the operation.
func (op *Operation) awaited() bool {
	return op.working() || !op.used.idleFor(lastCalls, time.Now()) ||
		op.Status().State == Finished && op.HasRows() && !op.fetchedAll.Load()
}
