// Package vector holds columns of values in flat, pointer-free slices, so that
// loops over them are tight and the garbage collector never scans them.
//
// A vector uses the slices of its type's layout (see types.Layout). A string is
// a span of one byte buffer, and an array a span of a child vector's rows, so
// picking rows copies eight bytes each whatever they hold.
//
// The slot of a NULL row holds some value that is safe to read: its span is in
// range, and so is its code. It need not be zero.
//
// A vector that a function receives is read-only, and valid until its producer
// is next called. To keep one, Clone it or Append it to a vector of your own.
// Dictionaries are the exception: they never change, so they may be kept, and
// work done on one may be remembered by its pointer.
package vector
