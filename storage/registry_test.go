package storage

import (
	"bytes"
	"strings"
	"testing"

	"hs2d/data/catalog"
	"hs2d/storage/codec"
	"hs2d/storage/format/formattest"
)

func tableStoredAs(t *testing.T, name string) *catalog.Table {
	t.Helper()
	classes, ok := StoredAs(name)
	if !ok {
		t.Fatalf("%s is unknown", name)
	}
	return &catalog.Table{Storage: catalog.Storage{
		Columns: formattest.Schema(t, "a:int,b:string").Columns, InputFormat: classes.InputFormat, SerDe: classes.SerDe,
	}}
}

func TestUnknownClassesAreRefusedByName(t *testing.T) {
	for _, change := range []func(*catalog.Storage){
		func(s *catalog.Storage) { s.InputFormat = "com.example.Mine" },
		func(s *catalog.Storage) { s.SerDe = "com.example.Mine" },
	} {
		table := tableStoredAs(t, "textfile")
		change(&table.Storage)
		if _, _, err := Resolve(table, nil); err == nil || !strings.Contains(err.Error(), "com.example.Mine") {
			t.Errorf("got %v", err)
		}
	}
}

func TestCheckFile(t *testing.T) {
	files := map[string]formattest.File{}
	for _, c := range containers {
		f, schema, err := Resolve(tableStoredAs(t, c.name), nil)
		if err != nil {
			continue
		}
		if files[c.name], err = formattest.Write(f, schema, formattest.NewGenerator(1).Batch(schema.Types(), 1)); err != nil {
			t.Fatal(err)
		}
	}
	check := func(declared string, file formattest.File) error {
		return CheckFile(tableStoredAs(t, declared), nil, bytes.NewReader(file.Data), file.Describe())
	}
	for declared := range files {
		for actual, file := range files {
			err := check(declared, file)
			if (err == nil) != (actual == declared) || err != nil && actual != textFile.name && !strings.HasSuffix(err.Error(), "the file is "+actual) {
				t.Errorf("loading %s into %s gives %v", actual, declared, err)
			}
		}
	}
	for _, text := range []string{"ORCHARD\x011\n", "PAR1\n", "SEQ\x011\n", "Obj\x011\n", "RCF\x011\n", ""} {
		if err := check("textfile", formattest.File{Data: []byte(text)}); err != nil {
			t.Errorf("%q is refused: %v", text, err)
		}
	}
	compressed, err := codec.Gzip.Compress(nil, []byte("1\n"))
	if err != nil {
		t.Fatal(err)
	}
	if err := check("textfile", formattest.File{Name: "a.txt", Data: compressed}); err == nil || !strings.Contains(err.Error(), "must end in .gz") {
		t.Errorf("got %v", err)
	}
}
