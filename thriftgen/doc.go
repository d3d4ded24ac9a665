// Package thriftgen holds hs2d's description of the HiveServer2 protocol.
// The Go code in the tcli folder is generated from it by Apache Thrift 0.22.
package thriftgen

//go:generate thrift -out . --gen go:skip_remote tcliservice.thrift
//go:generate rm tcli/GoUnusedProtection__.go
//go:generate gofmt -w tcli
