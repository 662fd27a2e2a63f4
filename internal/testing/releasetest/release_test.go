// Package releasetest tests the two promises, without any earlier binary:
//
//  1. A script or program written against a release works with every later one.
//  2. What users stored with a release opens whole in every later one.
//
// Each release has a folder under testdata, which holds what was new in it and
// never changes once it is added:
//
//	tables/     the inputs
//	stored.txt  the command lines with which the release made stored/
//	stored/     its prepared tables, results, schema documents and checkpoints
//	flags.txt   the flags in its help that no earlier folder lists, a line for each command
//	*.txtar     transcripts: command lines, and what the release answered
//
// If a test here fails, mend the program, not the folder. compare_test.go says
// what may differ, and record_test.go how to add a release.
package releasetest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"hitucc/internal/testing/mpitest"
)

// A release is the path of its folder.
type release string

func releases() (all []release) {
	for _, list := range must(filepath.Glob("testdata/*/flags.txt")) {
		all = append(all, release(filepath.Dir(list)))
	}
	return all
}

func eachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Parallel()
	if len(releases()) == 0 {
		t.Fatal("testdata holds no release")
	}
	for _, r := range releases() {
		t.Run(filepath.Base(string(r)), func(t *testing.T) { test(t, r) })
	}
}

func (r release) path(name string) string { return filepath.Join(string(r), name) }

func (r release) transcripts() []string { return must(filepath.Glob(r.path("*.txtar"))) }

// lines returns the lines of one of its files, but for blank ones and comments.
func (r release) lines(name string) []string {
	return slices.DeleteFunc(strings.Split(string(must(os.ReadFile(r.path(name)))), "\n"), func(line string) bool {
		return line == "" || line[0] == '#'
	})
}

// flags returns the flags that are new in the release, by command.
func (r release) flags() map[string][]string {
	flags := map[string][]string{}
	for _, line := range r.lines("flags.txt") {
		command, list, _ := strings.Cut(line, ":")
		flags[command] = strings.Fields(list)
	}
	return flags
}

func TestCommandsAnswerAsTheyDid(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		for _, path := range r.transcripts() {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				sh := newShell(t, mpitest.Default.Binary(t), r)
				for _, kept := range steps(must(txtar.ParseFile(path))) {
					if _, err := os.Stat("/dev/full"); err != nil && strings.Contains(kept.command, "/dev/full") {
						t.Skip("the rest needs /dev/full")
					}
					got, stderr := sh.run(kept.command)
					if err := compare(kept, got); err != nil {
						t.Errorf("%s\n%v\nstderr: %s", kept.command, err, stderr)
					}
				}
			})
		}
	})
}

// A release's transcripts must use each of its new flags in a run that is not
// refused. TestCommandsAnswerAsTheyDid then shows that each is still accepted.
func TestEveryFlagIsStillAccepted(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		flags, used := r.flags(), map[string][]string{}
		for _, path := range r.transcripts() {
			for _, s := range steps(must(txtar.ParseFile(path))) {
				words := strings.Fields(s.command)
				if s.status == 2 || len(words) < 2 {
					continue
				}
				command := words[0] + " " + words[1]
				if _, isCommand := flags[command]; !isCommand {
					command = words[0]
				}
				used[command] = append(used[command], words...)
			}
		}
		for command, list := range flags {
			for _, flag := range list {
				if !slices.Contains(used[command], flag) {
					t.Errorf("no transcript tries %s %s", command, flag)
				}
			}
		}
	})
}

// A program that ignored a checkpoint would give the kept result too, so this
// test asks that it does less work with the checkpoint than without.
// Those of formats 2 to 4 are kept in rank/testdata.
func TestCheckpointsSaveWork(t *testing.T) {
	t.Parallel()
	tried := 0
	for _, r := range releases() {
		for _, command := range r.lines("stored.txt") {
			if checkpointOf(command) == "" {
				continue
			}
			tried++
			sh := newShell(t, mpitest.Default.Binary(t), r)
			resumed := sh.work(command) // this removes the checkpoint
			if fresh := sh.work(command); resumed == 0 || resumed >= fresh {
				t.Errorf("%s: %s\ndid %d units of work with the checkpoint, and %d without", r, command, resumed, fresh)
			}
		}
	}
	if tried == 0 {
		t.Error("no release has a checkpoint")
	}
}

// checkpointOf returns the value of --checkpoint in a command line, if it has one.
func checkpointOf(command string) string {
	_, rest, _ := strings.Cut(command, " --checkpoint ")
	dir, _, _ := strings.Cut(rest, " ")
	return dir
}

// work runs a search on one thread, and returns its work in the phase that the
// name of its checkpoint starts with: row pairs for phase1, else search nodes.
func (sh *shell) work(command string) int {
	sh.t.Helper()
	got, stderr := sh.run(command + " --threads 1 --stats - -o /dev/null")
	var stats struct {
		Ranks []struct {
			Pairs int `json:"pairs"`
			Nodes int `json:"search_nodes"`
		} `json:"ranks"`
	}
	if err := json.Unmarshal([]byte(got.stdout), &stats); got.status != 0 || err != nil || len(stats.Ranks) != 1 {
		sh.t.Fatalf("%s\nstatus %d\nstdout: %s\nstderr: %s", command, got.status, got.stdout, stderr)
	}
	if strings.HasPrefix(checkpointOf(command), "phase1") {
		return stats.Ranks[0].Pairs
	}
	return stats.Ranks[0].Nodes
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
