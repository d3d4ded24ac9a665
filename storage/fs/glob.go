package fs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
)

const maxAlternatives = 10000

// Glob returns what matches a URI with Hadoop's wildcards (`*`, `?`, `[a-z]`,
// `[!a]`, `{a,b}`), sorted. A URI that exists as it is written matches only itself.
func Glob(ctx context.Context, fsys FileSystem, pattern string) ([]Entry, error) {
	if entries, err := matchPlain(ctx, fsys, pattern); len(entries) > 0 || err != nil {
		return entries, err
	}
	patterns, err := ExpandBraces(pattern)
	if err != nil {
		return nil, err
	}
	var all []Entry
	for _, pattern := range patterns {
		entries, err := match(ctx, fsys, Join(pattern))
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	slices.SortFunc(all, func(a, b Entry) int { return strings.Compare(a.URI, b.URI) })
	return slices.CompactFunc(all, func(a, b Entry) bool { return a.URI == b.URI }), nil
}

func matchPlain(ctx context.Context, fsys FileSystem, uri string) ([]Entry, error) {
	entry, err := fsys.Stat(ctx, uri)
	switch {
	case errors.Is(err, os.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return []Entry{entry}, nil
}

func match(ctx context.Context, fsys FileSystem, pattern string) ([]Entry, error) {
	if !strings.ContainsAny(Path(pattern), `*?[\`) {
		return matchPlain(ctx, fsys, pattern)
	}
	folders, err := match(ctx, fsys, Parent(pattern))
	if err != nil {
		return nil, err
	}
	step := strings.ReplaceAll(Base(pattern), "[!", "[^")
	var matches []Entry
	for _, folder := range folders {
		if !folder.Dir {
			continue
		}
		entries, err := fsys.List(ctx, folder.URI)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			ok, err := path.Match(step, entry.Name())
			if err != nil {
				return nil, fmt.Errorf("%s: %w", pattern, err)
			}
			if ok {
				matches = append(matches, entry)
			}
		}
	}
	return matches, nil
}

// ExpandBraces turns a{b,c} into ab and ac, innermost braces first.
func ExpandBraces(pattern string) ([]string, error) {
	var done []string
	for pending, steps := []string{pattern}, 0; len(pending) > 0; steps++ {
		if steps+len(pending) > maxAlternatives {
			return nil, fmt.Errorf("the pattern has more than %d alternatives", maxAlternatives)
		}
		next := pending[0]
		pending = pending[1:]
		head, tail, closed := strings.Cut(next, "}")
		open := strings.LastIndexByte(head, '{')
		if !closed || open < 0 {
			done = append(done, next)
			continue
		}
		for choice := range strings.SplitSeq(head[open+1:], ",") {
			pending = append(pending, head[:open]+choice+tail)
		}
	}
	return done, nil
}
