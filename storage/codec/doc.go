// Package codec holds every compression codec, once, for all file formats.
//
// A codec has two forms. A block is one piece of compressed data whose length the
// container knows: a Parquet page, an ORC chunk, an Avro block. A stream is what
// Hadoop's codec of that name writes: a compressed text file, or a value of a
// SequenceFile. For gzip, zlib, bzip2 and zstd the two are the same. Snappy, LZ4 and
// LZO have no stream of their own there, so Hadoop frames their blocks with lengths.
//
// No size that is read from the data is trusted. A block expands only up to the
// caller's limit, and a stream holds one bounded window at a time.
package codec
