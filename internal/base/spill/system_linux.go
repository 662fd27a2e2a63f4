package spill

import (
	"os"

	"golang.org/x/sys/unix"
)

func createUnnamed(dir string) (*os.File, error) {
	return os.OpenFile(dir, os.O_RDWR|unix.O_TMPFILE, 0o600)
}

// preferHugePages is advice: if the kernel declines, only time is lost.
func preferHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
