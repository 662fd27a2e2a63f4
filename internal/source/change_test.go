package source

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/text/encoding/unicode"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/source/prepared"
	"hitucc/internal/spread"
	"hitucc/internal/testing/mpitest"
)

// changes are what a writer may do to a file that holds some content.
var changes = map[string]func(path, content string) error{
	"cut": func(path, content string) error {
		return os.Truncate(path, int64(cmp.Or(strings.LastIndex(content[:len(content)/2], "\n")+1, len(content)/2)))
	},
	"emptied":   func(path, _ string) error { return os.Truncate(path, 0) },
	"grown":     func(path, content string) error { return os.WriteFile(path, []byte(content+content), 0o600) },
	"rewritten": func(path, content string) error { return os.WriteFile(path, []byte(content), 0o600) },
	"garbled": func(path, content string) error {
		return os.WriteFile(path, bytes.Repeat([]byte{'"'}, len(content)), 0o600)
	},
}

// oldFiles are older than a tick of the file system's clock.
func oldFiles(t *testing.T, contents ...string) []string {
	paths, then := writeFiles(t, contents...), time.Unix(1_700_000_000, 5)
	for _, path := range paths {
		must(0, os.Chtimes(path, then, then))
	}
	return paths
}

// divisibleFiles has a file for each way in which Spread reads.
func divisibleFiles() map[string]string {
	text := numbered(10_000)
	return map[string]string{
		"text": text, "gzip": gzipped(text), "zstd": zstded(text), "UTF-16": encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), text),
		"JSON Lines": strings.Repeat("{\"id\":1}\n", 10_000), "Parquet": testdata("orders.parquet"), "gzip of Parquet": gzipped(testdata("orders.parquet")),
	}
}

// meanwhile returns a reading that does something once, when a file is open.
func meanwhile(do func() error) Reading {
	once := sync.OnceFunc(func() { must(0, do()) })
	return Reading{Threads: 2, Progress: func(_, _ int64) { once() }, Select: func([]string) ([]int, error) {
		once()
		return nil, nil
	}}
}

func wantChanged(t *testing.T, what string, err error) {
	t.Helper()
	if fault.Status(err) != fault.BadInput || !strings.Contains(err.Error(), "changed while it was read") {
		t.Errorf("%s: got %v", what, err)
	}
}

func TestLoadRefusesAFileThatChanges(t *testing.T) {
	contents := divisibleFiles()
	contents["xlsx"] = testdata("orders.xlsx")
	for format, content := range contents {
		for how, change := range changes {
			paths := oldFiles(t, content)
			_, err := Files{Paths: paths, Hash: true}.Load(t.Context(), meanwhile(func() error { return change(paths[0], content) }))
			wantChanged(t, format+", "+how, err)
		}
	}
}

func TestLoadRefusesAChangeToALaterFileOrToStandardInput(t *testing.T) {
	text := numbered(10)
	for how, change := range changes {
		paths := oldFiles(t, text, text, text)
		_, err := Files{Paths: paths[:2]}.Load(t.Context(), meanwhile(func() error { return change(paths[1], text) }))
		wantChanged(t, "a later file, "+how, err)

		stdin := must(os.Open(paths[2]))
		_, err = Files{Paths: []string{stdinPath}, Stdin: stdin}.Load(t.Context(), meanwhile(func() error { return change(paths[2], text) }))
		wantChanged(t, "standard input, "+how, err)
		must(0, stdin.Close())
	}
}

func TestAFileThatIsReplacedIsReadAsItWas(t *testing.T) {
	paths := oldFiles(t, numbered(10_000), numbered(1))
	loaded, err := Files{Paths: paths[:1]}.Load(t.Context(), meanwhile(func() error { return os.Rename(paths[1], paths[0]) }))
	if err != nil || loaded.Table.Rows != 10_000 {
		t.Errorf("got %v", err)
	}
}

