// Package javaregex matches Java's regular expressions against UTF-8 text.
//
// A pattern is parsed into a tree in which flags, escapes and class operations
// are already resolved, so that every leaf is a plain set of code points. Three
// engines can run that tree:
//
//   - Most patterns become a chain of closures that backtrack over the bytes and
//     allocate nothing. They may take only so many steps for each byte of text.
//   - When those run out, package regexp finishes the job in linear time, if the
//     pattern means the same to it.
//   - What is left (back references, most lookbehind) goes to regexp2, under a
//     time limit.
package javaregex
