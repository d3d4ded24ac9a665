// Package jsontext reads and writes JSON for the JSON functions and JsonSerDe.
//
// One pass checks a text and notes where each value lies, in a flat list that is
// reused for the next text. Nothing is decoded until it is asked for. As in Hive,
// strings may hold raw control characters, and a backslash may precede any character.
package jsontext
