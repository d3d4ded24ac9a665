package warehouse_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"hs2d/storage/fs"
)

var faultStride = flag.Int("fault-stride", 23, "inject a fault at every nth step of a commit; 1 tries them all")

// faultyDisk calls a hook before each operation that changes the disk, and tracks what
// a power cut would lose.
type faultyDisk struct {
	fs.Local

	mu      sync.Mutex
	hook    func() error
	unsaved map[string]bool // folders whose names have changed since they were synced
}

func (d *faultyDisk) do(operation func() error, changed ...string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.hook != nil {
		if err := d.hook(); err != nil {
			return err
		}
	}
	err := operation()
	for _, uri := range changed {
		if err == nil && !strings.Contains(uri, fs.StagingPrefix) {
			d.unsaved[fs.Parent(uri)] = true
		}
	}
	return err
}

func (d *faultyDisk) arm(hook func() error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.hook, d.unsaved = hook, map[string]bool{}
}

func (d *faultyDisk) Mkdir(ctx context.Context, uri string) error {
	return d.do(func() error { return d.Local.Mkdir(ctx, uri) }, uri)
}

func (d *faultyDisk) Rename(ctx context.Context, from, to string) error {
	return d.do(func() error { return d.Local.Rename(ctx, from, to) }, from, to)
}

func (d *faultyDisk) RemoveAll(ctx context.Context, uri string) error {
	return d.do(func() error { return d.Local.RemoveAll(ctx, uri) })
}

func (d *faultyDisk) SyncFolder(ctx context.Context, uri string) error {
	return d.do(func() error {
		delete(d.unsaved, uri)
		return d.Local.SyncFolder(ctx, uri)
	})
}

func (d *faultyDisk) Create(ctx context.Context, uri string) (io.WriteCloser, error) {
	file := &faultyFile{disk: d}
	return file, d.do(func() (err error) {
		file.file, err = d.Local.Create(ctx, uri)
		return err
	}, uri)
}

type faultyFile struct {
	disk *faultyDisk
	file io.WriteCloser
}

func (f *faultyFile) Write(p []byte) (n int, err error) {
	err = f.disk.do(func() (err error) {
		n, err = f.file.Write(p)
		return err
	})
	return n, err
}

func (f *faultyFile) Close() error {
	err := f.file.Close()
	return f.disk.do(func() error { return err })
}

// faults give the hook for an operation that comes the given number after the chosen one.
var faults = []struct {
	name string
	hook func(after int, cancel func()) error
}{
	{"a full disk", func(after int, _ func()) error {
		if after == 0 {
			return syscall.ENOSPC
		}
		return nil
	}},
	{"a cancel", func(_ int, cancel func()) error {
		cancel()
		return nil
	}},
	{"a crash", func(int, func()) error { return syscall.EIO }},
}

func copyOf(t *testing.T, s site) site {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(s.dir)))
	return site{dir: dir}
}

// Each run starts from a copy of the data directory, so it also proves relocation.
func TestAFaultAtAnyStepLeavesAllOrNothing(t *testing.T) {
	t.Parallel()
	starts := make([]site, len(script))
	states := states(t, func(step int, s site) { starts[step] = copyOf(t, s) })
	runs, happened := 0, 0
	for step := range script {
		for kind, fault := range faults {
			for at := (step + 7*kind) % *faultStride; ; at += *faultStride {
				s, disk := copyOf(t, starts[step]), &faultyDisk{unsaved: map[string]bool{}}
				s.files = disk
				c := s.start(t)
				ctx, cancel := context.WithCancel(t.Context())
				operations, when := 0, fmt.Sprintf("with %s at operation %d", fault.name, at)
				disk.arm(func() error {
					if operations++; operations <= at {
						return nil
					}
					return fault.hook(operations-1-at, cancel)
				})
				_, err := c.try(ctx, script[step])
				cancel()
				disk.mu.Lock()
				injected, unsaved := operations > at, len(disk.unsaved)
				disk.mu.Unlock()
				if err == nil && unsaved > 0 || err != nil && !injected {
					t.Fatalf("%s, %s: %v; %d folders were not synced", script[step], when, err, unsaved)
				}
				if fault.name != "a crash" {
					disk.arm(nil)
					c.outcome(states, step, err == nil, when)
				}
				c.stop()

				s.files = nil
				c = s.start(t)
				if c.outcome(states, step, err == nil, when+" and a restart") {
					happened++
				}
				c.stop()
				if left := filesUnder(t, s.dir, fs.StagingPrefix); len(left) > 0 {
					t.Fatalf("%s, %s, left %s", script[step], when, left)
				}
				must(t, os.RemoveAll(s.dir))
				if runs++; !injected {
					break
				}
			}
		}
	}
	if t.Logf("the statement took effect in %d of %d runs", happened, runs); happened == runs {
		t.Error("no fault ever stopped a statement")
	}
}
