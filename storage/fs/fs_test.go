package fs

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree makes the named files, and a link for each "name -> target".
func tree(t *testing.T, names ...string) string {
	t.Helper()
	root := t.TempDir()
	for _, name := range names {
		name, target, link := strings.Cut(name, " -> ")
		name = filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		if link {
			must(t, os.Symlink(target, name))
		} else {
			must(t, os.WriteFile(name, []byte("x"), 0o666))
		}
	}
	return root
}

func TestConfinement(t *testing.T) {
	root := tree(t, "secret/key", "open/a", "open-not/a", "open/data/metastore.db", "open/data/fs/t/a",
		"open/out -> ../secret", "open/in -> data/fs/t", "open/db -> data/metastore.db", "open/gone -> ../secret/new")
	n, err := NewNamespace(Local{}, LocalURI(root+"/open/data/fs"),
		Rules{Allow: []string{root + "/open", root + "/open/data/fs"}, Deny: []string{root + "/open/data"}})
	must(t, err)
	for name, want := range map[string]string{
		"/t/a":                         "/open/data/fs/t/a",
		"/../../metastore.db":          "/open/data/fs/metastore.db",
		"notes":                        "/open/data/fs/user/ann/notes",
		"../../../../metastore.db":     "/open/data/fs/metastore.db",
		"file://" + root + "/open/new": "/open/new",
		"FILE:" + root + "/open/in/a":  "/open/in/a",
	} {
		if got, err := n.Resolve("ann", name, false); err != nil || got != LocalURI(root+want) {
			t.Errorf("Resolve(%q) = %q, %v", name, got, err)
		}
	}
	for _, name := range []string{
		"/secret/key", "/open/../secret/key", "/open-not/a", "/open/out/key", "/open/out/new/file", "/open/db", "/open/gone",
		"/open/data/metastore.db", "/open/data/fs/../metastore.db", "/open/" + StagingPrefix + "-1/0",
	} {
		for _, written := range []string{root + name, "file:" + root + name} {
			if uri, err := n.Resolve("ann", written, true); err == nil {
				t.Errorf("Resolve(%q) gave %s", written, uri)
			}
		}
		if _, err := n.Open(t.Context(), "file:"+root+name); err == nil {
			t.Errorf("%s was opened", name)
		}
	}
	for _, name := range []string{"hdfs://namenode/t", "file://host" + root + "/open/a", ""} {
		if uri, err := n.Resolve("ann", name, false); err == nil {
			t.Errorf("Resolve(%q) gave %s", name, uri)
		}
	}
	if err := n.RemoveAll(t.Context(), LocalURI(root+"/open")); !errors.Is(err, ErrAnchored) {
		t.Errorf("removing the folder that holds the metastore: %v", err)
	}
	if _, err := DataFiles(t.Context(), n, LocalURI(root+"/open")); !errors.Is(err, ErrForbidden) {
		t.Errorf("a table over forbidden files: %v", err)
	}
}

func TestDataFiles(t *testing.T) {
	root := tree(t, "t/b", "t/a/1", "t/_SUCCESS", "t/.hidden/1", "t/c -> b", "loop/again -> .")
	files, err := DataFiles(t.Context(), Local{}, LocalURI(root+"/t"))
	must(t, err)
	var got []string
	for _, file := range files {
		got = append(got, strings.TrimPrefix(file.URI, LocalURI(root)))
	}
	if want := []string{"/t/a/1", "/t/b", "/t/c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, err := DataFiles(t.Context(), Local{}, LocalURI(root+"/loop")); err == nil {
		t.Error("a loop of links was listed")
	}
}

func TestGlob(t *testing.T) {
	root := tree(t, "d1/a.csv", "d1/b.txt", "d2/a.csv", "d3/c.csv", "odd[1]/x")
	for pattern, want := range map[string]string{
		"d1/*":              "d1/a.csv d1/b.txt",
		"d?/*.csv":          "d1/a.csv d2/a.csv d3/c.csv",
		"d[!1]/a.csv":       "d2/a.csv",
		"{d3,d{1,3}}/*.csv": "d1/a.csv d3/c.csv",
		"odd[1]":            "odd[1]",
		"d1/a.csv/*":        "",
		"nothing/like/it*":  "",
	} {
		entries, err := Glob(t.Context(), Local{}, LocalURI(root+"/"+pattern))
		must(t, err)
		var got []string
		for _, entry := range entries {
			got = append(got, strings.TrimPrefix(entry.URI, LocalURI(root)+"/"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s matched %q, want %q", pattern, got, want)
		}
	}
	if _, err := Glob(t.Context(), Local{}, LocalURI(root+"/"+strings.Repeat("{a,b}", 40))); err == nil {
		t.Error("a pattern of 2^40 alternatives was accepted")
	}
}

func TestRenameKeepsTheFileAndReplacesNothing(t *testing.T) {
	ctx, root := t.Context(), LocalURI(tree(t, "a", "b"))
	before, err := Local{}.Stat(ctx, Join(root, "a"))
	must(t, err)
	if err := (Local{}).Rename(ctx, Join(root, "a"), Join(root, "b")); !errors.Is(err, os.ErrExist) {
		t.Errorf("renaming onto a file: %v", err)
	}
	must(t, Local{}.Rename(ctx, Join(root, "a"), Join(root, "c")))
	entries, err := Local{}.List(ctx, root)
	must(t, err)
	if SameFile(before.File, entries[0].File) || !SameFile(before.File, entries[1].File) {
		t.Errorf("%v was not recognised among %v", before, entries)
	}
}
