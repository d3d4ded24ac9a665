package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// row has the text of each cell, or nil for NULL.
type row []*string

// answer is what a statement gave, and how long it took.
type answer struct {
	elapsed time.Duration
	count   int
	rows    []row // only if they were asked for
}

// engine is a running contestant.
type engine interface {
	// attach makes tables of a data set's files.
	attach(d *dataset, format string) error
	run(sql string, keepRows bool) (answer, error)
	close() error
}

// contestant starts an engine with an empty catalog.
type contestant struct {
	name  string
	ours  bool
	start func(context.Context) (engine, error)
}

// use runs work on a new engine, and stops it.
func (c contestant) use(ctx context.Context, work func(engine) error) error {
	e, err := c.start(ctx)
	if err == nil {
		err = errors.Join(work(e), e.close())
	}
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return fmt.Errorf("%s: %w", c.name, err)
	}
	return nil
}

// servers returns hs2d, and Spark if there is one.
func (o *options) servers() []contestant {
	if o.spark == "" {
		return []contestant{o.hs2dWith("hs2d")}
	}
	return []contestant{o.hs2dWith("hs2d"), o.sparkServer()}
}
