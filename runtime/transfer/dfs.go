package transfer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/runtime/warehouse"
	"hs2d/storage/fs"
)

// verb is one command of the file shell.
type verb struct {
	run func(*shell) error
	// flags lists those that it takes, and implied those that its name stands for.
	flags, implied string
	fewestPaths    int
}

var verbs = map[string]verb{
	"-ls":            {(*shell).list, "-R -d -h -C", "", 0},
	"-lsr":           {(*shell).list, "-d -h -C", "-R", 0},
	"-du":            {(*shell).diskUsage, "-s -h", "", 0},
	"-dus":           {(*shell).diskUsage, "-h", "-s", 0},
	"-count":         {(*shell).count, "-h", "", 1},
	"-cat":           {(*shell).cat, "-ignoreCrc", "", 1},
	"-tail":          {(*shell).tail, "", "", 1},
	"-test":          {(*shell).test, "-d -e -f -s -z", "", 1},
	"-mkdir":         {(*shell).mkdir, "-p", "", 1},
	"-touchz":        {(*shell).touch, "", "", 1},
	"-cp":            {(*shell).copy, "-f -p", "", 2},
	"-put":           {(*shell).copy, "-f -p", fromLocal, 1},
	"-copyFromLocal": {(*shell).copy, "-f -p", fromLocal, 1},
	"-moveFromLocal": {(*shell).copy, "-f -p", fromLocal + " " + removeSources, 1},
	"-get":           {(*shell).copy, "-f -p -ignoreCrc", toLocal, 1},
	"-copyToLocal":   {(*shell).copy, "-f -p -ignoreCrc", toLocal, 1},
	"-getmerge":      {(*shell).merge, "", toLocal, 2},
	"-mv":            {(*shell).move, "", "", 2},
	"-rm":            {(*shell).remove, "-f -r -R -skipTrash", "", 1},
	"-rmr":           {(*shell).remove, "-f -skipTrash", "-r", 1},
	"-rmdir":         {(*shell).remove, "", onlyEmptyFolders, 1},
}

// Flags that no user can write.
const (
	fromLocal        = "from-local"
	toLocal          = "to-local"
	removeSources    = "remove-sources"
	onlyEmptyFolders = "only-empty-folders"
)

// shell is one run of a verb.
type shell struct {
	ctx      context.Context
	snapshot *warehouse.Snapshot
	session  *warehouse.Session
	flags    map[string]bool
	paths    []string
	lines    []string
	size     int
}

// DFS runs a command of Hadoop's file shell, and returns the lines that it prints.
func DFS(ctx context.Context, snapshot *warehouse.Snapshot, args []string) (*vector.Batch, error) {
	s := &shell{ctx: ctx, snapshot: snapshot, session: snapshot.Session(), flags: map[string]bool{}}
	s.session.FinishCommits(ctx)
	run, err := s.parse(args)
	if err == nil {
		err = run(s)
	}
	if err != nil {
		return nil, sqlerr.Execution.New("dfs %s: %w", strings.Join(args[:min(len(args), 1)], ""), err)
	}
	return &vector.Batch{Columns: []*vector.Vector{vector.OfStrings(types.String, s.lines...)}, Len: len(s.lines)}, nil
}

func (s *shell) parse(args []string) (func(*shell) error, error) {
	if len(args) == 0 || verbs[args[0]].run == nil {
		return nil, fmt.Errorf("not supported; the commands are %s", strings.Join(slices.Sorted(maps.Keys(verbs)), " "))
	}
	v := verbs[args[0]]
	for flag := range strings.FieldsSeq(v.implied) {
		s.flags[flag] = true
	}
	for s.paths = args[1:]; len(s.paths) > 0 && strings.HasPrefix(s.paths[0], "-"); s.paths = s.paths[1:] {
		if !slices.Contains(strings.Fields(v.flags), s.paths[0]) {
			return nil, fmt.Errorf("illegal option %s; it takes [%s]", s.paths[0], v.flags)
		}
		s.flags[s.paths[0]] = true
	}
	if len(s.paths) < v.fewestPaths {
		return nil, fmt.Errorf("not enough arguments: expected %d but got %d", v.fewestPaths, len(s.paths))
	}
	if len(s.paths) == 0 {
		s.paths = []string{"."}
	}
	return v.run, nil
}

// maxOutput bounds what one command prints, since it is held in memory.
const maxOutput = 64 << 20

var errTooMuchOutput = errors.New("the output is larger than 64 MiB; use dfs -get, or query a table")

func (s *shell) print(format string, args ...any) error {
	s.lines = append(s.lines, fmt.Sprintf(format, args...))
	if s.size += len(s.lines[len(s.lines)-1]) + 1; s.size > maxOutput {
		return errTooMuchOutput
	}
	return nil
}

// name returns the path by which users know an entry.
func (s *shell) name(uri string) string { return s.session.FS().Shorten(uri) }

// match returns what some paths with wildcards stand for. Unless optional, each must match something.
func (s *shell) match(paths []string, local, optional bool) (all []fs.Entry, err error) {
	for _, path := range paths {
		pattern, err := s.session.Resolve(path, local)
		if err != nil {
			return nil, err
		}
		entries, err := fs.Glob(s.ctx, s.session.FS(), pattern)
		if err != nil {
			return nil, err
		}
		if len(entries) == 0 && !optional {
			return nil, fmt.Errorf("`%s': No such file or directory", path)
		}
		all = append(all, entries...)
	}
	return all, nil
}

// each calls visit for all that the command's paths match.
func (s *shell) each(visit func(fs.Entry) error) error {
	entries, err := s.match(s.paths, false, false)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = visit(entries[i])
	}
	return err
}

// under calls visit for an entry and for all that it holds.
func (s *shell) under(root fs.Entry, visit func(fs.Entry) error) error {
	if err := visit(root); err != nil || !root.Dir {
		return err
	}
	return fs.Walk(s.ctx, s.session.FS(), root.URI, func(entry fs.Entry) (bool, error) { return true, visit(entry) })
}
