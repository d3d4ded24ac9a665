// Package text reads and writes files of lines. What a line means is up to a
// format.SerDe.
//
// A line ends with LF, CRLF or CR, as in Hadoop, or with the file. The file's name
// chooses the codec, and serialization.encoding the character set; a SerDe sees UTF-8
// without a byte-order mark.
//
// A plain file is cut into splits of a fixed size, and a line belongs to the split in
// which it starts. A reader passes its split through a small buffer that stays in the
// processor's cache, and windows refer to that buffer without copying.
package text
