package keyset

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"unsafe"
)

// A pile holds records of one size in no order, as blocks on a shelf.
type pile struct {
	records int
	held    [][]uint64 // full blocks in memory
	spilled []extent   // full blocks in the shelf's file
	open    []uint64   // the block being filled
}

// A lot is the folded keys of one size. Those without twins are kept apart, as
// they need not be weighed or expanded.
type lot struct{ plain, twinned pile }

func (l *lot) pile(twinned bool) *pile {
	if twinned {
		return &l.twinned
	}
	return &l.plain
}

// extent is a stretch of a shelf's file, in words.
type extent struct{ start, words int }

// A shelf keeps the full blocks of piles: in memory while it has room, and
// then in a temporary file. The file loses its name as soon as it is made, so
// the system reclaims it however the process ends.
type shelf struct {
	blockWords int
	room       int // how many more blocks may stay in memory
	dir        string

	spare [][]uint64
	file  *os.File
	end   int // of the used part of the file, in words
}

// push copies a record onto a pile.
func (s *shelf) push(p *pile, record []uint64) error {
	if !p.fits(len(record)) {
		if err := s.makeRoom(p, len(record)); err != nil {
			return err
		}
	}
	room := p.extend(len(record))
	for i := range room { // cheaper than a call of memmove for a word or two
		room[i] = record[i]
	}
	return nil
}

func (p *pile) fits(words int) bool { return len(p.open)+words <= cap(p.open) }

// extend adds a record that fits, and returns it to be filled.
func (p *pile) extend(words int) []uint64 {
	end := len(p.open)
	p.open = p.open[:end+words]
	p.records++
	return p.open[end:]
}

// makeRoom lets a record fit. Most piles stay small, so a first block starts small.
func (s *shelf) makeRoom(p *pile, words int) error {
	if len(p.open)+words > s.blockWords && len(p.open) > 0 {
		if err := s.putAway(p); err != nil {
			return err
		}
	}
	switch size := max(8*len(p.open), 8*words); {
	case p.fits(words):
	case size < s.blockWords:
		p.open = append(make([]uint64, 0, size), p.open...)
	default:
		p.open = slices.Grow(append(s.newBlock(), p.open...), words)
	}
	return nil
}

// putAway empties the pile's open block.
func (s *shelf) putAway(p *pile) error {
	if s.room > 0 {
		s.room--
		p.held, p.open = append(p.held, p.open), s.newBlock()
		return nil
	}
	if s.file == nil {
		file, err := os.CreateTemp(s.dir, "hitucc-keys-")
		if err != nil {
			return s.failed(err)
		}
		s.file = file
		if err := os.Remove(file.Name()); err != nil {
			return s.failed(err)
		}
	}
	if _, err := s.file.WriteAt(bytesOf(p.open), 8*int64(s.end)); err != nil {
		return s.failed(err)
	}
	p.spilled = append(p.spilled, extent{s.end, len(p.open)})
	s.end += len(p.open)
	p.open = p.open[:0]
	return nil
}

func (s *shelf) newBlock() []uint64 {
	if last := len(s.spare) - 1; last >= 0 {
		block := s.spare[last]
		s.spare = s.spare[:last]
		return block[:0]
	}
	return make([]uint64, 0, s.blockWords)
}

// blocks passes all records of a pile to visit, a block at a time.
func (s *shelf) blocks(p *pile, visit func(block []uint64) error) error {
	var buffer []uint64
	for _, e := range p.spilled {
		buffer = resized(buffer, e.words)
		if _, err := s.file.ReadAt(bytesOf(buffer), 8*int64(e.start)); err != nil {
			return s.failed(err)
		}
		if err := visit(buffer); err != nil {
			return err
		}
	}
	for _, block := range p.held {
		if err := visit(block); err != nil {
			return err
		}
	}
	return visit(p.open)
}

// allBlocks passes a lot's plain records to visit, and then its twinned ones.
func (s *shelf) allBlocks(l *lot, visit func(block []uint64) error) error {
	if err := s.blocks(&l.plain, visit); err != nil {
		return err
	}
	return s.blocks(&l.twinned, visit)
}

// release takes back the memory of a lot.
func (s *shelf) release(l *lot) {
	for _, p := range []*pile{&l.plain, &l.twinned} {
		s.room += len(p.held)
		s.spare = append(s.spare, p.held...)
		if cap(p.open) >= s.blockWords {
			s.spare = append(s.spare, p.open)
		}
		*p = pile{}
	}
}

func (s *shelf) close() error {
	if s.file == nil {
		return nil
	}
	file := s.file
	s.file = nil
	return file.Close()
}

// failed explains an error of the file, whose name would tell the user nothing.
func (s *shelf) failed(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot sort the keys through a temporary file in %s: %w; "+
		"set TMPDIR to a folder with more room, or use --count, --limit, --max-size or --unsorted", s.dir, err)
}

// bytesOf views words in the machine's byte order, which suits a file that only this process reads.
func bytesOf(words []uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
}

// resized returns a slice of the given length and any content, in the old one's memory if it fits.
func resized[T any](old []T, length int) []T {
	if cap(old) >= length {
		return old[:length]
	}
	return make([]T, length, max(length, 2*cap(old)))
}
