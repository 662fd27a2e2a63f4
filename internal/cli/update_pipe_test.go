package cli

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestPipeThatDoesNotFitTheRememberedFlagsIsReadAgain(t *testing.T) {
	dir := t.TempDir()
	path, pipe := filepath.Join(dir, "t.hitucc"), filepath.Join(dir, "pipe")
	mustRun(t, 1, "prepare", saveCSV(t, filepath.Join(dir, "t.csv"), [][]string{{"People"}, {"id", "name"}, {"1", "Ann"}}), "--skip-rows", "1", "-o", path)
	check(t, syscall.Mkfifo(pipe, 0o600))
	written := make(chan error, 1)
	go func() { written <- os.WriteFile(pipe, []byte("id,name\n"+strings.Repeat("2,Bo\n", 300_000)), 0o600) }()
	if out := mustRun(t, 2, "update", path, "--append", pipe); !strings.Contains(out, "300,000 appended") {
		t.Errorf("got\n%s", out)
	}
	check(t, <-written)
}
