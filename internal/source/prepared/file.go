package prepared

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/memory"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

// File is an open prepared file, as it was committed when it was opened.
type File struct {
	Names []string
	Rules Rules
	// Versions are those that could be read, oldest first: at least one, and
	// all unless Whole returns an error.
	Versions []Version
	// Memory makes Tables and Draft refuse what would not fit it.
	Memory memory.Bound

	name string
	// spelling is the format, less extended if that has been added.
	spelling uint32
	extended bool
	source   io.ReaderAt
	end      int64  // of the last of Versions
	latest   totals // after the last of Versions
	nextErr  error  // why the next version cannot be read
}

// A record opens with its manifest's size and its digest.
const frameSize = 8 + sha256.Size

// Open reads the manifests of a file. The source must stay open while the File
// is used; tables that it gave need it no longer. The name is for messages.
func Open(source io.ReaderAt, name string) (*File, error) {
	f := &File{name: names.Printable(name), source: source, end: int64(headerSize)}
	format, committed, err := readHeader(source)
	if f.spelling, f.extended = format, format > extended; f.extended {
		f.spelling -= extended
	}
	for err == nil && f.end < committed {
		err = f.readRecord(committed)
	}
	if len(f.Versions) == 0 {
		return nil, f.explain(err)
	}
	f.nextErr = err
	return f, nil
}

func (f *File) readRecord(committed int64) error {
	frame := make([]byte, frameSize)
	if err := readAt(f.source, frame, f.end); err != nil {
		return err
	}
	start := f.end + frameSize
	size := binary.LittleEndian.Uint64(frame)
	if size > uint64(max(0, committed-start)) {
		return damage("a manifest runs past the end")
	}
	if err := f.reaches(start + int64(size)); err != nil {
		return err
	}
	manifest := make([]byte, size)
	if err := readAt(f.source, manifest, start); err != nil {
		return err
	}
	digest := f.chain(manifest)
	if digest != [sha256.Size]byte(frame[8:]) {
		return damage("a manifest fails its checksum")
	}
	r := fieldReader{rest: manifest}
	if len(f.Versions) == 0 {
		f.Names, f.Rules = r.schema()
		f.latest = emptyTotals(len(f.Names))
	}
	v := r.version(f.latest)
	if v.Number = len(f.Versions) + 1; v.Number > 1 {
		v.Reading, v.Enforced = f.Latest().Reading, f.Latest().Enforced
	}
	switch f.spelling {
	case formatWithKinds:
		v.spellings = r.spellings(len(f.Names))
	case formatWithTypes:
		v.Types = r.types(f.Names)
	}
	if f.extended && len(r.rest) > 0 {
		r.extension(&v, len(f.Names))
	}
	if !r.done() {
		return damage("a manifest is malformed")
	}
	end := start + int64(size)
	for _, b := range v.blocks() {
		if b.offset, end = end, end+int64(b.stored); end > committed {
			return damage("a block runs past the end")
		}
	}
	if err := f.reaches(end); err != nil {
		return err
	}
	v.digest = digest
	f.Versions, f.end, f.latest = append(f.Versions, v), end, f.latest.after(&v)
	return nil
}

// reaches checks that the file has so many bytes, before memory is set aside for them.
func (f *File) reaches(size int64) error { return readAt(f.source, make([]byte, 1), size-1) }

// chain returns the digest of the manifest that follows the last version.
func (f *File) chain(manifest []byte) [sha256.Size]byte {
	var previous [sha256.Size]byte
	if n := len(f.Versions); n > 0 {
		previous = f.Versions[n-1].digest
	}
	return sha256.Sum256(append(previous[:], manifest...))
}

// Name returns the name that the file has in messages.
func (f *File) Name() string { return f.name }

// Latest returns the last of Versions.
func (f *File) Latest() *Version { return &f.Versions[len(f.Versions)-1] }

// Whole returns an error if the file has versions that cannot be read.
func (f *File) Whole() error {
	if f.nextErr == nil {
		return nil
	}
	return fmt.Errorf("%w; until then, %s %d reads the last version before the damage", f.explain(f.nextErr), option.AsOf, len(f.Versions))
}

// Intact reports whether the file still has the versions that it was opened with. An
// update leaves it so. Other changes to what has been read would have failed a checksum.
func (f *File) Intact() bool { return f.reopen() != nil }

// reopen returns the file as it is now, or nil if it is not intact.
func (f *File) reopen() *File {
	now, err := Open(f.source, f.name)
	if n := len(f.Versions); err != nil || len(now.Versions) < n || now.Versions[n-1].digest != f.Latest().digest {
		return nil
	}
	return now
}

// Check reads every block of every version, and returns an error if one fails its checksum.
func (f *File) Check() error {
	var s scratch
	for i := range f.Versions {
		for _, b := range f.Versions[i].blocks() {
			if _, err := s.fetch(f.source, b); err != nil {
				return f.explain(fmt.Errorf("in version %d, %w", i+1, err))
			}
		}
	}
	return f.Whole()
}

// explain rewrites an error of the decoder for the user. It returns nil for nil.
func (f *File) explain(err error) error {
	_, damaged := errors.AsType[damage](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fault.ErrMemory):
		return err
	case damaged:
		return fault.Inputf("%s is damaged: %w; restore it from a copy, or prepare the table again", f.name, err)
	case errors.Is(err, errNewer):
		return fault.Inputf("%s was written by %w; upgrade hitucc", f.name, err)
	case errors.Is(err, errNotPrepared):
		return fault.Inputf("%s is not a prepared table; make one with: hitucc prepare TABLE %s FILE.hitucc", f.name, option.Output)
	default:
		return fault.Inputf("cannot read %s: %w", f.name, err)
	}
}
