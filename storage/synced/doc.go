// Package synced is the framing that SequenceFile and RCFile share: a header that ends
// in 16 random bytes, and then records, before some of which those bytes come again.
//
// The marker lets a file be cut into splits without reading it. A split owns the
// records that follow each marker that begins in its range of bytes, so it skips to
// its first marker and reads past its end up to the next one. Every marker is thus
// checked by the split before it, and a damaged one is an error and not lost rows.
package synced
