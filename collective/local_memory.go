package collective

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// meeting hands the same value to all ranks of a group.
type meeting[T any] struct {
	mutex sync.Mutex
	open  map[meetingKey]*attendance[T]
}

type meetingKey struct{ serial, firstRank int }

type attendance[T any] struct {
	value    T
	expected int
}

func (m *meeting[T]) join(key meetingKey, ranks int, create func() T) T {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.open == nil {
		m.open = map[meetingKey]*attendance[T]{}
	}
	a := m.open[key]
	if a == nil {
		a = &attendance[T]{value: create(), expected: ranks}
		m.open[key] = a
	}
	if a.expected--; a.expected == 0 {
		delete(m.open, key)
	}
	return a.value
}

func (t *localTransport) OpenSegment(bytes int) (Segment, error) {
	t.opened++
	key := meetingKey{t.opened, t.place.Rank - t.place.NodeRank}
	// Go aligns an allocation whose size is a multiple of 8 to 8.
	data := t.job.segments.join(key, t.place.NodeRanks, func() []byte { return make([]byte, bytes) })
	return Segment{Bytes: data, Owner: t.place.NodeRank == 0, Release: func() {}}, nil
}

func (t *localTransport) OpenWindow(words int) (Memory, error) {
	if t.job.options.NoWindow {
		return nil, errors.New("windows are turned off")
	}
	t.opened++
	all := t.job.windows.join(meetingKey{serial: t.opened}, t.place.Size, func() [][]atomic.Uint64 {
		all := make([][]atomic.Uint64, t.place.Size)
		for rank := range all {
			all[rank] = make([]atomic.Uint64, words)
		}
		return all
	})
	return localMemory{t, all}, nil
}

// localMemory copies word by word, so a Get that races with a Put can see half
// of it, as under MPI.
type localMemory struct {
	transport *localTransport
	words     [][]atomic.Uint64 // by rank
}

func (m localMemory) reach(rank, offset int) []atomic.Uint64 {
	if t := m.transport; rank != t.place.Rank {
		time.Sleep(t.delay())
		runtime.Gosched()
	}
	return m.words[rank][offset:]
}

func (m localMemory) Swap(rank, offset int, v uint64) uint64 {
	return m.reach(rank, offset)[0].Swap(v)
}

func (m localMemory) Get(rank, offset int, dst []uint64) {
	words := m.reach(rank, offset)
	for i := range dst {
		dst[i] = words[i].Load()
	}
}

func (m localMemory) Put(rank, offset int, src []uint64) {
	words := m.reach(rank, offset)
	for i, v := range src {
		words[i].Store(v)
	}
}

func (localMemory) Close() {}
