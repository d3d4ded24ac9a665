// Package java runs users' Hive functions in a helper JVM.
//
// The helper's source is in the binary. It is compiled against the site's own Hive jars
// when it is first needed, and the classes are kept for the next start.
//
// A statement has a JVM to itself, so whatever its code does fails nothing else, and
// cancelling is killing. Afterwards the JVM waits for the next statement of the same
// session. No JVM ever serves two sessions.
//
// A JVM has a pair of pipes and a thread for each of a few lanes. A task takes a free
// lane, sends a batch and waits for the answer. A message is its length and then its
// bytes, in which a request starts with an operation and a reply with a status. Numbers
// are big-endian. A column is its length and then its values: see wire.go, and
// Readers.java and Writers.java for the other end.
package java
