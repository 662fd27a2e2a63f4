//go:build mpi

package mpi

// #include "binding.h"
import "C"

import (
	"fmt"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"hitucc/collective"
	"hitucc/internal/cluster/allowance"
)

// stagedWords is the most that one Get or Put of MPI moves.
const stagedWords = 8 << 10

// window is a collective.Memory on an MPI window.
type window struct {
	handle C.window
	staged []uint64 // in C memory
}

func (t *transport) OpenWindow(words int) (collective.Memory, error) {
	w := &window{}
	// Whole cache lines keep neighbouring ranks' words apart.
	if err := failure(C.window_open(&w.handle, C.int64_t(words/8+1)*64)); err != nil {
		return nil, err
	}
	w.staged = unsafe.Slice((*uint64)(C.malloc(8*stagedWords)), stagedWords)
	return w, nil
}

func (w *window) buffer() *C.uint64_t { return (*C.uint64_t)(&w.staged[0]) }

func (w *window) Swap(rank, offset int, v uint64) uint64 {
	w.staged[0] = v
	must("swapping in a window", C.window_swap(&w.handle, C.int(rank), C.int64_t(offset), w.buffer()))
	return w.staged[1]
}

func (w *window) Get(rank, offset int, dst []uint64) {
	for piece := range slices.Chunk(dst, stagedWords) {
		must("reading a window", C.window_get(&w.handle, C.int(rank), C.int64_t(offset), w.buffer(), C.int(len(piece))))
		offset += copy(piece, w.staged)
	}
}

func (w *window) Put(rank, offset int, src []uint64) {
	for piece := range slices.Chunk(src, stagedWords) {
		copy(w.staged, piece)
		must("writing a window", C.window_put(&w.handle, C.int(rank), C.int64_t(offset), w.buffer(), C.int(len(piece))))
		offset += len(piece)
	}
}

func (w *window) Close() {
	must("closing a window", C.window_close(&w.handle))
	C.free(unsafe.Pointer(w.buffer()))
}

// OpenSegment shares one copy within the node. Where MPI or the size of
// /dev/shm rules that out, each rank gets its own copy, if all of those fit.
func (t *transport) OpenSegment(bytes int) (collective.Segment, error) {
	if ranks := t.place.NodeRanks; ranks > 1 && bytes > 0 {
		var handle C.window
		if wholeNode(fitsSharedMemory(bytes)) && wholeNode(C.segment_open(&handle, C.int64_t(bytes)) == C.MPI_SUCCESS) {
			return collective.Segment{
				Bytes:   unsafe.Slice((*byte)(handle.base), bytes),
				Owner:   t.place.NodeRank == 0,
				Sync:    func() { must("sharing memory", C.segment_sync(&handle)) },
				Release: func() { must("freeing shared memory", C.window_close(&handle)) },
			}, nil
		}
		if node := int64(allowance.Read()); node > 0 && int64(bytes)*int64(ranks) > node/2 {
			return collective.Segment{}, fmt.Errorf("MPI gave no %d MB of shared memory, and a copy for each of the node's %d ranks would not fit: "+
				"make /dev/shm larger, or run one rank a node", bytes>>20, ranks)
		}
	}
	return collective.Segment{Bytes: make([]byte, bytes), Owner: true, Sync: func() {}, Release: func() {}}, nil
}

// fitsSharedMemory asks beforehand, because some MPIs map more than there is,
// and die of SIGBUS on touching it.
func fitsSharedMemory(bytes int) bool {
	var fs unix.Statfs_t
	if unix.Statfs("/dev/shm", &fs) != nil {
		return true // this system keeps shared memory elsewhere
	}
	return uint64(bytes+bytes/8) < fs.Bavail*uint64(fs.Bsize)
}

// wholeNode reports whether a condition holds on all ranks of the node.
func wholeNode(condition bool) bool {
	failing := []int64{1}
	if condition {
		failing[0] = 0
	}
	sum(failing, onNode)
	return failing[0] == 0
}
