package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"hs2d/compiler/authorize"
	"hs2d/data/catalog"
	"hs2d/function"
	"hs2d/function/builtin"
	"hs2d/runtime/warehouse"
	"hs2d/session/metadata"
)

// List answers a metadata call. The operation that it returns has finished.
func (s *Session) List(ctx context.Context, listing metadata.Listing) (*Operation, error) {
	op, err := s.begin(listing.Name, s.Settings(), 0)
	if err != nil {
		return nil, err
	}
	if _, err := op.launch(ctx, func() (work, error) {
		op.expect(listing.Columns)
		rows, err := listing.Rows(op.ctx, catalogView{s.warehouse, s.policy(), s.copyState().Functions})
		return op.deliver(rows), err
	}); err != nil {
		return nil, err
	}
	op.Wait(ctx)
	return op, nil
}

// catalogView is a session's [metadata.Source].
type catalogView struct {
	*warehouse.Session
	policy             *authorize.Policy
	temporaryFunctions map[string]string
}

func (v catalogView) Tables(ctx context.Context, database string) ([]catalog.TableSummary, error) {
	tables, err := v.Session.Tables(ctx, database)
	if err != nil {
		return nil, err
	}
	return v.policy.Visible(ctx, database, tables)
}

func (v catalogView) Routines(ctx context.Context) ([]metadata.Routine, error) {
	permanent, err := v.Functions(ctx)
	if err != nil {
		return nil, err
	}
	var routines []metadata.Routine
	add := func(name string, f *function.Function) {
		routines = append(routines, metadata.Routine{Name: name, Class: f.Class, Help: f.Doc, GivesTable: f.Table != nil})
	}
	// A listing starts no JVM, so of a user's class it knows only the name.
	byClass := func(class string) *function.Function {
		return cmp.Or(builtin.ByClass(class), &function.Function{Class: class})
	}
	for _, name := range builtin.Names() {
		add(name, builtin.Lookup(name))
	}
	for _, f := range permanent {
		add(f.Database+"."+f.Name, byClass(f.Class))
	}
	for name, class := range v.temporaryFunctions {
		add(name, byClass(class))
	}
	slices.SortStableFunc(routines, func(a, b metadata.Routine) int { return strings.Compare(a.Name, b.Name) })
	return routines, nil
}
