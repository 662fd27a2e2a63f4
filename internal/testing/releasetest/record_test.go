package releasetest

// To add a release, copy the last one's folder to a draft outside testdata. Add
// tables and command lines for what is new, and drop those that would only
// repeat the earlier folders. Then let the release's own binary answer them:
//
//	go test ./internal/testing/releasetest -run Record -record NAME -draft /tmp/draft -program /tmp/hitucc
//
// NAME is the short hash of the commit that the binary was built from. Read each
// answer before you commit it. None may depend on the machine or the threads, or
// on the clock: date each version that --effective-at reads, and show no time of
// a version that is added to a stored table, as that is never before the stored ones.

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

var (
	record  = flag.String("record", "", "add the folder testdata/`NAME`, which must not exist")
	draft   = flag.String("draft", "", "the `folder` with the tables, stored.txt and transcripts to record")
	program = flag.String("program", "", "the absolute `path` of the binary to record")
)

func TestRecord(t *testing.T) {
	if *record == "" {
		t.Skip("only with -record")
	}
	if *draft == "" || !filepath.IsAbs(*program) {
		t.Fatal("-record needs -draft, and -program with an absolute path")
	}
	from, r := release(*draft), release(filepath.Join("testdata", *record))
	if err := os.Mkdir(string(r), 0o777); err != nil {
		t.Fatalf("%v; a kept release is never recorded again", err)
	}
	recorded := false
	defer func() {
		if !recorded {
			must(0, os.RemoveAll(string(r)))
		}
	}()
	must(0, os.CopyFS(r.path("tables"), os.DirFS(from.path("tables"))))
	r.write("stored.txt", string(must(os.ReadFile(from.path("stored.txt")))))
	recordStored(t, r)
	recordFlags(t, r)
	for _, path := range from.transcripts() {
		recordTranscript(t, r, path)
	}
	recorded = true
}

func (r release) write(name, content string) {
	must(0, os.MkdirAll(filepath.Dir(r.path(name)), 0o777))
	must(0, os.WriteFile(r.path(name), []byte(content), 0o666))
}

func recordStored(t *testing.T, r release) {
	must(0, os.Mkdir(r.path("stored"), 0o777))
	sh := newShell(t, *program, r)
	for _, command := range r.lines("stored.txt") {
		if checkpointOf(command) != "" {
			sh.stopHalfway(command)
		} else if result := sh.exec(command); result.Status != 0 {
			t.Fatalf("%s\n%s", command, result)
		}
	}
	for name, content := range sh.files() {
		if _, isTable := sh.given[name]; !isTable {
			r.write(filepath.Join("stored", name), content)
		}
	}
}

// stopHalfway tries time limits until one leaves a checkpoint with a tenth to
// three quarters of its phase still to do and, in phase 2, with some keys found.
func (sh *shell) stopHalfway(command string) {
	start := time.Now()
	whole := sh.work(command)
	longest := time.Since(start)
	dir := filepath.Join(sh.dir, checkpointOf(command))
	for range 3000 {
		stopped := sh.exec(fmt.Sprintf("%s --threads 1 --time-limit %dns", command, 1+rand.N(longest)))
		saved, err := os.ReadFile(filepath.Join(dir, "checkpoint"))
		if err != nil {
			continue
		}
		hasKeys := stopped.Stdout != "" || strings.HasPrefix(checkpointOf(command), "phase1")
		if left := sh.work(command); hasKeys && 10*left >= whole && 4*left <= 3*whole {
			release(dir).write("checkpoint", string(saved))
			return
		}
	}
	sh.t.Fatalf("%s\nnever stopped halfway; give it a larger table", command)
}

var (
	commandsInHelp = regexp.MustCompile(`(?m)^Commands:\n(.+\n)+`)
	commandInHelp  = regexp.MustCompile(`(?m)^  (\w+) `)
	flagsInHelp    = regexp.MustCompile(`(?m)^  (-\w, )?--[\w-]+`)
)

// recordFlags lists the flags that no other release lists for the same command.
func recordFlags(t *testing.T, r release) {
	sh := newShell(t, *program, r)
	commands := []string{"hitucc"}
	for _, match := range commandInHelp.FindAllStringSubmatch(commandsInHelp.FindString(sh.exec("hitucc --help").Stdout), -1) {
		if match[1] != "help" {
			commands = append(commands, "hitucc "+match[1])
		}
	}
	tried := map[string][]string{}
	for _, earlier := range releases() {
		for command, flags := range earlier.flags() {
			tried[command] = append(tried[command], flags...)
		}
	}
	var list strings.Builder
	for _, command := range commands {
		inHelp := strings.Join(flagsInHelp.FindAllString(sh.exec(command+" --help-all").Stdout, -1), "")
		flags := slices.DeleteFunc(strings.Fields(strings.ReplaceAll(inHelp, ",", "")), func(flag string) bool {
			return slices.Contains(tried[command], flag)
		})
		fmt.Fprintln(&list, strings.Join(append([]string{command + ":"}, flags...), " "))
	}
	r.write("flags.txt", list.String())
}

func recordTranscript(t *testing.T, r release, path string) {
	sh, old := newShell(t, *program, r), must(txtar.ParseFile(path))
	transcript := &txtar.Archive{Comment: old.Comment}
	for _, section := range old.Files {
		switch kind, command, _ := strings.Cut(section.Name, " "); kind {
		case "#":
			transcript.Files = append(transcript.Files, section)
		case "$":
			s, _ := sh.run(command)
			transcript.Files = append(transcript.Files, s.sections()...)
		}
	}
	r.write(filepath.Base(path), string(txtar.Format(transcript)))
}
