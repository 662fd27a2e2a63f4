package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"hitucc/internal/base/fault"
	"hitucc/internal/testing/mpitest"
)

// growing is a prepared table, the rows to append to it, and its keys before and after.
type growing struct {
	file, first, added string
	keys               []string
}

func newGrowing(t *testing.T) growing {
	r := rand.New(rand.NewPCG(3, 3))
	rows := [][]string{strings.Split("a b c d e f", " ")}
	for range 6000 {
		row := make([]string, len(rows[0]))
		for i := range row {
			row[i] = fmt.Sprint(r.IntN(30 << (2 * i)))
		}
		rows = append(rows, row)
	}
	dir := t.TempDir()
	g := growing{file: filepath.Join(dir, "t.hitucc"), first: saveCSV(t, filepath.Join(dir, "first.csv"), rows[:500]),
		added: saveCSV(t, filepath.Join(dir, "new.csv"), append(rows[:1:1], rows[500:]...))}
	execute(t, "prepare", g.first, "-o", g.file)
	if g.keys = []string{execute(t, g.first), execute(t, g.first, g.added)}; g.keys[0] == g.keys[1] {
		t.Fatal("the appended rows change no key")
	}
	return g
}

func (g growing) versions(t *testing.T) int {
	return strings.Count(execute(t, "log", g.file), "\n") - 1
}

func TestKillLeavesAWholeVersion(t *testing.T) {
	g := newGrowing(t)
	g.kill(t, "update", g.file, "--append", g.added)
	g = newGrowing(t)
	g.kill(t, "update", g.file, "--upsert", g.added, "--enforce", "--key", "a,b,c,d,e,f")
}

// kill stops a command line that adds the rows, at a dozen moments.
func (g growing) kill(t *testing.T, args ...string) {
	start, err := os.ReadFile(g.file)
	check(t, err)
	began := time.Now()
	execute(t, args...)
	whole := time.Since(began)
	const kills = 12
	for kill := range time.Duration(kills) {
		check(t, os.WriteFile(g.file, start, 0o600))
		update := mpitest.Command(t, mpitest.Default.Binary(t), args...)
		check(t, update.Start())
		time.Sleep(whole * (kill + 1) / kills)
		_, _ = update.Process.Kill(), update.Wait() // it may have ended by itself
		versions := g.versions(t)
		if execute(t, g.file) != g.keys[versions-1] {
			t.Fatalf("kill %d left %d versions, with wrong keys", kill, versions)
		}
		if execute(t, append(args, "--once")...); g.versions(t) != 2 || execute(t, g.file) != g.keys[1] || execute(t, g.file, "--as-of", "1") != g.keys[0] {
			t.Fatalf("after kill %d and a second try, the keys are wrong", kill)
		}
	}
}

func TestFullDiskChangesNothing(t *testing.T) {
	g := newGrowing(t)
	before, err := os.ReadFile(g.file)
	check(t, err)
	// A limit on the file's size fails a write halfway, as a full disk does. Its unit is 512 or 1,024 bytes.
	limited := fmt.Sprintf(`trap '' XFSZ; ulimit -f %d; exec "$@"`, len(before)/512+2)
	r := mpitest.Wait(t, mpitest.Command(t, "sh", "-c", limited, "sh", mpitest.Default.Binary(t), "update", g.file, "--append", g.added))
	if after, _ := os.ReadFile(g.file); r.Status != fault.Failure || !strings.Contains(r.Stderr, "which is unchanged") || !bytes.Equal(before, after) {
		t.Fatalf("%d bytes in place of %d; %v", len(after), len(before), r)
	}
	if execute(t, "update", g.file, "--append", g.added); execute(t, g.file) != g.keys[1] {
		t.Error("with room again, the update gives wrong keys")
	}
}

func TestSecondWriterIsRefusedButNotReaders(t *testing.T) {
	g := newGrowing(t)
	rows, err := os.ReadFile(g.added)
	check(t, err)
	first := mpitest.Command(t, mpitest.Default.Binary(t), "update", g.file, "--append", "-")
	stdin, err := first.StdinPipe()
	check(t, cmp.Or(err, first.Start()))
	_, err = stdin.Write(rows) // more than a pipe holds, so the lock is taken when it returns
	check(t, err)
	for _, args := range [][]string{{"update", g.file, "--append", g.added}, {"prepare", g.first, "-o", g.file}} {
		if r := mpitest.Wait(t, mpitest.Command(t, mpitest.Default.Binary(t), args...)); r.Status != fault.BadInput || !strings.Contains(r.Stderr, "another process is writing") {
			t.Errorf("%s: %v", args[0], r)
		}
	}
	if execute(t, g.file) != g.keys[0] {
		t.Error("during the update, the keys are not those of version 1")
	}
	if check(t, cmp.Or(stdin.Close(), first.Wait())); execute(t, g.file) != g.keys[1] || g.versions(t) != 2 {
		t.Error("the first writer did not add its version")
	}
}

func TestUnderMpirun(t *testing.T) {
	g := newGrowing(t)
	twin, result := g.file+".twin", g.file+".json"
	launch := func(ranks, status int, args ...string) mpitest.Result {
		r := mpitest.Default.Run(t, ranks, args...)
		if r.Status != status {
			t.Fatalf("%q: %v", args, r)
		}
		return r
	}
	// Which two rows stand for a difference set may depend on the ranks.
	keysOnly := regexp.MustCompile("\tline .*")
	launch(3, fault.Done, "prepare", g.first, "-o", twin)
	for i, change := range []string{"--append", "--delete"} {
		want := execute(t, "update", g.file, change, g.added)
		if got := launch(3-i, fault.Done, "update", twin, change, g.added).Stdout; keysOnly.ReplaceAllString(got, "") != keysOnly.ReplaceAllString(want, "") {
			t.Errorf("%s gives\n%s\nand alone\n%s", change, got, want)
		}
		if execute(t, twin) != g.keys[1-i] {
			t.Errorf("%s gives wrong keys", change)
		}
	}
	if r := launch(3, fault.BadInput, "update", twin, "--delete", g.added); strings.Count(r.Stderr, "no such row") != 1 {
		t.Error(r)
	}
	launch(2, fault.Done, "update", twin, "--enforce", "--key", "a,b,c,d,e,f", "--upsert", g.added, "--effective", "2001-01-01")
	launch(3, fault.Done, "update", twin, "--append", g.added, "--once")
	if r := launch(3, fault.Violated, "update", twin, "--append", g.added); strings.Count(r.Stdout, "version 5 (refused)") != 1 {
		t.Error(r)
	}
	if got := launch(3, fault.Done, twin, "--effective-at", "2001-01-01", "--strategy", "partition").Stdout; got != execute(t, g.added) {
		t.Errorf("in 2001 the keys are\n%s", got)
	}
	execute(t, twin, "--as-of", "2", "--max-size", "3", "-o", result)
	if r := launch(2, fault.Done, "replay", result); strings.Count(r.Stdout, "identical") != 1 {
		t.Error(r)
	}
}
