package spill

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/parallel"
)

func TestStoreGivesBackWhatWasPut(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	source := rand.NewChaCha8([32]byte{})
	r := rand.New(source)
	for _, memory := range []int64{-1, 0, 5, 1001, 1 << 30} {
		s := NewStore(memory)
		for range 2 {
			runs := make([][]byte, 200)
			for i := range runs {
				runs[i] = make([]byte, r.IntN(4)*r.IntN(30))
				_, _ = source.Read(runs[i]) // never fails
			}
			if err := parallel.Try(4, len(runs), func(_, i int) error { return putAndGet(s, runs[i]) }); err != nil {
				t.Fatalf("memory %d: %v", memory, err)
			}
			s.Reset()
		}
		if s.Held() > max(memory, 0) || (s.Spilled() == 0) != (memory == 1<<30) {
			t.Errorf("memory %d: held %d bytes and spilled %d", memory, s.Held(), s.Spilled())
		}
		if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
			t.Errorf("an open store shows %v, %v", left, err)
		}
		s.Close()
		s.Close()
	}
}

func putAndGet(s *Store, run []byte) error {
	var buffer []byte
	e, err := s.Put(run[:len(run)/3], nil, run[len(run)/3:])
	if err != nil {
		return err
	}
	if got, err := s.Get(e, &buffer); err != nil || !bytes.Equal(got, run) || len(got) > 0 && uintptr(unsafe.Pointer(&got[0]))%8 != 0 {
		return errors.Join(err, errors.New("a run differs, or is not aligned"))
	}
	if got, err := s.Get(e.Slice(len(run)/4, len(run)/2), &buffer); err != nil || !bytes.Equal(got, run[len(run)/4:len(run)/2]) {
		return errors.Join(err, errors.New("a slice differs"))
	}
	return nil
}

func TestRunsDoNotOverlap(t *testing.T) {
	s := NewStore(2*slabBytes + slabBytes/2)
	defer s.Close()
	sizes := []int{3, slabBytes - 9, 2, slabBytes + 1, 7, slabBytes / 2, 5}
	var extents []Extent
	for i, size := range sizes {
		extents = append(extents, fault.Must(s.Put(bytes.Repeat([]byte{byte(i)}, size))))
	}
	var buffer []byte
	for i, e := range extents {
		if got := fault.Must(s.Get(e, &buffer)); len(got) != sizes[i] || bytes.Count(got, []byte{byte(i)}) != sizes[i] {
			t.Errorf("run %d has changed", i)
		}
	}
}

func TestMissingDirectory(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", dir)
	s := NewStore(8)
	defer s.Close()
	if _, err := s.Put(make([]byte, 8)); err != nil {
		t.Errorf("what fits the memory needs a file: %v", err)
	}
	for range 2 {
		if _, err := s.Put([]byte("x")); !errors.Is(err, ErrNoRoom) || fault.Status(err) != fault.Failure || !strings.Contains(err.Error(), dir) {
			t.Errorf("got %v", err)
		}
	}
}
