package collective

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// memoryKey names the nth window or segment of the ranks from firstRank on.
type memoryKey struct{ n, firstRank int }

// openShared returns the same memory to all ranks that pass the same firstRank;
// the first to come creates it. Comm calls release only after all have opened it.
func openShared[T any](t *localTransport, firstRank int, create func() T) (memory T, release func()) {
	t.opened++
	key := memoryKey{t.opened, firstRank}
	once, _ := t.job.memory.LoadOrStore(key, sync.OnceValue(create))
	return once.(func() T)(), func() { t.job.memory.Delete(key) }
}

func (t *localTransport) OpenSegment(bytes int) (Segment, error) {
	// Go aligns an allocation whose size is a multiple of 8 to 8.
	data, release := openShared(t, t.place.Rank-t.place.NodeRank, func() []byte { return make([]byte, bytes) })
	return Segment{Bytes: data, Owner: t.place.NodeRank == 0, Sync: func() {}, Release: release}, nil
}

func (t *localTransport) OpenWindow(words int) (Memory, error) {
	if t.job.options.NoWindow {
		return nil, errors.New("windows are turned off")
	}
	all, release := openShared(t, 0, func() [][]atomic.Uint64 {
		all := make([][]atomic.Uint64, t.place.Size)
		for rank := range all {
			all[rank] = make([]atomic.Uint64, words)
		}
		return all
	})
	return localMemory{t, all, release}, nil
}

// localMemory copies word by word, so a Get that races with a Put can see half
// of it, as under MPI.
type localMemory struct {
	transport *localTransport
	words     [][]atomic.Uint64 // by rank
	release   func()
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

func (m localMemory) Close() { m.release() }
