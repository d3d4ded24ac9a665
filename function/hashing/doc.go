// Package hashing declares Hive's two row hashes, which also place rows in buckets,
// and the checksums, digests and ciphers.
package hashing

import "hs2d/function"

// Functions lists the declarations.
var Functions = []*function.Function{hashOf, murmurHash, crc, md5Of, sha1Of, sha2Of, aesEncrypt, aesDecrypt}
