package spill

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"hitucc/internal/base/fault"
)

// ErrNoRoom matches the error of a store whose file cannot be made, written or read.
var ErrNoRoom = errors.New("free some room there, or set TMPDIR to a larger disk")

// slabBytes is how much memory a store maps at a time.
const slabBytes = 16 << 20

// Store keeps runs of bytes: in memory up to a bound, and beyond that in a
// temporary file. The memory lies outside Go's heap, where the collector would
// allow as much garbage again. Put and Get are safe for concurrent use.
type Store struct {
	mutex      sync.Mutex
	room, held int64 // memory that it may map in all, and has mapped
	slabs      [][]byte
	slab, used int // the slab being filled, and its bytes in use

	file         *os.File // nil until the first spill
	end, spilled int64    // of the used part of the file; all bytes ever written to it
}

// Extent is where a store keeps a run of bytes, which is 8-aligned.
type Extent struct {
	at   int64 // in the file; or inMemory plus the slab above slabShift, and the place in it below
	Size int
}

const (
	inMemory  = 1 << 62
	slabShift = 36
)

// Slice returns a part of the extent.
func (e Extent) Slice(from, to int) Extent { return Extent{e.at + int64(from), to - from} }

// NewStore returns a store that takes at most so much memory. The caller closes it.
func NewStore(memory int64) *Store { return &Store{room: memory} }

// Held returns the memory that the store has taken.
func (s *Store) Held() int64 { return s.held }

// Spilled returns the bytes that it has written to its file.
func (s *Store) Spilled() int64 { return s.spilled }

// Put keeps a copy of the parts, end to end.
func (s *Store) Put(parts ...[]byte) (Extent, error) {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	e, err := s.reserve(size)
	at := 0
	for _, part := range parts {
		if e.at >= inMemory {
			copy(s.memory(e)[at:], part)
		} else if err == nil {
			_, err = s.file.WriteAt(part, e.at+int64(at))
		}
		at += len(part)
	}
	return e, failed(err)
}

func (s *Store) reserve(size int) (e Extent, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if size == 0 {
		return Extent{at: inMemory}, nil
	}
	for s.slab < len(s.slabs) && s.used+size > len(s.slabs[s.slab]) {
		s.slab, s.used = s.slab+1, 0
	}
	if grow := min(int64(max(size, slabBytes)), s.room-s.held); s.slab == len(s.slabs) && grow >= int64(size) {
		if slab, err := unix.Mmap(-1, 0, int(grow), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON); err == nil {
			preferHugePages(slab)
			s.slabs, s.held = append(s.slabs, slab), s.held+grow
		}
	}
	if s.slab < len(s.slabs) {
		e = Extent{at: inMemory + int64(s.slab)<<slabShift + int64(s.used), Size: size}
		s.used += (size + 7) &^ 7
		return e, nil
	}
	if s.file == nil {
		if s.file, err = Create(os.TempDir()); err != nil {
			s.file = nil
		}
	}
	e = Extent{at: s.end, Size: size}
	s.end, s.spilled = s.end+int64(size), s.spilled+int64(size)
	return e, err
}

func (s *Store) memory(e Extent) []byte {
	if e.Size == 0 {
		return nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.slabs[(e.at-inMemory)>>slabShift][e.at%(1<<slabShift):][:e.Size:e.Size]
}

// Get returns the bytes of an extent, which must not be changed. They are the
// store's own, or else read into the buffer, which grows if it has to.
func (s *Store) Get(e Extent, buffer *[]byte) ([]byte, error) {
	if e.at >= inMemory {
		return s.memory(e), nil
	}
	if cap(*buffer) < e.Size {
		*buffer = Bytes(make([]uint64, (e.Size+e.Size/4)/8+1))
	}
	_, err := s.file.ReadAt((*buffer)[:e.Size], e.at)
	return (*buffer)[:e.Size], failed(err)
}

// Reset forgets all extents, and keeps the memory and the file for the next ones.
func (s *Store) Reset() { s.slab, s.used, s.end = 0, 0, 0 }

// Close frees the memory and the file. What Get has returned must not be used after it.
func (s *Store) Close() {
	for _, slab := range s.slabs {
		_ = unix.Munmap(slab) // fails only for a bad argument
	}
	_ = s.file.Close() // nothing in it is wanted, and it may be nil
	s.slabs, s.file, s.held = nil, nil, 0
	s.Reset()
}

func failed(err error) error {
	if err == nil {
		return nil
	}
	host, _ := os.Hostname() // the message can do without
	return fmt.Errorf("cannot keep rows in a temporary file in %s on %s: %w; %w", os.TempDir(), host, fault.Reason(err), ErrNoRoom)
}

// Bytes views numbers as their memory.
func Bytes[T uint32 | uint64 | Extent](numbers []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*int(unsafe.Sizeof(*new(T))))
}

// Numbers views aligned memory as numbers.
func Numbers[T uint32 | uint64 | Extent](memory []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), len(memory)/int(unsafe.Sizeof(*new(T))))
}
