// Package cast converts values between types, and says which type two others meet in.
//
// A cast is an ordinary bound function, so the same kernels serve CAST, implicit
// conversions, inserts and files whose columns differ from their table's. A value
// that the target cannot hold becomes NULL, except that integers wrap and doubles
// saturate as they do in Java.
package cast
