// Package hashtable numbers the distinct keys in batches of rows, for grouping and joining.
//
// A Table first turns each key column into one word for a row: an integer is itself,
// and a string is its number among the column's distinct strings, looked up once for
// each dictionary entry. It then watches the range of each word. While the ranges fit
// in 63 bits together, the words are packed into one, which indexes an array if it is
// small and is the whole key of a hash table if not. Only wider keys are compared
// column by column. Ranges come from the data seen, never from statistics.
//
// A Grouper is a Table that does not hash the keys that depend on others.
//
// An IntSet numbers the values of one integer column that is known in advance, in a bit
// for each value of its range. A Bloom filter covers what an IntSet cannot.
package hashtable
