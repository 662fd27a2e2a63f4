// Package outfile writes files so that a reader sees the old content or the
// whole new content, never a part.
package outfile

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"

	"hitucc/internal/base/fault"

	"github.com/google/renameio/v2"
)

// Write replaces the file at path by what write produces, once that is whole
// and on disk. If write fails, the old file stays and its error is returned as
// it is. The writer is buffered. A symbolic link is followed, and the old
// file's permissions are kept. Devices and pipes are written directly.
func Write(path string, write func(io.Writer) error) error {
	return writeAndCommit(path, write, (*renameio.PendingFile).CloseAtomicallyReplace)
}

// WriteQuick is Write for content that can be computed again. It waits for the
// disk only if there is an old file that a power cut could take with it, so a
// new file may be empty or short after one.
func WriteQuick(path string, write func(io.Writer) error) error {
	return writeAndCommit(path, write, func(file *renameio.PendingFile) error {
		if _, err := os.Lstat(path); err == nil { // also a link, whose target may lie elsewhere
			return file.CloseAtomicallyReplace()
		}
		if err := file.Close(); err != nil {
			return err
		}
		return os.Rename(file.Name(), path)
	})
}

func writeAndCommit(path string, write func(io.Writer) error, commit func(*renameio.PendingFile) error) error {
	if isStream(path) {
		return writeStream(path, write)
	}
	file, err := begin(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer discard(file)
	if err := Buffered(file, path, write); err != nil {
		return err
	}
	return cannotWrite(path, commit(file))
}

// Buffered calls write with a buffer in front of w, and flushes it. The errors
// of w are reported as those of the named file.
func Buffered(w io.Writer, name string, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(namedWriter{w, name}, 64<<10)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

type namedWriter struct {
	io.Writer
	name string
}

func (w namedWriter) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	return n, cannotWrite(w.name, err)
}

// cannotWrite names the user's file in place of the temporary one.
func cannotWrite(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", name, fault.Reason(err))
}

// isStream reports whether path must be written in place. The names of open
// descriptors count even when they lead to a file, as the shell holds that open.
func isStream(path string) bool {
	if path == "/dev/stdout" || path == "/dev/stderr" ||
		strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/") {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

func writeStream(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return cannotWrite(path, err)
	}
	err = Buffered(file, path, write)
	if closeErr := file.Close(); err == nil {
		err = cannotWrite(path, closeErr)
	}
	return err
}

// pending holds the names of the temporary files that are being written.
var pending = struct {
	sync.Mutex
	names map[string]bool
}{names: map[string]bool{}}

// follow returns the file that path leads to, which need not exist yet.
func follow(path string) (string, error) {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		directory, name := filepath.Split(path)
		directory, err := filepath.EvalSymlinks(cmp.Or(directory, "."))
		if err != nil {
			return "", err
		}
		path = filepath.Join(directory, name)
		if info, _ := os.Lstat(path); info == nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil
		}
		if path, err = os.Readlink(path); err != nil {
			return "", err
		}
		if !filepath.IsAbs(path) {
			path = directory + "/" + path // not cleaned, since ".." may follow a link
		}
	}
	return "", syscall.ELOOP
}

func begin(path string) (*renameio.PendingFile, error) {
	path, err := follow(path)
	if err != nil {
		return nil, err
	}
	pending.Lock()
	defer pending.Unlock()
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)),
		renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return nil, err
	}
	pending.names[file.Name()] = true
	return file, nil
}

func discard(file *renameio.PendingFile) {
	pending.Lock()
	defer pending.Unlock()
	delete(pending.names, file.Name())
	_ = file.Cleanup() // the file is in place, or an earlier error matters more
}

// Sweep removes the temporary files that killed processes left while they wrote
// to path. No other process may be writing to it.
func Sweep(path string) {
	if target, err := follow(path); err == nil {
		path = target
	}
	// The suffix is a random 63-bit number, too long to be a user's date or count.
	leftover := regexp.MustCompile(`^[0-9]{15,19}$`)
	entries, _ := os.ReadDir(filepath.Dir(path)) // a leftover only wastes room
	for _, entry := range entries {
		if suffix, ok := strings.CutPrefix(entry.Name(), "."+filepath.Base(path)); ok && leftover.MatchString(suffix) {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}

// Abandon removes the temporary files of all unfinished writes, for a process
// that is about to be killed.
func Abandon() {
	pending.Lock()
	defer pending.Unlock()
	for name := range pending.names {
		_ = os.Remove(name) // nobody is left to tell
	}
}
