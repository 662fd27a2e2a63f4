package outfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"hitucc/internal/base/fault"
)

func text(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, path, content string, filesBeside int) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	files, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if string(got) != content || len(files) != 1+filesBeside {
		t.Errorf("%s holds %q among %v; want %q and %d other files", path, got, files, content, filesBeside)
	}
}

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keys")
	must(t, Write(path, text("old")))
	failure := errors.New("no more")
	err := Write(path, func(w io.Writer) error {
		must(t, text(strings.Repeat("new", 1<<16))(w))
		expect(t, path, "old", 1)
		return failure
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	expect(t, path, "old", 0)
}

func TestWriteQuickIsAtomicToo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keys")
	must(t, WriteQuick(path, func(w io.Writer) error {
		if _, err := os.Stat(path); err == nil {
			t.Error("the file appeared before it was whole")
		}
		return text("old")(w)
	}))
	expect(t, path, "old", 0)
	must(t, WriteQuick(path, text("new")))
	expect(t, path, "new", 0)
}

func TestLinkAndPermissionsSurvive(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	must(t, os.WriteFile(target, []byte("old"), 0o600))
	must(t, os.Symlink("target", link))
	must(t, Write(link, text("new")))
	expect(t, target, "new", 1)
	if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestPipeIsWrittenInPlace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	must(t, Check(path)) // with no reader yet, so it must not open the pipe
	written := make(chan error)
	go func() { written <- Write(path, text("keys")) }()
	expect(t, path, "keys", 0)
	must(t, <-written)
}

func TestAbandonRemovesUnfinishedFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keys")
	must(t, Write(path, text("old")))
	err := Write(path, func(io.Writer) error {
		Abandon()
		expect(t, path, "old", 0)
		return nil
	})
	if err == nil {
		t.Error("an abandoned write succeeded")
	}
}

func TestCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("table", []byte("rows"), 0o600))
	must(t, Check("fresh", "table", "-"))
	expect(t, "table", "rows", 0)
	must(t, os.Symlink("table", "soft"))
	must(t, os.Link("table", "hard"))
	for path, want := range map[string]string{
		"./table": "overwrite the input", "soft": "overwrite the input", "hard": "overwrite the input",
		".": "is a directory", "new/": "is a directory", "missing/keys": "no such file", "table/keys": "not a directory",
	} {
		if err := Check(path, "table"); fault.Status(err) != fault.BadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestALinkToNoFileYetIsFollowed(t *testing.T) {
	link, target := filepath.Join(t.TempDir(), "latest"), filepath.Join(t.TempDir(), "keys")
	relative, err := filepath.Rel(filepath.Dir(link), target)
	must(t, err)
	must(t, os.Symlink(relative, link))
	must(t, WriteQuick(link, text("new")))
	expect(t, target, "new", 0)
	expect(t, link, "new", 0)
}

func TestSweepRemovesOnlyTheLeftoversOfItsFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "keys.txt")
	unfinished, err := begin(path)
	must(t, err)
	defer discard(unfinished)
	// One random suffix in a hundred thousand is too short to be swept.
	leftover := (unfinished.Name() + "000000000000000")[:len(path)+1+15]
	must(t, os.Rename(unfinished.Name(), leftover))
	others := []string{"keys.txt", ".keys.txt", ".keys.txt20240131", ".keys.txt.swp", ".other.txt2590031861317840066"}
	for _, name := range others {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o666))
	}

	Sweep(path)
	if _, err := os.Stat(leftover); err == nil {
		t.Errorf("%s is still there", leftover)
	}
	for _, name := range others {
		_, err := os.Stat(filepath.Join(dir, name))
		must(t, err)
	}
}
