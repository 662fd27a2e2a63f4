package memory

import (
	"bytes"
	"os"
	"strconv"
)

func resident() int64 {
	status, _ := os.ReadFile("/proc/self/status") // only Linux has it
	return kibibytes(status, "\nVmRSS:") - kibibytes(status, "\nRssShmem:")
}

// kibibytes returns in bytes the figure after a label, or 0.
func kibibytes(status []byte, label string) int64 {
	_, rest, _ := bytes.Cut(status, []byte(label))
	figure, _, _ := bytes.Cut(rest, []byte("kB"))
	n, _ := strconv.ParseInt(string(bytes.TrimSpace(figure)), 10, 64)
	return n << 10
}
