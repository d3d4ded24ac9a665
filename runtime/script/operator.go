package script

import (
	"strings"
	"time"

	"hs2d/conf"
	"hs2d/data/sqlerr"
	"hs2d/data/vector"
	"hs2d/plan"
	"hs2d/plan/eval"
	"hs2d/runtime/task"
)

// Host is what the scripts of one statement run with.
type Host struct {
	Settings *conf.Settings
	// NewFolder makes a working folder that has the session's files. The caller removes it.
	NewFolder func() (string, error)
}

type operator struct {
	task    *task.Task
	host    Host
	script  *plan.Script
	args    *eval.Projection
	wanted  []int // of the script's columns
	next    task.Consumer
	timeout time.Duration

	codec   *codec
	process *process // nil between runs
}

// Transform passes rows through a script.
func Transform(t *task.Task, host Host, node *plan.Transform, input, output []*plan.Column, next task.Consumer) task.Consumer {
	o := &operator{
		task: t, host: host, script: node.Script, args: eval.NewProjection(input, node.Args),
		wanted: plan.Positions(node.Output, output), next: next, timeout: conf.UserCodeTimeout.Get(host.Settings),
	}
	t.AtEndOfRun(o.finish)
	return o.push
}

func (o *operator) push(in *vector.Batch) error {
	args, err := o.args.Eval(in)
	if err == nil && o.process == nil {
		err = o.start()
	}
	if err != nil {
		return err
	}
	text, err := o.codec.encode(args)
	for sent := false; err == nil && !sent; {
		sent, err = o.exchange(o.process.input, text)
	}
	return err
}

func (o *operator) start() (err error) {
	if o.codec, err = newCodec(o.script); err != nil {
		return sqlerr.Execution.New("the ROW FORMAT of a script: %w", err)
	}
	if o.process, err = start(o.host, o.script.Command); err != nil {
		return o.failure("cannot start: %w", err)
	}
	o.task.Defer(o.process.stop)
	return nil
}

// finish ends the script's input, and passes on the rest of its output.
func (o *operator) finish() (err error) {
	if o.process == nil {
		return nil
	}
	o.process.endInput()
	for err == nil && o.process.output != nil {
		_, err = o.exchange(nil, nil)
	}
	o.process.stop()
	o.process = nil
	return err
}

// exchange either sends text, or passes on some of the script's output.
func (o *operator) exchange(input chan<- []byte, text []byte) (sent bool, err error) {
	p := o.process
	var (
		lines          []byte
		received, open bool
	)
	select {
	case input <- text:
		sent = true
	case lines, open = <-p.output:
		received = true
	default:
		var expired <-chan time.Time
		if o.timeout > 0 {
			expired = time.After(o.timeout)
		}
		o.task.Idle(func() {
			select {
			case input <- text:
				sent = true
			case lines, open = <-p.output:
				received = true
			case <-expired:
			case <-o.task.Context().Done():
			}
		})
	}
	switch err := o.task.Check(); {
	case err != nil || sent:
		return sent, err
	case !received:
		p.stop()
		return false, o.failure("neither read nor wrote for %v (%s)%s", o.timeout, conf.UserCodeTimeout.Name, p.LastWords())
	case open:
		return false, o.codec.decode(lines, o.wanted, o.task.BatchSize, o.next)
	case p.failure != nil:
		return false, o.failure("%w%s", p.failure, p.LastWords())
	}
	p.output = nil // it has ended well, and the rest of its input is dropped
	return false, nil
}

func (o *operator) failure(format string, args ...any) error {
	return sqlerr.UserCode.New("The script '%s' "+format, append([]any{strings.Join(o.script.Command, " ")}, args...)...)
}
