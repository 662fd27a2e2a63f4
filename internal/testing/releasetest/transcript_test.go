package releasetest

// A transcript is a txtar archive. Its command lines run in turn, through sh, in
// one directory that starts with the release's tables and stored files.
//
//	-- # A comment. --
//	-- $ hitucc verify t.csv --key name --violations v.csv --
//	the standard output
//	-- status 1 --
//	-- file v.csv --
//	the content of a file that the command wrote
//
// Status 0 is left out. Standard error is not kept, as its wording may change.
// Text in «guillemets» stands for bytes that are no promise.

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"hitucc/internal/testing/mpitest"
)

// A step is a command line and its answer.
type step struct {
	command string
	status  int
	stdout  string
	files   map[string]string // those that it wrote, changed or removed
}

func steps(transcript *txtar.Archive) (all []step) {
	for _, section := range transcript.Files {
		switch kind, rest, _ := strings.Cut(section.Name, " "); kind {
		case "#":
		case "$":
			all = append(all, step{command: rest, stdout: string(section.Data), files: map[string]string{}})
		case "status":
			all[len(all)-1].status = must(strconv.Atoi(rest))
		case "file":
			all[len(all)-1].files[rest] = string(section.Data)
		default:
			panic("a transcript has the unknown section " + section.Name)
		}
	}
	return all
}

// sections returns the step as a transcript has it.
func (s step) sections() []txtar.File {
	all := []txtar.File{{Name: "$ " + s.command, Data: []byte(s.stdout)}}
	if s.status != 0 {
		all = append(all, txtar.File{Name: fmt.Sprint("status ", s.status)})
	}
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		all = append(all, txtar.File{Name: "file " + name, Data: []byte(s.files[name])})
	}
	return all
}

// A shell runs command lines in a directory of its own, with hitucc standing for a program.
type shell struct {
	t       *testing.T
	program string
	dir     string
	started time.Time
	given   map[string]string // the files that it started with
}

func newShell(t *testing.T, program string, r release) *shell {
	sh := &shell{t: t, program: program, dir: t.TempDir(), started: time.Now().Truncate(time.Millisecond)}
	for _, folder := range []string{"tables", "stored"} {
		must(0, os.CopyFS(sh.dir, os.DirFS(r.path(folder))))
	}
	sh.given = sh.files()
	return sh
}

// files returns the content of each file in the directory, by its path there.
func (sh *shell) files() map[string]string {
	files := map[string]string{}
	must(0, fs.WalkDir(os.DirFS(sh.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(must(os.ReadFile(filepath.Join(sh.dir, name))))
		}
		return err
	}))
	return files
}

// exec runs a command line, and returns its outputs as they are.
func (sh *shell) exec(command string) mpitest.Result {
	cmd := mpitest.Command(sh.t, "sh", "-c", `hitucc() { "$HITUCC" "$@"; }; `+command)
	cmd.Dir, cmd.Env = sh.dir, append(cmd.Env, "HITUCC="+sh.program, "LC_ALL=C")
	return mpitest.Wait(sh.t, cmd)
}

// about matches the command lines that print help, the version or a script for a shell.
var about = regexp.MustCompile(` (-h|--help|--help-all|--version)$|^hitucc (help|man|completion)\b`)

// run runs a command line, and returns what a transcript keeps of it.
func (sh *shell) run(command string) (s step, stderr string) {
	before := sh.files()
	r := sh.exec(command)
	s = step{command: command, status: r.Status, stdout: sh.keepable(r.Stdout), files: map[string]string{}}
	if about.MatchString(command) && r.Stdout != "" {
		s.stdout = "«text about the program»\n"
	}
	for name, content := range sh.files() {
		if old, existed := before[name]; !existed || content != old {
			s.files[name] = sh.keepable(content)
		}
		delete(before, name)
	}
	for name := range before {
		s.files[name] = "«removed»\n"
	}
	return s, r.Stderr
}

var (
	instant = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z`)
	digest  = regexp.MustCompile(`\b[0-9a-f]{64}\b`)
)

// keepable replaces what depends on the clock, and files whose bytes are no
// promise. The times and IDs that come from stored files stay.
func (sh *shell) keepable(output string) string {
	switch {
	case strings.HasPrefix(output, "\x89HITUCC\r\n\x1a\n\x00"):
		return "«a prepared table»\n"
	case strings.HasPrefix(strings.ToLower(output), "<!doctype html"):
		return "«an HTML page»\n"
	}
	output = instant.ReplaceAllStringFunc(output, func(text string) string {
		if at := must(time.Parse(time.RFC3339, text)); at.Before(sh.started) || time.Until(at) > time.Second {
			return text
		}
		return "«now»"
	})
	return digest.ReplaceAllStringFunc(output, func(text string) string {
		sum := string(must(hex.DecodeString(text)))
		for _, content := range sh.given {
			if own := sha256.Sum256([]byte(content)); string(own[:]) == sum || strings.Contains(content, sum) || strings.Contains(content, text) {
				return text
			}
		}
		return "«a new ID»"
	})
}
