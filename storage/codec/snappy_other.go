//go:build !amd64 || purego

package codec

const snappySlack = 0

func decodeSnappyQuickly(_, _ []byte) bool { return false }
