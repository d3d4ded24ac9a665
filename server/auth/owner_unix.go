//go:build unix

package auth

import (
	"os"
	"syscall"
)

func copyOwner(to *os.File, from os.FileInfo) error {
	stat := from.Sys().(*syscall.Stat_t)
	return to.Chown(int(stat.Uid), int(stat.Gid))
}
