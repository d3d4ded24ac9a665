package operator

import (
	"hs2d/data/vector"
	"hs2d/function"
	"hs2d/plan"
	"hs2d/plan/eval"
	"hs2d/runtime/task"
)

type generator struct {
	task      *task.Task
	outer     bool
	args      *eval.Projection
	flat      flatten
	generate  function.Generator
	generated *vector.Batch
	sides     *sides
	// sources and rows pair a row of the input with a generated one, or with -1.
	sources, spare, rows []int32
	next                 task.Consumer
	// last has the latest input row, if the function may give more rows when it is closed.
	last *vector.Batch
}

// Generate joins each row to the rows that a table function makes of it.
func Generate(t *task.Task, node *plan.Generate, input, output []*plan.Column, next task.Consumer) task.Consumer {
	g := &generator{
		task: t, outer: node.Outer, args: eval.NewProjection(input, node.Args), generate: node.Function.NewGenerator(),
		generated: vector.NewBatch(plan.TypesOf(node.Output)), sides: newSides(input, node.Output, output), next: next,
	}
	if node.Function.Closes {
		g.last = vector.NewBatch(plan.TypesOf(input))
		t.AtEndOfRun(g.close)
	}
	return g.push
}

func (g *generator) push(in *vector.Batch) error {
	args, err := g.args.Eval(in)
	if err != nil {
		return err
	}
	g.generated.Reset(0)
	if g.sources, err = g.generate(g.flat.of(args.Columns), in.Len, g.generated.Columns, g.sources[:0]); err != nil {
		return err
	}
	if g.outer {
		g.addBarren(in.Len)
	}
	if g.last != nil {
		g.last.Reset(0)
		g.last.Append(in.Slice(in.Len-1, in.Len))
	}
	return g.emit(in, g.outer)
}

func (g *generator) close() (err error) {
	if g.last.Len == 0 {
		return nil
	}
	defer g.last.Reset(0)
	g.generated.Reset(0)
	if g.sources, err = g.generate(nil, 0, g.generated.Columns, g.sources[:0]); err != nil {
		return err
	}
	return g.emit(g.last, false)
}

// emit joins the generated rows to their sources. padded says that addBarren has paired them.
func (g *generator) emit(in *vector.Batch, padded bool) error {
	for from := 0; from < len(g.sources); from += g.task.BatchSize {
		to := min(from+g.task.BatchSize, len(g.sources))
		if padded {
			g.sides.fill(g.sides.right, g.generated.Columns, g.rows[from:to], takeRowsOrNull)
		} else {
			g.sides.fill(g.sides.right, g.generated.Slice(from, to).Columns, nil, takeAll)
		}
		if err := g.next(g.sides.fill(g.sides.left, in.Columns, g.sources[from:to], takeRows)); err != nil {
			return err
		}
	}
	return nil
}

// addBarren pairs each of n input rows that generated nothing with -1, in its place.
func (g *generator) addBarren(n int) {
	sources, rows, next := g.spare[:0], g.rows[:0], 0
	for source := range int32(n) {
		if next == len(g.sources) || g.sources[next] != source {
			sources, rows = append(sources, source), append(rows, -1)
		}
		for ; next < len(g.sources) && g.sources[next] == source; next++ {
			sources, rows = append(sources, source), append(rows, int32(next))
		}
	}
	g.sources, g.spare, g.rows = sources, g.sources, rows
}
