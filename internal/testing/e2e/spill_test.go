package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"hitucc/internal/engine"
	"hitucc/internal/testing/mpitest"
)

// writeBulkyTable writes 30 MB in few rows, which are quick to search and twice too many for littleMemory.
func writeBulkyTable(t *testing.T) string {
	text := []byte("shelf,box,note,kind\n")
	for row := range 60_000 {
		text = fmt.Appendf(text, "%d,%d,%0490d,%d\n", row/300, row%300, row/2, row%2)
	}
	return writeFile(t, "bulky.csv", string(text))
}

var littleMemory = []string{"--memory", "32M", "--threads", "1"}

// withLittleMemory prepares a run whose ranks each run a line of shell first, with a TMPDIR of their own.
func withLittleMemory(t *testing.T, ranks int, first string, args ...string) (cmd *exec.Cmd, temporary string) {
	temporary = t.TempDir()
	return commandAfter(t, ranks, fmt.Sprintf("export TMPDIR='%s'; %s", temporary, first), slices.Concat(args, littleMemory)...), temporary
}

func wantEmpty(t *testing.T, dir string) {
	t.Helper()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("TMPDIR holds %v (%v)", left, err)
	}
}

func TestTableLargerThanTheMemory(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells the memory in use, and the open files")
	}
	table := writeBulkyTable(t)
	question := []string{table, "--format", "json", "--top", "2"}
	want := succeed(t, command(t, alone, append(question, "--strategy", "sample")...))
	result := writeFile(t, "keys.json", want)

	for _, ranks := range []int{alone, 2} {
		t.Run(fmt.Sprint("auto spills on ", ranks), func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "stats.json")
			cmd, temporary := withLittleMemory(t, ranks, "", append([]string{"--stats", path}, question...)...)
			if got := succeed(t, cmd); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
			if stats := readStats(t, path); stats.Strategy != engine.StrategyPartition || stats.Ranks[0].BytesSpilled == 0 {
				t.Errorf("partition did not spill: %+v", stats)
			}
			wantEmpty(t, temporary)
		})
		t.Run(fmt.Sprint("replay on ", ranks), func(t *testing.T) {
			t.Parallel()
			cmd, _ := withLittleMemory(t, ranks, "", "replay", result)
			if got := succeed(t, cmd); !strings.HasPrefix(got, "identical") {
				t.Error(got)
			}
		})
	}

	for name, c := range map[string]struct {
		ranks         int
		first, reason string
	}{
		"no TMPDIR":             {alone, "TMPDIR=$TMPDIR/missing", "no such file"},
		"no TMPDIR on one rank": {2, `[ "$RANK" = 0 ] || TMPDIR=$TMPDIR/missing`, "no such file"},
		"no room":               {alone, "ulimit -f 1000", "too large"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cmd, temporary := withLittleMemory(t, c.ranks, c.first, question...)
			r := mpitest.Wait(t, cmd)
			if r.Status != 4 || r.Stdout != "" || strings.Count(r.Stderr, "hitucc: ") != 1 ||
				!strings.Contains(r.Stderr, temporary) || !strings.Contains(r.Stderr, c.reason) || strings.Count(r.Stderr, "set TMPDIR") != 1 {
				t.Errorf("want status 4 and one message with the directory, %q and the remedy, got %s", c.reason, r)
			}
			wantEmpty(t, temporary)
		})
	}

	t.Run("killed", func(t *testing.T) {
		t.Parallel()
		cmd, temporary := withLittleMemory(t, alone, "", "-")
		// The input stays open, so the run is still reading when it is killed.
		input, err := cmd.StdinPipe()
		check(t, err)
		check(t, cmd.Start())
		_, err = input.Write(readFile(t, table))
		check(t, err)
		spilled := mpitest.Eventually(func() bool { return hasFileIn(cmd.Process.Pid, temporary) })
		check(t, cmd.Process.Kill())
		if err := cmd.Wait(); err == nil || !spilled {
			t.Errorf("the run ended with %v, and had a temporary file: %t", err, spilled)
		}
		wantEmpty(t, temporary)
	})
}

// hasFileIn reports whether a process has a file of the directory open, with or without a name.
func hasFileIn(pid int, dir string) bool {
	open, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	return slices.ContainsFunc(open, func(link string) bool {
		target, _ := os.Readlink(link)
		return strings.HasPrefix(target, dir)
	})
}
