package fs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"hs2d/data/catalog"
)

const (
	maxNameLength = 255  // of most file systems
	maxPathLength = 4000 // of the metastore's columns
)

// CheckName returns an error if no file or folder could have this URI.
func CheckName(uri string) error {
	if len(uri) > maxPathLength {
		return fmt.Errorf("the path %.60s... is longer than %d bytes", uri, maxPathLength)
	}
	for step := range strings.SplitSeq(Path(uri), "/") {
		if len(step) > maxNameLength {
			return fmt.Errorf("the file name %.60s... is longer than %d bytes", step, maxNameLength)
		}
		if strings.ContainsRune(step, 0) {
			return fmt.Errorf("the file name %q holds a zero byte", step)
		}
	}
	return nil
}

// Exists reports whether there is a file or folder at uri.
func Exists(ctx context.Context, fsys FileSystem, uri string) (bool, error) {
	_, err := fsys.Stat(ctx, uri)
	if errors.Is(err, os.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// NearestFolder returns folder if it exists, and otherwise the closest parent that does.
func NearestFolder(ctx context.Context, fsys FileSystem, folder string) (string, error) {
	for ; ; folder = Parent(folder) {
		entry, err := fsys.Stat(ctx, folder)
		if err == nil && !entry.Dir {
			err = fmt.Errorf("%s is not a folder", folder)
		}
		if !errors.Is(err, os.ErrNotExist) || folder == Parent(folder) {
			return folder, err
		}
	}
}

// MkdirAll makes a folder and the parents it lacks, and returns those it made.
func MkdirAll(ctx context.Context, fsys FileSystem, folder string) (made []string, err error) {
	err = fsys.Mkdir(ctx, folder)
	if errors.Is(err, os.ErrNotExist) && Parent(folder) != folder {
		if made, err = MkdirAll(ctx, fsys, Parent(folder)); err == nil {
			err = fsys.Mkdir(ctx, folder)
		}
	}
	switch {
	case err == nil:
		return append(made, folder), nil
	case errors.Is(err, os.ErrExist):
		return made, nil
	}
	return made, err
}

// Walk calls visit for every entry under a folder, in order of name and each folder
// before its contents. It enters the folders for which visit returns true.
func Walk(ctx context.Context, fsys FileSystem, folder string, visit func(Entry) (enter bool, err error)) error {
	return walk(ctx, fsys, folder, nil, visit)
}

func walk(ctx context.Context, fsys FileSystem, folder string, links []catalog.File, visit func(Entry) (bool, error)) error {
	entries, err := fsys.List(ctx, folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		enter, err := visit(entry)
		if err != nil {
			return err
		}
		if !enter || !entry.Dir {
			continue
		}
		followed := links
		if entry.Link {
			if slices.ContainsFunc(links, func(link catalog.File) bool { return SameFile(link, entry.File) }) {
				return fmt.Errorf("%s is a link to a folder that holds it", entry.URI)
			}
			followed = append(slices.Clip(links), entry.File)
		}
		if err := walk(ctx, fsys, entry.URI, followed, visit); err != nil {
			return err
		}
	}
	return nil
}

// DataFiles returns the files that hold the rows of a table or partition at
// location: all that are not hidden, in sub-folders too, in order of name. A
// location that does not exist has none, and one that is a file has itself.
func DataFiles(ctx context.Context, fsys FileSystem, location string) ([]catalog.File, error) {
	var files []catalog.File
	listed := false
	err := Walk(ctx, fsys, location, func(entry Entry) (bool, error) {
		listed = true
		if Hidden(entry.Name()) {
			return false, nil
		}
		if entry.Dir {
			return true, nil
		}
		files = append(files, entry.File)
		if entry.Link { // a forbidden or dangling link must not pass for an empty file
			_, err := fsys.Stat(ctx, entry.URI)
			return false, err
		}
		return false, nil
	})
	switch {
	case !listed && errors.Is(err, os.ErrNotExist):
		return nil, nil
	case !listed && errors.Is(err, syscall.ENOTDIR):
		file, err := fsys.Stat(ctx, location)
		return []catalog.File{file.File}, err
	}
	return files, err
}

// ReadFile returns the contents of a file, which must not be larger than limit.
func ReadFile(ctx context.Context, fsys FileSystem, uri string, limit int64) ([]byte, error) {
	r, err := fsys.Open(ctx, uri)
	if err != nil {
		return nil, err
	}
	var contents bytes.Buffer
	if r.File().Size > limit {
		err = fmt.Errorf("%s is larger than %d bytes", uri, limit)
	} else {
		err = Copy(ctx, &contents, r, r.File())
	}
	return contents.Bytes(), errors.Join(err, r.Close())
}

// WriteFile makes a file that must not exist yet.
func WriteFile(ctx context.Context, fsys FileSystem, uri string, contents []byte) error {
	w, err := fsys.Create(ctx, uri)
	if err != nil {
		return err
	}
	_, err = w.Write(contents)
	return errors.Join(err, w.Close())
}

// Copy writes all of a file to w, and stops early if ctx ends.
func Copy(ctx context.Context, w io.Writer, r io.ReaderAt, file catalog.File) error {
	const step = 8 << 20
	source := io.NewSectionReader(r, 0, file.Size)
	for left := file.Size; left > 0; left -= step {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := io.CopyN(w, source, min(left, step)); err != nil {
			return fmt.Errorf("copy %s: %w", file.URI, err)
		}
	}
	return nil
}
