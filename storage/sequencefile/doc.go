// Package sequencefile is Hadoop's SequenceFile as Hive uses it: keys are ignored, and
// each value is a record for the table's SerDe.
//
// A record is its length, its key's length, the key and the value, of which only the
// value may be compressed. With block compression, the lengths, keys and values of many
// records are gathered and compressed apart. Package synced has the header and the splits.
package sequencefile
