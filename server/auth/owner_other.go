//go:build !unix

package auth

import "os"

// copyOwner has nothing to do where a file inherits its access from its folder.
func copyOwner(*os.File, os.FileInfo) error { return nil }
