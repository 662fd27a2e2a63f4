package prepared

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/core/diffset"
)

// Create writes a file whose one version is a table with all its columns coded
// and no text rules applied. The sets are as File.Sets returns them.
func Create(w io.Writer, t *encode.Table, rules Rules, label Label, sets *diffset.List, threads int) error {
	v := Version{Label: label, Number: 1, spellings: spellingsOf(t.Columns)}
	v.appendRows(emptyTotals(len(t.Names)), t, t.Columns, threads)
	record := (&File{Names: t.Names, Rules: rules}).record(&v, sets)
	format := uint32(formatPlain)
	if v.spellings != nil {
		format = formatWithKinds
	} else if v.Types != nil {
		format = formatWithTypes
	}
	if v.extension() != nil {
		format += extended
	}
	header := appendHeader(nil, format, int64(headerSize)+totalSize(record))
	return writePieces(w, append([][]byte{header}, record...))
}

// record returns the bytes of the version that follows the file's last.
func (f *File) record(v *Version, sets *diffset.List) (pieces [][]byte) {
	if v.HasSets = sets != nil; v.HasSets {
		v.sets = newBlock(sets.Encode())
	}
	var manifest fieldWriter
	if len(f.Versions) == 0 {
		manifest.schema(f.Names, f.Rules)
	}
	if manifest.version(v); v.Types != nil {
		manifest.types(f.Names, v.Types)
	}
	manifest = append(manifest, v.extension()...)
	digest := f.chain(manifest)
	pieces = [][]byte{binary.LittleEndian.AppendUint64(nil, uint64(len(manifest))), digest[:], manifest}
	for _, b := range v.blocks() {
		pieces = append(pieces, b.pending)
	}
	return pieces
}

func writePieces(w io.Writer, pieces [][]byte) error {
	buffered := bufio.NewWriterSize(w, 1<<18)
	for _, piece := range pieces {
		_, _ = buffered.Write(piece) // Flush returns the first error
	}
	return buffered.Flush()
}

// Lock opens a file as its only writer, until the file is closed or the process ends.
func Lock(path string) (*os.File, error) {
	name := names.Printable(path)
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, fault.Inputf("cannot write to %s: %w", name, fault.Reason(err))
	}
	err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if err == nil && stillAt(file, path) {
		return file, nil
	}
	_ = file.Close() // nothing was written
	if err == nil || errors.Is(err, unix.EWOULDBLOCK) {
		return nil, fault.Inputf("another process is writing to %s; try again when it has finished", name)
	}
	return nil, fmt.Errorf("cannot lock %s: %w; keep it on a file system that supports flock", name, err)
}

// KeepHistory returns an error if replacing the file at a path would lose a
// history: if it is a prepared table, and not known to have just one version.
func KeepHistory(path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil // nothing tells what it holds
	}
	defer func() { _ = file.Close() }() // only read
	if _, _, err := readHeader(file); errors.Is(err, errNotPrepared) {
		return nil
	}
	if f, err := Open(file, path); err == nil && len(f.Versions) == 1 && f.Whole() == nil {
		return nil
	}
	return fault.Inputf("%s is a prepared table whose history would be lost; add to it with hitucc update, choose another name, or remove it first", names.Printable(path))
}

// stillAt reports whether no other file has taken the place of an open one.
func stillAt(file *os.File, path string) bool {
	opened, err := file.Stat()
	if err != nil {
		return false
	}
	present, err := os.Stat(path)
	return err == nil && os.SameFile(opened, present)
}

// Disk is what Commit needs of a file. An *os.File from Lock is one.
type Disk interface {
	io.WriterAt
	Truncate(size int64) error
	Sync() error
}

// Commit adds a draft of the file as its next version, on the disk that the
// file was opened from. The sets are as File.Sets returns them. Wherever it
// fails or is killed, the file has its earlier versions, and the new one whole
// or not at all.
func (f *File) Commit(disk Disk, d *Draft, label Label, sets *diffset.List) (*Version, error) {
	// The lock keeps other updates away, but not cp or mv.
	locked, onDisk := disk.(*os.File)
	if now := f.reopen(); now == nil || now.end != f.end || onDisk && !stillAt(locked, locked.Name()) {
		return nil, fault.Inputf("%s changed during the update, so no version was added; run again when nothing else writes to it", f.name)
	}
	v := *d.Version(label)
	if v.Types == nil || f.spelling != formatWithTypes {
		v.Types = f.Latest().Types
	}
	// Recorded times rise even if the clock does not, so that each names one version.
	if earliest := f.Latest().Recorded.Add(time.Millisecond); v.Recorded.Before(earliest) {
		v.Recorded = earliest
	}
	end, err := f.writeRecord(disk, f.record(&v, sets))
	if err == nil && !f.extended && v.extension() != nil {
		err = writeSynced(disk, []byte{byte(f.spelling + extended)}, formatAt)
		f.extended = err == nil
	}
	if err != nil {
		_ = disk.Truncate(f.end) // only to free the space: readers ignore these bytes
		return nil, fmt.Errorf("cannot add a version to %s, which is unchanged: %w", f.name, err)
	}
	for _, offset := range []int{firstMark, firstMark + markSize} {
		if err := writeSynced(disk, appendMark(nil, end), offset); err != nil {
			return nil, fmt.Errorf("cannot finish version %d of %s: %w; see with hitucc log whether it was added", v.Number, f.name, err)
		}
	}
	if err := f.readRecord(end); err != nil {
		return nil, f.explain(err)
	}
	return f.Latest(), nil
}

func writeSynced(disk Disk, data []byte, offset int) error {
	if _, err := disk.WriteAt(data, int64(offset)); err != nil {
		return err
	}
	return disk.Sync()
}

// writeRecord puts a record after the committed bytes, and returns its end.
func (f *File) writeRecord(disk Disk, pieces [][]byte) (int64, error) {
	// An earlier writer may have stopped between the marks, or within the first.
	// The mark that readers use already has these bytes, so a torn write is harmless.
	if _, err := disk.WriteAt(appendMark(appendMark(nil, f.end), f.end), int64(firstMark)); err != nil {
		return 0, err
	}
	if err := disk.Truncate(f.end); err != nil {
		return 0, err
	}
	if err := writePieces(io.NewOffsetWriter(disk, f.end), pieces); err != nil {
		return 0, err
	}
	return f.end + totalSize(pieces), disk.Sync()
}

func totalSize(pieces [][]byte) (size int64) {
	for _, piece := range pieces {
		size += int64(len(piece))
	}
	return size
}
