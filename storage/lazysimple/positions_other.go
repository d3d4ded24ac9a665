//go:build !amd64 || purego

package lazysimple

func appendPositions(dst []uint32, data []byte, b byte, base uint32) []uint32 {
	return appendPositionsPortable(dst, data, b, base)
}
