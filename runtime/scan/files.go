package scan

import (
	"context"
	"errors"
	"fmt"

	"hs2d/data/catalog"
	"hs2d/storage"
	"hs2d/storage/cache"
	"hs2d/storage/format"
)

// Files is one statement's way to the contents of files.
type Files struct {
	Opener format.Opener
	Cache  *cache.Cache
}

// decoding is how the files of one partition are read.
type decoding struct {
	format  format.Format
	schema  format.Schema
	reading cache.Reading
}

func decodingOf(table *catalog.Table, partition *catalog.Partition) (decoding, error) {
	fileFormat, schema, err := storage.Resolve(table, partition)
	described := table.Storage
	if partition != nil {
		described = partition.Storage
	}
	return decoding{format: fileFormat, schema: schema, reading: cache.ReadingOf(described, schema)}, err
}

// Inspect returns the splits and statistics of a file.
func (f Files) Inspect(ctx context.Context, table *catalog.Table, partition *catalog.Partition, file catalog.File) (format.Layout, error) {
	d, err := decodingOf(table, partition)
	if err != nil {
		return nil, err
	}
	return f.layout(ctx, d, file)
}

func (f Files) layout(ctx context.Context, d decoding, file catalog.File) (format.Layout, error) {
	return f.Cache.Layout(cache.Key{File: file, Reading: d.reading}, func() (format.Layout, error) {
		in, err := f.Opener.Open(ctx, file)
		if err != nil {
			return nil, inFile(file, err)
		}
		layout, err := d.format.Inspect(in, file, d.schema)
		return layout, inFile(file, errors.Join(err, in.Close()))
	})
}

// open reads a split from its file.
func (f Files) open(ctx context.Context, file catalog.File, layout format.Layout, split int, options format.ReadOptions) (format.Reader, error) {
	in, err := f.Opener.Open(ctx, file)
	if err != nil {
		return nil, err
	}
	reader, err := layout.Read(in, split, options)
	if err != nil {
		return nil, errors.Join(err, in.Close())
	}
	return fileReader{reader, in}, nil
}

// fileReader closes its file with it.
type fileReader struct {
	format.Reader
	in format.Input
}

func (r fileReader) Close() {
	r.Reader.Close()
	_ = r.in.Close() // it was only read
}

func inFile(file catalog.File, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot read %s: %w", file.URI, err)
}
