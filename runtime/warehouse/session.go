package warehouse

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync/atomic"
	"unicode/utf8"

	"hs2d/metastore"
	"hs2d/storage/fs"
)

// Session is one client's view of the warehouse. It is a [Reader] of the latest
// state, and is safe for concurrent use.
type Session struct {
	view
	w        *Warehouse
	user, id string
	files    *fs.Namespace
	// temporaryFolder holds the files of temporary tables. No other session can reach it.
	temporaryFolder string
	// temporary holds the temporary tables, from when the first is created.
	temporary atomic.Pointer[metastore.Store]
	// turn lets one statement at a time hold leases, since each may need both metastores.
	turn chan struct{}
}

// Session starts a session, whose objects belong to user.
func (w *Warehouse) Session(user string) *Session {
	s := &Session{w: w, user: user, id: newID(), turn: make(chan struct{}, 1)}
	s.temporaryFolder = fs.Join(w.folder, temporaryFolder, w.presence.Load().id, s.id)
	s.files = w.namespace.Admitting(s.temporaryFolder)
	s.view = func(ctx context.Context, temporary bool, work func(*metastore.Tx) error) error {
		store := w.store
		if temporary {
			store = s.temporary.Load()
		}
		if store == nil {
			return nil
		}
		return store.View(ctx, work)
	}
	return s
}

// Close drops the session's temporary tables.
func (s *Session) Close() error {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	store := s.temporary.Swap(nil)
	if store == nil {
		return nil
	}
	return errors.Join(store.Close(), s.w.files.RemoveAll(context.Background(), s.temporaryFolder))
}

// User returns the name under which the session acts.
func (s *Session) User() string { return s.user }

// FS returns the files that the session may reach.
func (s *Session) FS() *fs.Namespace { return s.files }

// Resolve turns a path that the user wrote into a URI that the session may reach. A
// local path is on the server's disk even without a scheme.
func (s *Session) Resolve(path string, local bool) (string, error) {
	return s.files.Resolve(s.user, path, local)
}

// FinishCommits completes any pending commit, for a statement that reads files by
// their paths and so takes no notice of leases. One that is stuck does not stop it.
func (s *Session) FinishCommits(ctx context.Context) {
	s.w.warn("cannot finish a commit", s.w.finishAll(ctx))
}

func (s *Session) inTurn(ctx context.Context, work func() error) error {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Session) tableLease(temporary bool, database, name string) string {
	if temporary {
		database = s.id + ":" + database
	}
	return leaseName(database + "." + name)
}

func folderLease(folder string) string { return leaseName(fs.Join(folder)) }

// leaseName makes any text fit the metastore's column.
func leaseName(text string) string {
	if len(text) > 400 || !utf8.ValidString(text) {
		return fmt.Sprintf("#%x", sha256.Sum256([]byte(text)))
	}
	return text
}
