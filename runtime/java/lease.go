package java

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"hs2d/conf"
	"hs2d/data/sqlerr"
	"hs2d/data/vector"
)

// The operations, as in Helper.java.
const (
	opDescribe byte = iota
	opBind
	opReset
	opEvaluate
	opGenerate
	opClose
	opUpdate
	opMerge
	opState
	opResult
)

// statuses are the kinds of error that a reply's first byte stands for. 0 is success.
var statuses = []*sqlerr.Kind{
	nil, sqlerr.UserCode, sqlerr.Execution, sqlerr.InvalidArgument, sqlerr.InvalidArgumentLength, sqlerr.InvalidArgumentType,
}

const (
	lengthSize = 4
	maxReply   = 256 << 20 // as in Output.java
	// patience is how long a task keeps its worker from other queries while the JVM works for it.
	patience = 20 * time.Millisecond
	// dyingTime is how long a JVM whose pipe broke gets to end by itself, with its own status.
	dyingTime = 2 * time.Second
)

// Lease is one statement's hold on a JVM.
type Lease struct {
	pool    *Pool
	jvm     *jvm
	timeout time.Duration
	unwatch func() bool
	ids     atomic.Uint32

	mu      sync.Mutex
	failure error // why the JVM was given up
}

// Dir returns the JVM's working folder.
func (l *Lease) Dir() string { return l.jvm.dir }

// Release closes the statement's functions, and keeps the JVM for the next one if it is sound.
func (l *Lease) Release() {
	c := &caller{lease: l}
	c.begin(opReset)
	_, err := c.call()
	if l.unwatch() && err == nil {
		l.pool.giveBack(l.jvm)
		return
	}
	_ = l.fail(errors.New("the statement has ended"))
	l.pool.giveBack(nil)
}

// fail gives up the JVM, and returns the first reason that there was to do so.
func (l *Lease) fail(reason error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.failure == nil {
		l.failure = reason
		l.jvm.stop()
	}
	return l.failure
}

// caller makes calls for one goroutine, and reuses its buffers.
type caller struct {
	lease *Lease
	name  string // of the function, for messages
	output
	reply []byte
}

func (c *caller) begin(op byte) { c.output = append(c.output[:0], 0, 0, 0, 0, op) }

// call sends the request that was begun. The reply lasts until the next call.
func (c *caller) call() (*input, error) {
	l := c.lease
	defer l.watch()()
	lane := <-l.jvm.free
	defer func() { l.jvm.free <- lane }()
	if l.timeout > 0 {
		defer time.AfterFunc(l.timeout, func() {
			_ = l.fail(sqlerr.UserCode.New("The Java function %s gave no answer for %v (%s)", c.name, l.timeout, conf.UserCodeTimeout.Name))
		}).Stop()
	}
	if err := c.exchange(lane); err != nil {
		select {
		case <-l.jvm.Exited():
		case <-time.After(dyingTime):
			return nil, l.fail(c.garbled(err))
		}
		status := "exit status 0"
		if err := l.jvm.Err(); err != nil {
			status = err.Error()
		}
		return nil, l.fail(sqlerr.UserCode.New("The JVM ended with %s while it ran %s%s", status, c.name, l.jvm.LastWords()))
	}
	if status := c.reply[0]; status != 0 {
		return nil, statuses[status].New("'%s': %s", c.name, c.reply[1:])
	}
	return &input{rest: c.reply[1:]}, nil
}

// watch has a worker lent to other queries if a call takes long, until done is called.
func (l *Lease) watch() (done func()) {
	lent := make(chan func(), 1)
	slow := time.AfterFunc(patience, func() { lent <- l.pool.lendWorker() })
	return func() {
		if !slow.Stop() {
			(<-lent)()
		}
	}
}

func (c *caller) exchange(lane *lane) error {
	binary.BigEndian.PutUint32(c.output, uint32(len(c.output)-lengthSize))
	if _, err := lane.requests.Write(c.output); err != nil {
		return err
	}
	var length [lengthSize]byte
	if _, err := io.ReadFull(lane.replies, length[:]); err != nil {
		return err
	}
	size := binary.BigEndian.Uint32(length[:])
	if size == 0 || size > maxReply {
		return fmt.Errorf("a reply of %d bytes", size)
	}
	c.reply = vector.Sized(c.reply, int(size))
	if _, err := io.ReadFull(lane.replies, c.reply); err != nil {
		return err
	}
	if int(c.reply[0]) >= len(statuses) {
		return fmt.Errorf("a reply with the status %d", c.reply[0])
	}
	return nil
}

func (c *caller) garbled(cause error) error {
	return sqlerr.UserCode.New("The JVM's answer for %s cannot be read: %w", c.name, cause)
}

// ask makes the call, and reads all of its reply with read.
func (c *caller) ask(read func(*input)) error {
	in, err := c.call()
	if err != nil {
		return err
	}
	if read(in); in.err != nil {
		return c.lease.fail(c.garbled(in.err))
	}
	return nil
}
