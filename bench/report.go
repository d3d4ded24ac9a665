package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// report is the outcome of a race: a line for each task, and a column for each contestant.
type report struct {
	title   string
	summed  bool // whether the tasks' total means anything
	tasks   []string
	entries []*entry
	// sizes are the names of what is measured in bytes.
	sizes []string
}

// entry has a contestant's outcome for each task.
type entry struct {
	contestant
	times    []time.Duration
	failures []error
	bytes    []int64 // for each of the report's sizes
}

// recorder notes the outcome of the next task.
type recorder func(task string, elapsed time.Duration, failure error)

func (r *report) enter(c contestant) recorder {
	e := &entry{contestant: c}
	r.entries = append(r.entries, e)
	return func(task string, elapsed time.Duration, failure error) {
		if len(e.times) == len(r.tasks) {
			r.tasks = append(r.tasks, task)
		}
		e.times, e.failures = append(e.times, elapsed), append(e.failures, failure)
	}
}

// noteSize notes the next size for the contestant that is at work.
func (r *report) noteSize(name string, bytes int64) {
	e := r.entries[len(r.entries)-1]
	if len(e.bytes) == len(r.sizes) {
		r.sizes = append(r.sizes, name)
	}
	e.bytes = append(e.bytes, bytes)
}

// race has each contestant do the work in turn.
func (r *report) race(ctx context.Context, field []contestant, work func(engine, recorder) error) error {
	for _, c := range field {
		fmt.Fprintf(os.Stderr, "%s: running %s\n", r.title, c.name)
		if err := c.use(ctx, func(e engine) error { return work(e, r.enter(c)) }); err != nil {
			return err
		}
	}
	return nil
}

func (r *report) hs2dFailed() bool {
	return slices.ContainsFunc(r.entries, func(e *entry) bool {
		return e.ours && slices.ContainsFunc(e.failures, func(err error) bool { return err != nil })
	})
}

// String gives the times in milliseconds, and then how many times faster each hs2d is than each peer.
func (r *report) String() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', tabwriter.AlignRight)
	line := func(label string, timeOf func(*entry) string, ratioOf func(ours, peer *entry) string) {
		cells := []string{label}
		for _, e := range r.entries {
			cells = append(cells, timeOf(e))
		}
		for _, ours := range r.entries {
			for _, peer := range r.entries {
				if ours.ours && !peer.ours {
					cells = append(cells, ratioOf(ours, peer))
				}
			}
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t")+"\t") // a Builder cannot fail
	}
	tasksLine := func(label string, from, to int) {
		line(label, func(e *entry) string { return e.milliseconds(from, to) }, func(ours, peer *entry) string { return speedup(ours, peer, from, to) })
	}
	line("ms", func(e *entry) string { return e.name }, func(ours, peer *entry) string { return peer.name + " / " + ours.name })
	for i, task := range r.tasks {
		tasksLine(task, i, i+1)
	}
	if r.summed {
		tasksLine("total", 0, len(r.tasks))
	}
	for i, name := range r.sizes {
		line(name+", MiB", func(e *entry) string { return fmt.Sprintf("%.1f", float64(e.bytes[i])/(1<<20)) },
			func(ours, peer *entry) string {
				return fmt.Sprintf("%.2fx", float64(peer.bytes[i])/float64(ours.bytes[i]))
			})
	}
	_ = table.Flush()
	for _, e := range r.entries {
		for i, failure := range e.failures {
			if failure != nil {
				fmt.Fprintf(&out, "%s, %s: %.200s\n", e.name, r.tasks[i], strings.Join(strings.Fields(failure.Error()), " "))
			}
		}
	}
	return r.title + "\n" + out.String()
}

func (e *entry) milliseconds(from, to int) string {
	var total time.Duration
	for i := from; i < to; i++ {
		if e.failures[i] != nil {
			return "failed"
		}
		total += e.times[i]
	}
	return fmt.Sprintf("%.1f", total.Seconds()*1000)
}

// speedup counts only the tasks that both got right.
func speedup(ours, peer *entry, from, to int) string {
	var ourTime, peerTime time.Duration
	for i := from; i < to; i++ {
		if ours.failures[i] == nil && peer.failures[i] == nil {
			ourTime, peerTime = ourTime+ours.times[i], peerTime+peer.times[i]
		}
	}
	if ourTime == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2fx", float64(peerTime)/float64(ourTime))
}
