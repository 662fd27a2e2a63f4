package keyset

// Records that wait to be sorted lie in blocks of a fixed size. A blockStore
// owns the blocks: it keeps full ones in memory up to a budget, and appends the
// rest to a spill file. Adding a record is a copy into an open block, and the
// file is written and read a whole block at a time.

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/spill"
)

// ErrSpill matches the error of a spill file that cannot be made, written or read.
var ErrSpill = errors.New("cannot sort the keys through a temporary file")

// A blockList holds records of one size in no order. Its blocks belong to one blockStore.
type blockList struct {
	records int
	held    [][]uint64 // full blocks in memory
	spilled []extent   // full blocks in the spill file
	open    []uint64   // the block being filled
}

// A bucket holds the records of one size that share a prefix. Those without
// twins are kept apart, as each is exactly one key and needs no expanding.
type bucket struct{ plain, twinned blockList }

// extent is a part of the spill file, in words.
type extent struct{ start, words int }

// A blockStore allocates, spills and reads the blocks of many blockLists.
type blockStore struct {
	blockWords int
	room       int    // how many more blocks may be kept in memory
	dir        string // for the spill file

	spare [][]uint64 // released blocks, to be used again
	file  *os.File   // nil until the first spill
	end   int        // of the used part of the file, in words
}

// push appends a copy of a record to a list.
func (s *blockStore) push(l *blockList, record []uint64) error {
	if !l.fits(len(record)) {
		if err := s.makeRoom(l, len(record)); err != nil {
			return err
		}
	}
	room := l.extend(len(record))
	for i := range room { // cheaper than a call of memmove for a word or two
		room[i] = record[i]
	}
	return nil
}

func (l *blockList) fits(words int) bool { return len(l.open)+words <= cap(l.open) }

// extend adds a record that fits, and returns it to be filled.
func (l *blockList) extend(words int) []uint64 {
	end := len(l.open)
	l.open = l.open[:end+words]
	l.records++
	return l.open[end:]
}

// makeRoom lets a record fit. Most lists remain short, so a first block starts small.
func (s *blockStore) makeRoom(l *blockList, words int) error {
	if len(l.open)+words > s.blockWords && len(l.open) > 0 {
		if err := s.flush(l); err != nil {
			return err
		}
	}
	switch size := max(8*len(l.open), 8*words); {
	case l.fits(words):
	case size < s.blockWords:
		l.open = append(make([]uint64, 0, size), l.open...)
	default:
		l.open = slices.Grow(append(s.newBlock(), l.open...), words)
	}
	return nil
}

// flush stores a list's open block, in memory or else in the file, and starts an empty one.
func (s *blockStore) flush(l *blockList) error {
	if s.room > 0 {
		s.room--
		l.held, l.open = append(l.held, l.open), s.newBlock()
		return nil
	}
	if s.file == nil {
		file, err := spill.Create(s.dir)
		if err != nil {
			return s.failed(err)
		}
		s.file = file
	}
	if _, err := s.file.WriteAt(spill.Bytes(l.open), 8*int64(s.end)); err != nil {
		return s.failed(err)
	}
	l.spilled = append(l.spilled, extent{s.end, len(l.open)})
	s.end += len(l.open)
	l.open = l.open[:0]
	return nil
}

func (s *blockStore) newBlock() []uint64 {
	if last := len(s.spare) - 1; last >= 0 {
		block := s.spare[last]
		s.spare = s.spare[:last]
		return block[:0]
	}
	return make([]uint64, 0, s.blockWords)
}

// read passes all records of a list to yield, a block at a time. A block is
// valid during the call only.
func (s *blockStore) read(l *blockList, yield func(block []uint64) error) error {
	var buffer []uint64
	for _, e := range l.spilled {
		buffer = resized(buffer, e.words)
		if _, err := s.file.ReadAt(spill.Bytes(buffer), 8*int64(e.start)); err != nil {
			return s.failed(err)
		}
		if err := yield(buffer); err != nil {
			return err
		}
	}
	for _, block := range l.held {
		if err := yield(block); err != nil {
			return err
		}
	}
	return yield(l.open)
}

// readBucket reads a bucket's plain records, and then its twinned ones.
func (s *blockStore) readBucket(b *bucket, yield func(block []uint64) error) error {
	if err := s.read(&b.plain, yield); err != nil {
		return err
	}
	return s.read(&b.twinned, yield)
}

// release empties a bucket, and keeps its blocks to be used again.
func (s *blockStore) release(b *bucket) {
	for _, l := range []*blockList{&b.plain, &b.twinned} {
		s.room += len(l.held)
		s.spare = append(s.spare, l.held...)
		if cap(l.open) >= s.blockWords {
			s.spare = append(s.spare, l.open)
		}
		*l = blockList{}
	}
}

func (s *blockStore) close() error {
	if s.file == nil {
		return nil
	}
	file := s.file
	s.file = nil
	return file.Close()
}

// failed explains an error of the file, whose name would tell the user nothing.
func (s *blockStore) failed(err error) error {
	return fmt.Errorf("%w in %s: %w; set TMPDIR to a folder with more room", ErrSpill, s.dir, fault.Reason(err))
}

// resized returns a slice of the given length and any content, in the old one's memory if it fits.
// Unlike slices.Grow it copies nothing and doubles, which leaves far less garbage.
func resized[T any](old []T, length int) []T {
	if length <= cap(old) {
		return old[:length]
	}
	return make([]T, length, max(length, 2*cap(old)))
}
