package storage

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"hs2d/data/catalog"
	"hs2d/storage/codec"
	"hs2d/storage/format"
)

// packedFiles are what people load into a text table by mistake, by how they begin.
var packedFiles = []struct{ magic, remedy string }{
	{"\x1f\x8b\x08", "it is compressed with gzip, so its name must end in .gz"},
	{"\x28\xb5\x2f\xfd", "it is compressed with zstd, so its name must end in .zst"},
	{"BZh91AY&SY", "it is compressed with bzip2, so its name must end in .bz2"},
	{"\xfd7zXZ\x00", "it is compressed with xz; unpack it first"},
	{"PK\x03\x04", "it is a zip archive or a spreadsheet; unpack it, or save it as text"},
}

// CheckFile tells whether a file has the format of a table, or of one partition, which
// may be nil. It looks only at the file's framing, and its error does not name the file.
func CheckFile(table *catalog.Table, partition *catalog.Partition, in io.ReaderAt, file catalog.File) error {
	storage, schema := describe(table, partition)
	declared, err := containerOf(storage)
	if err != nil {
		return err
	}
	f, err := declared.with(storage.SerDe)
	if err != nil || file.Size == 0 {
		return err
	}
	head := make([]byte, min(file.Size, 16))
	if err := format.ReadFull(in, head, 0); err != nil {
		return err
	}
	if err := declared.check(f, schema, string(head), in, file); err != nil {
		return fmt.Errorf("wrong file format for a table stored as %s: %w", declared.name, err)
	}
	return nil
}

func (c *container) check(f format.Format, schema format.Schema, head string, in io.ReaderAt, file catalog.File) error {
	if c != textFile {
		_, err := f.Inspect(in, file, format.Schema{Properties: schema.Properties})
		if actual := recognise(head, in, file); err != nil && actual != nil {
			return fmt.Errorf("the file is %s", actual.name)
		}
		return err
	}
	if actual := recognise(head, in, file); actual != nil {
		return fmt.Errorf("the file is %s", actual.name)
	}
	for _, packed := range packedFiles {
		if strings.HasPrefix(head, packed.magic) && codec.ByExtension(file.URI) == codec.None {
			return errors.New(packed.remedy)
		}
	}
	layout, err := f.Inspect(in, file, schema)
	if err != nil || len(layout.Splits()) == 0 {
		return err
	}
	reader, err := layout.Read(in, 0, format.ReadOptions{BatchSize: 1})
	if err != nil {
		return err
	}
	defer reader.Close()
	_, err = reader.Next()
	return err
}

// recognise returns the binary container that a file is in, or nil. Text may begin with
// any magic, so the container must also make sense of the rest.
func recognise(head string, in io.ReaderAt, file catalog.File) *container {
	for _, c := range containers {
		if c.magic == "" || !strings.HasPrefix(head, c.magic) {
			continue
		}
		if f, err := c.with(c.classes.SerDe); err == nil {
			if _, err := f.Inspect(in, file, format.Schema{}); err == nil {
				return c
			}
		}
	}
	return nil
}
