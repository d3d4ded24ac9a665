package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"hs2d/data/catalog"
	"hs2d/runtime/warehouse"
	"hs2d/storage/fs"
)

// copier stages copies of files, and puts them in place under exactly their names.
type copier struct {
	ctx      context.Context
	snapshot *warehouse.Snapshot
	staging  *warehouse.Staging
	folders  []string // in the order of first use
	files    map[string][]warehouse.NewFile
}

func newCopier(ctx context.Context, snapshot *warehouse.Snapshot) *copier {
	return &copier{ctx: ctx, snapshot: snapshot, staging: snapshot.Session().NewStaging(), files: map[string][]warehouse.NewFile{}}
}

func (c *copier) close() { c.staging.Close() }

func (c *copier) addFolder(folder string, files ...warehouse.NewFile) {
	if _, ok := c.files[folder]; !ok {
		c.folders = append(c.folders, folder)
	}
	c.files[folder] = append(c.files[folder], files...)
}

// create stages a file that fill writes.
func (c *copier) create(target string, fill func(io.Writer) error) error {
	uri, w, err := c.staging.Create(c.ctx, fs.Parent(target))
	if err != nil {
		return err
	}
	c.addFolder(fs.Parent(target), warehouse.NewFile{Name: fs.Base(target), URI: uri})
	return errors.Join(fill(w), w.Close())
}

func copyTo(ctx context.Context, snapshot *warehouse.Snapshot, w io.Writer, source catalog.File) error {
	r, err := snapshot.Open(ctx, source)
	if err != nil {
		return err
	}
	return errors.Join(fs.Copy(ctx, w, r, source), r.Close())
}

// join stages a file that holds the contents of the sources, one after another.
func (c *copier) join(target string, sources ...catalog.File) error {
	return c.create(target, func(w io.Writer) error {
		for _, source := range sources {
			if err := copyTo(c.ctx, c.snapshot, w, source); err != nil {
				return err
			}
		}
		return nil
	})
}

// copyUnder stages copies of files that lie under one folder, in the same places under another.
func (c *copier) copyUnder(from, to string, files []catalog.File) error {
	c.addFolder(to)
	for _, file := range files {
		name := strings.TrimPrefix(file.URI, fs.Join(from))
		if name == "" { // a location may be a file
			name = fs.Base(file.URI)
		}
		if err := c.join(fs.Join(to, name), file); err != nil {
			return err
		}
	}
	return nil
}

// place plans the moves. A name that is taken is an error, unless replace is set.
func (c *copier) place(change *warehouse.Change, replace bool) error {
	for _, folder := range c.folders {
		names := map[string]bool{}
		for _, file := range c.files[folder] {
			target := fs.Join(folder, file.Name)
			if err := c.makeRoom(change, target, replace); err != nil {
				return err
			}
			if names[file.Name] {
				return fmt.Errorf("two files would become %s", target)
			}
			names[file.Name] = true
		}
		if err := change.AddFiles(c.ctx, folder, c.files[folder], false, false); err != nil {
			return err
		}
	}
	return nil
}

func (c *copier) makeRoom(change *warehouse.Change, target string, replace bool) error {
	files := c.snapshot.Session().FS()
	switch entry, err := files.Stat(c.ctx, target); {
	case errors.Is(err, os.ErrNotExist):
		return nil
	case err != nil:
		return err
	case entry.Dir || !replace:
		return fmt.Errorf("`%s': File exists", files.Shorten(target))
	}
	return change.Discard(c.ctx, target, false)
}
