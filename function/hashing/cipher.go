package hashing

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"

	"hs2d/data/types"
	"hs2d/function"
)

var aesEncrypt = &function.Function{
	Name: "aes_encrypt", Class: function.GenericUDF + "GenericUDFAesEncrypt",
	Usage:    "aes_encrypt(text | binary, key)",
	Doc:      "Encrypts with AES in ECB mode and PKCS#5 padding. A key that is not 16, 24 or 32 bytes long gives NULL.",
	Examples: []function.Example{{SQL: "base64(aes_encrypt('secret', 'abcdefghijklmnop'))", Want: "1UKyW6pvaO76MNZFRzQioA=="}},
	Scalar:   ciphering(encrypt),
}

var aesDecrypt = &function.Function{
	Name: "aes_decrypt", Class: function.GenericUDF + "GenericUDFAesDecrypt",
	Usage: "aes_decrypt(binary, key)",
	Doc:   "Undoes aes_encrypt. Data that the key does not fit gives NULL.",
	Examples: []function.Example{{
		SQL: "cast(aes_decrypt(unbase64('1UKyW6pvaO76MNZFRzQioA=='), 'abcdefghijklmnop') as string)", Want: "secret",
	}},
	Scalar: ciphering(decrypt),
}

func ciphering(apply func(dst, data []byte, block cipher.Block) ([]byte, bool)) func(function.Call) (*function.Scalar, error) {
	newKernel := func() function.Kernel {
		blocks := function.NewMemo(func(key string) (cipher.Block, error) { return aes.NewCipher([]byte(key)) })
		return function.BinaryText(func(dst, data []byte, key string) ([]byte, bool) {
			block, badKey := blocks.Get(key)
			if badKey != nil {
				return dst, false
			}
			return apply(dst, data, block)
		})()
	}
	return function.TextFirst(2, function.Counted(2, 2, func(function.Call) (*function.Scalar, error) {
		return &function.Scalar{Args: function.Takes(types.Binary, types.Binary), Result: types.Binary, Strict: true, NewKernel: newKernel}, nil
	}))
}

func encrypt(dst, data []byte, block cipher.Block) ([]byte, bool) {
	start, padding := len(dst), aes.BlockSize-len(data)%aes.BlockSize
	dst = append(dst, data...)
	for range padding {
		dst = append(dst, byte(padding))
	}
	for rest := dst[start:]; len(rest) > 0; rest = rest[aes.BlockSize:] {
		block.Encrypt(rest, rest)
	}
	return dst, true
}

func decrypt(dst, data []byte, block cipher.Block) ([]byte, bool) {
	if len(data) == 0 {
		return dst, true
	}
	if len(data)%aes.BlockSize != 0 {
		return dst, false
	}
	dst = append(dst, data...)
	for rest := dst[len(dst)-len(data):]; len(rest) > 0; rest = rest[aes.BlockSize:] {
		block.Decrypt(rest, rest)
	}
	last := dst[len(dst)-1:]
	padding := int(last[0])
	if padding == 0 || padding > aes.BlockSize || bytes.Count(dst[len(dst)-padding:], last) != padding {
		return dst, false
	}
	return dst[:len(dst)-padding], true
}
