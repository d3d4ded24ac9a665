// Package formattest holds what the tests of all file formats share: random rows, round
// trips and damaged files.
package formattest
