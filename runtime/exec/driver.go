package exec

import (
	"fmt"
	"slices"
	"sync/atomic"

	"hs2d/data/vector"
	"hs2d/plan"
	"hs2d/plan/eval"
	"hs2d/runtime/operator"
	"hs2d/runtime/scan"
	"hs2d/runtime/script"
	"hs2d/runtime/task"
)

// driver is one task's operators for a stage.
type driver struct {
	task  *task.Task
	stage *stage
	sink  task.Consumer
	// read pushes a morsel through pipeline. A task never goes back to an earlier pipeline.
	pipeline *pipeline
	read     func(morsel int) error
}

func newDriver(t *task.Task, s *stage) *driver {
	d := &driver{task: t, stage: s}
	d.sink = d.counted(&s.rows, s.sink.NewConsumer(t))
	return d
}

// drive pushes a morsel through its pipeline. last says that a run ends with it.
func (d *driver) drive(m morsel, last bool) error {
	p := m.pipeline
	if p != d.pipeline {
		for _, earlier := range p.after {
			if err := d.task.Await(earlier.ended); err != nil {
				return err
			}
		}
		d.pipeline, d.read = p, p.source.NewReader(d.task, d.chain(p))
	}
	if err := d.read(m.index); err != nil {
		return err
	}
	if last {
		if err := d.task.EndRun(); err != nil {
			return err
		}
	}
	if err := d.task.EndMorsel(); err != nil {
		return err
	}
	d.stage.morselsDone.Add(1)
	if p.morselsLeft.Add(-1) == 0 {
		close(p.ended)
	}
	return nil
}

// chain builds the operators from a pipeline's source to the sink.
func (d *driver) chain(p *pipeline) task.Consumer {
	rows, next := d.stage.query.rows, d.sink
	for _, step := range slices.Backward(p.steps) {
		next = d.operator(step, d.counted(rows[step.Node], next))
	}
	if len(p.restrictions) > 0 {
		next = operator.Filter(p.columns, p.columns, scan.NewFilter(p.columns, nil, p.restrictions), next)
	}
	return d.counted(rows[p.node], next)
}

func (d *driver) operator(step plan.Step, next task.Consumer) task.Consumer {
	switch node := step.Node.(type) {
	case *plan.Filter:
		return operator.Filter(step.Input, step.Output, eval.NewFilter(step.Input, node.Condition), next)
	case *plan.Project:
		return operator.Project(step.Input, plan.Pick(plan.ExprsOf(node.Assignments), node.Columns(), step.Output), next)
	case *plan.Expand:
		return operator.Expand(node, step.Input, step.Output, next)
	case *plan.Generate:
		return operator.Generate(d.task, node, step.Input, step.Output, next)
	case *plan.Transform:
		return script.Transform(d.task, d.stage.query.options.Scripts, node, step.Input, step.Output, next)
	case *plan.Join:
		return d.stage.query.join(node).Probe(d.task, step, next)
	}
	panic(fmt.Sprintf("a %T is not a streaming step", step.Node))
}

// counted stands between two operators. It counts rows, and is where a task stops or yields.
func (d *driver) counted(rows *atomic.Int64, next task.Consumer) task.Consumer {
	return func(batch *vector.Batch) error {
		rows.Add(int64(batch.Len))
		if err := d.task.Check(); err != nil {
			return err
		}
		return next(batch)
	}
}
