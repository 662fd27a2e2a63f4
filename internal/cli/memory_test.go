package cli

import (
	"strings"
	"testing"
)

func TestMemorySize(t *testing.T) {
	for text, want := range map[string]int64{
		"256MiB": 256 << 20, "2GiB": 2 << 30, "2G": 2 << 30, "2g": 2 << 30, "1.5G": 3 << 29, "32M": 32 << 20, "1T": 1 << 40,
		"500MB": 500e6, "2 GB": 2e9, "2Gi": 2 << 30, "65536K": 64 << 20, "1000000000": 1e9,
	} {
		if got, err := memorySize(text); got != want || err != nil {
			t.Errorf("%s: got %d, %v; want %d", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"": "want a size", "G": "want a size", "-2G": "want a size", "much": "want a size", "2GG": "want a size", "1,5G": "want a size",
		"9EiB": "want a size", "50%": "want a size", "4096": "as in 4096M", "0": "at least 32 MiB", "31MiB": "at least 32 MiB", "32MB": "at least 32 MiB",
	} {
		if _, err := memorySize(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
