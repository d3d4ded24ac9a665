package synced_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	"hs2d/data/vector"
	"hs2d/storage/codec"
	"hs2d/storage/format"
	"hs2d/storage/format/formattest"
	"hs2d/storage/lazybinary"
	"hs2d/storage/lazysimple"
	"hs2d/storage/rcfile"
	"hs2d/storage/sequencefile"
	"hs2d/storage/synced"
)

// binaryFormats come first.
const binaryFormats = 3

var formats = []struct {
	name, unit string
	format     format.Format
}{
	{"binary RCFile", "", rcfile.Format{Binary: true}},
	{"binary SequenceFile", "record", sequencefile.Format{SerDe: lazybinary.SerDe{}}},
	{"binary SequenceFile in blocks", "block", sequencefile.Format{SerDe: lazybinary.SerDe{}}},
	{"text RCFile", "", rcfile.Format{}},
	{"text SequenceFile in blocks", "block", sequencefile.Format{SerDe: lazysimple.SerDe{}}},
}

func schemaFor(t *testing.T, columns, unit string, c *codec.Codec) format.Schema {
	if c == codec.None {
		return formattest.Schema(t, columns)
	}
	return formattest.Schema(t, columns, codec.CompressOutput, "true", codec.OutputCodec, c.Class, codec.OutputType, unit)
}

func TestRowsReadBackAndDamageNeverPanics(t *testing.T) {
	for i, f := range formats {
		for _, c := range []*codec.Codec{codec.None, codec.Zlib, codec.Snappy} {
			t.Run(f.name+"/"+c.Name, func(t *testing.T) {
				columns := formattest.Primitives
				if i < binaryFormats { // text cannot tell NULL from a list of one NULL
					columns += "," + formattest.Nested
				}
				schema := schemaFor(t, columns, f.unit, c)
				generator := formattest.NewGenerator(7)
				generator.Alphabet, generator.MinLength, generator.MinMembers = []string{"a", "茶", ","}, 1, 1
				formattest.RoundTrip(t, f.format, schema, generator.Batch(schema.Types(), 0))
				file := formattest.RoundTrip(t, f.format, schema, generator.Batch(schema.Types(), 60))
				if formattest.Damage(f.format, schema, file, 40) == 0 {
					t.Error("no damage was noticed")
				}
			})
		}
	}
}

// Each batch is large enough to end a group or block, and the file to have three splits.
func TestSplitsHaveEachRowOnce(t *testing.T) {
	const batches, rows, width = 5, 70, 64 << 10
	for _, f := range formats[:binaryFormats] {
		t.Run(f.name, func(t *testing.T) {
			schema := schemaFor(t, "n:int,padding:string", f.unit, codec.None)
			if f.unit == "block" {
				schema = schemaFor(t, "n:int,padding:string", f.unit, codec.Snappy)
			}
			random, padding := rand.NewChaCha8([32]byte{}), make([]byte, width)
			all, parts := vector.NewBatch(schema.Types()), make([]*vector.Batch, batches)
			for b := range parts {
				parts[b] = vector.NewBatch(schema.Types())
				parts[b].Reset(rows)
				for i := range rows {
					parts[b].Columns[0].Ints[i] = int64(b*rows + i)
					_, _ = random.Read(padding) // never fails
					parts[b].Columns[1].SetBytes(i, padding)
				}
				all.Append(parts[b])
			}
			file, err := formattest.Write(f.format, schema, parts...)
			if err != nil || len(file.Data) < 2*synced.SplitBytes {
				t.Fatalf("wrote %d bytes, %v", len(file.Data), err)
			}
			schema.Columns, all.Columns = schema.Columns[:1], all.Columns[:1]
			options := format.ReadOptions{BatchSize: 50}
			got, err := formattest.Read(f.format, schema, file, options)
			if err != nil {
				t.Fatal(err)
			}
			formattest.Equal(t, got, all)

			header, err := synced.ReadHeader(bytes.NewReader(file.Data), int64(len(file.Data)))
			if err != nil {
				t.Fatal(err)
			}
			short := formattest.File{Data: file.Data[:len(file.Data)-1]}
			if _, err := formattest.Read(f.format, schema, short, options); !errors.Is(err, format.ErrTruncated) {
				t.Errorf("a file that is cut short: %v", err)
			}
			secondSplit := file.Data[synced.SplitBytes+1000:]
			secondSplit[bytes.Index(secondSplit, header.AppendSync(nil))+10]++
			if _, err := formattest.Read(f.format, schema, file, options); err == nil {
				t.Error("a split whose first marker is damaged was skipped")
			}
		})
	}
}