func TestAPreparedTableMayOnlyGainVersionsWhileItIsRead(t *testing.T) {
	label := prepared.Label{Recorded: time.Now()}
	stored := func(id string) (*encode.Table, string) {
		var file bytes.Buffer
		table := encode.FromRecords([]string{"id"}, [][]string{{id}})
		must(0, prepared.Create(&file, table, prepared.Rules{Format: Delimited, Nulls: encode.NullsEqual}, label, nil, 1))
		return table, file.String()
	}
	_, content := stored("1")
	row, other := stored("2")
	for _, now := range []string{"", content[:len(content)-1], other} {
		paths := oldFiles(t, content)
		_, err := Files{Paths: paths}.Load(t.Context(), meanwhile(func() error { return os.WriteFile(paths[0], []byte(now), 0o600) }))
		wantChanged(t, "a prepared table", err)
	}
	paths := oldFiles(t, content)
	loaded, err := Files{Paths: paths}.Load(t.Context(), meanwhile(func() error {
		disk := must(prepared.Lock(paths[0]))
		f := must(prepared.Open(disk, "t"))
		must(f.Commit(disk, must(f.Draft(prepared.Change{Append: row}, 1)), label, nil))
		return disk.Close()
	}))
	if err != nil || show(t, loaded.Table) != "id: 1" {
		t.Errorf("during an update: got %v", err)
	}
}

// Each rank has a copy of its own, so that only the one that reads it can notice.
func TestSpreadRefusesAFileThatChangesOnAnyRank(t *testing.T) {
	for format, content := range divisibleFiles() {
		for i, how := range []string{"cut", "emptied", "grown", "rewritten", "garbled"} {
			ranks := 1 + i%3
			paths, victim := oldFiles(t, slices.Repeat([]string{content}, ranks)...), i/2%ranks
			if format == "JSON Lines" {
				victim = 0
			}
			must(0, collective.Local(ranks, collective.LocalOptions{}, func(c *collective.Comm) error {
				into := spread.NewBuilder(c, spread.Options{Threads: 1})
				defer into.Close()
				s := Files{Paths: paths[c.Rank():][:1]}.newSpreader(c, Reading{BlockBytes: 20_000}, into)
				must(0, s.agreeOnPlan(t.Context()))
				if c.Rank() == victim {
					must(0, changes[how](paths[victim], content))
				}
				_, err := s.readBlocks(t.Context())
				wantChanged(t, format+", "+how, err)
				return nil
			}))
		}
	}
}

// The table's first part is a named pipe, which holds the program while the second part is cut.
func TestNoCommandTakesAFileThatIsCut(t *testing.T) {
	program, text := mpitest.Default.Binary(t), numbered(40_000)
	for ranks, commands := range map[int][]string{
		1: {"--strategy pairs PIPE CUT", "--strategy partition PIPE CUT", "prepare -o NEW PIPE CUT", "update OLD --append PIPE --append CUT", "profile PIPE CUT"},
		3: {"verify --key id PIPE CUT"},
	} {
		for _, command := range commands {
			t.Run(command, func(t *testing.T) {
				t.Parallel()
				paths, dir := oldFiles(t, text, numbered(2)), t.TempDir()
				pipe, old, fresh := filepath.Join(dir, "pipe"), filepath.Join(dir, "old"), filepath.Join(dir, "new")
				must(0, unix.Mkfifo(pipe, 0o600))
				if strings.Contains(command, "OLD") {
					must(0, mpitest.Command(t, program, "prepare", paths[1], "-o", old).Run())
				}
				before, _ := os.ReadFile(old)
				go func() {
					w := must(os.OpenFile(pipe, os.O_WRONLY, 0))
					must(io.WriteString(w, text))
					must(0, errors.Join(changes["cut"](paths[0], text), w.Close()))
				}()
				args := strings.Fields(command)
				for i, arg := range args {
					args[i] = cmp.Or(map[string]string{"PIPE": pipe, "CUT": paths[0], "OLD": old, "NEW": fresh}[arg], arg)
				}
				cmd := mpitest.Command(t, program, args...)
				if ranks > 1 {
					cmd = mpitest.Default.Command(t, ranks, program, args...)
				}
				if r := mpitest.Wait(t, cmd); r.Status != fault.BadInput || r.Stdout != "" || !strings.Contains(r.Stderr, "f0 changed while it was read") {
					t.Errorf("got %v", r)
				}
				after, _ := os.ReadFile(old)
				if _, err := os.Stat(fresh); err == nil || !bytes.Equal(after, before) {
					t.Error("something was stored")
				}
			})
		}
	}
}
