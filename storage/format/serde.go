package format

import "hs2d/data/vector"

// SerDe turns rows into records and back. It pairs with a format that only frames
// records, such as lines of text or a SequenceFile. Records travel as a flat binary
// vector without NULLs.
type SerDe interface {
	NewDecoder(schema Schema, options ReadOptions) (Decoder, error)
	NewEncoder(schema Schema) (Encoder, error)
}

// Decoder turns windows of records into columns. One goroutine uses it at a time.
type Decoder interface {
	// Reset starts a window. The records stay unchanged until the next call.
	Reset(records *vector.Vector) error
	// Column is Reader.Column for the window. The vector may borrow from the records.
	Column(column int, rows []int32) (*vector.Vector, error)
}

// Encoder turns rows into records.
type Encoder interface {
	// Encode returns a record for each row. They last until the next call.
	Encode(batch *vector.Batch) (*vector.Vector, error)
}

// Properties that hs2d itself adds to a writer's schema.
const (
	// Directory is "true" when the files go to a directory and not to a table, so that
	// values need not read back.
	Directory = "hs2d.write.directory"
	// Lines is "true" when each record becomes a line, and so cannot hold a line break.
	Lines = "hs2d.write.lines"
)
