package source

// A file that is written while it is read gives rows that were never one table, and
// mostly no error. So each regular file must have the same size and time after its last
// read, that of its hash included, as it had before the first file was opened.
//
// The open file is asked, not its path: one that is renamed, removed or replaced
// by another can still be read whole.

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"sync/atomic"

	"hitucc/internal/base/fault"
)

var errChanged = errors.New("changed while it was read")

// guard is an open regular file that notices whether it changes.
type guard struct {
	disk *os.File
	want stamp
	// rest is what was unread when the guard was made. It is nil if that is nothing,
	// as some file systems give no sizes.
	rest *io.SectionReader
	cut  atomic.Bool // a read of rest has ended early
	// harmless, if set, is asked about a change.
	harmless func() bool
}

// guardOf returns nil unless r is a regular file.
func guardOf(r io.Reader) *guard {
	disk, ok := r.(*os.File)
	if !ok {
		return nil
	}
	info, err := disk.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	g := &guard{disk: disk, want: unsampled(info)}
	if at, err := disk.Seek(0, io.SeekCurrent); err == nil && at < info.Size() {
		g.rest = io.NewSectionReader(g, at, info.Size()-at)
	}
	return g
}

// ReadAt serves rest. A network file system may show a cut here before it does in the size.
func (g *guard) ReadAt(p []byte, offset int64) (int, error) {
	n, err := g.disk.ReadAt(p, offset)
	if errors.Is(err, io.EOF) {
		g.cut.Store(true)
	}
	return n, err
}

// check returns an error that matches errChanged if the file has changed. A nil guard has none.
func (g *guard) check(name string) error {
	if g == nil {
		return nil
	}
	info, err := g.disk.Stat()
	if errors.Is(err, fs.ErrClosed) { // the reading was stopped, perhaps by what a change made of a row
		info, err = os.Stat(g.disk.Name())
	}
	switch {
	case err != nil:
		return fault.CannotRead(name, err)
	case unsampled(info) == g.want && !g.cut.Load(), g.harmless != nil && g.harmless():
		return nil
	}
	return fault.Inputf("%s %w; run again when nothing writes to it, or on a copy", name, errChanged)
}
