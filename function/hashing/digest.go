package hashing

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash/crc32"

	"hs2d/data/types"
	"hs2d/function"
)

// ofBytes binds a function of a string's UTF-8 bytes or of a binary value.
func ofBytes(result *types.Type, kernel func() function.Kernel) func(function.Call) (*function.Scalar, error) {
	return function.Overloads(
		function.Overload{Args: function.Takes(types.String), Result: result, Kernel: kernel},
		function.Overload{Args: function.Takes(types.Binary), Result: result, Kernel: kernel},
	)
}

var crc = &function.Function{
	Name: "crc32", Class: function.UDF + "UDFCrc32",
	Usage:    "crc32(text | binary)",
	Doc:      "Returns the CRC-32 checksum.",
	Examples: []function.Example{{SQL: "crc32('a')", Want: "3904355907"}},
	Scalar:   ofBytes(types.BigInt, function.Unary(func(b []byte) (int64, bool) { return int64(crc32.ChecksumIEEE(b)), true })),
}

var md5Of = &function.Function{
	Name: "md5", Class: function.UDF + "UDFMd5",
	Usage:    "md5(text | binary)",
	Doc:      "Returns the MD5 digest in hexadecimal.",
	Examples: []function.Example{{SQL: "md5('warehouse')", Want: "372d30dd2849813ef674855253900679"}},
	Scalar:   ofBytes(types.String, function.UnaryText(AppendMD5)),
}

// AppendMD5 adds the MD5 digest of b in hexadecimal. It always succeeds.
func AppendMD5(dst, b []byte) ([]byte, bool) {
	sum := md5.Sum(b)
	return hex.AppendEncode(dst, sum[:]), true
}

var sha1Of = &function.Function{
	Name: "sha1", Aliases: []string{"sha"}, Class: function.UDF + "UDFSha1",
	Usage:    "sha1(text | binary)",
	Doc:      "Returns the SHA-1 digest in hexadecimal.",
	Examples: []function.Example{{SQL: "sha1('warehouse')", Want: "4a35c0647dfb2fc0a93aec0e01f2b91879e827bf"}},
	Scalar: ofBytes(types.String, function.UnaryText(func(dst, b []byte) ([]byte, bool) {
		sum := sha1.Sum(b)
		return hex.AppendEncode(dst, sum[:]), true
	})),
}

var sha2Of = &function.Function{
	Name: "sha2", Class: function.GenericUDF + "GenericUDFSha2",
	Usage:    "sha2(text | binary, bits)",
	Doc:      "Returns the SHA-2 digest of 224, 256, 384 or 512 bits in hexadecimal. 0 means 256, and any other size gives NULL.",
	Examples: []function.Example{{SQL: "sha2('warehouse', 224)", Want: "47994675c7d56064eccc2ed87652fa29154025b78f21c6179a12dc0f"}},
	Scalar: function.TextFirst(1, function.Generic(
		function.Overload{Args: function.Takes(types.String, types.BigInt), Result: types.String, Kernel: function.BinaryText(AppendSHA2)},
		function.Overload{Args: function.Takes(types.Binary, types.BigInt), Result: types.String, Kernel: function.BinaryText(AppendSHA2)},
	)),
}

// AppendSHA2 adds the SHA-2 digest of b in hexadecimal, if there is one of that many bits.
func AppendSHA2(dst, b []byte, bits int64) ([]byte, bool) {
	switch bits {
	case 224:
		sum := sha256.Sum224(b)
		return hex.AppendEncode(dst, sum[:]), true
	case 0, 256:
		sum := sha256.Sum256(b)
		return hex.AppendEncode(dst, sum[:]), true
	case 384:
		sum := sha512.Sum384(b)
		return hex.AppendEncode(dst, sum[:]), true
	case 512:
		sum := sha512.Sum512(b)
		return hex.AppendEncode(dst, sum[:]), true
	}
	return dst, false
}
