package usercode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"hs2d/data/catalog"
	"hs2d/storage/fs"
)

// The kinds of resource that are more than a file to be copied.
const (
	jar     = "JAR"
	archive = "ARCHIVE"
)

// resource is a jar, file or archive that has been copied.
type resource struct {
	kind, written, uri string
	name               string // in a working folder
	local              string // the copy
}

// locate returns the URI of a path, which is on the server's disk unless it has a scheme,
// and its name in a working folder: what follows a #, or else its own.
func (s *Session) locate(written string) (uri, name string, err error) {
	path, alias, _ := strings.Cut(written, "#")
	if uri, err = s.files.Resolve(path, true); err != nil {
		return "", "", err
	}
	if name = cmp.Or(alias, fs.Base(uri)); name == "." || name == ".." || strings.Contains(name, "/") {
		return "", "", fmt.Errorf("%s: %q cannot be the name of a file", written, name)
	}
	return uri, name, nil
}

// fetch copies a resource, unless it is a file that has not changed since it last did.
func (s *Session) fetch(ctx context.Context, wanted catalog.Resource) (_ *resource, err error) {
	r := &resource{kind: wanted.Kind, written: wanted.URI}
	if r.uri, r.name, err = s.locate(wanted.URI); err != nil {
		return nil, err
	}
	entry, err := s.files.FS().Stat(ctx, r.uri)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist", wanted.URI)
	} else if err != nil {
		return nil, err
	}
	key := version{r.kind, entry.File}
	s.mu.Lock()
	r.local = s.copies[key]
	s.mu.Unlock()
	if r.local != "" && !entry.Dir {
		return r, nil
	}
	dir, err := s.newFolder()
	if err != nil {
		return nil, err
	}
	r.local = filepath.Join(dir, fs.Base(r.uri))
	if err := s.copyInto(ctx, dir, r.kind, entry); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", wanted.URI, err), os.RemoveAll(dir))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.copies[key] = r.local
	return r, nil
}

func (s *Session) copyInto(ctx context.Context, dir, kind string, entry fs.Entry) (err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	to, files := &copier{ctx: ctx, root: root}, s.files.FS()
	copyEntry := func(e fs.Entry) (enter bool, err error) {
		name := entry.Name() + strings.TrimPrefix(e.URI, entry.URI)
		if e.Dir {
			return true, to.folder(name)
		}
		in, err := files.Open(ctx, e.URI)
		if err != nil {
			return false, err
		}
		defer func() { _ = in.Close() }()
		contents := io.NewSectionReader(in, 0, in.File().Size)
		switch {
		case entry.Dir:
		case kind == archive:
			return false, to.unpack(name, contents)
		case kind == jar:
			if _, err := openZip(contents); err != nil {
				return false, fmt.Errorf("it is not a jar: %w", err)
			}
		}
		return false, to.file(name, contents)
	}
	if enter, err := copyEntry(entry); err != nil || !enter {
		return err
	}
	return fs.Walk(ctx, files, entry.URI, copyEntry)
}
