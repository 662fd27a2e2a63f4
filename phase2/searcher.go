package phase2

import (
	"context"
	"slices"

	"hitucc/internal/core/diffset"
)

// Searcher runs MMCS on the calling goroutine. It is for many small searches over
// the same sets, for which a Round would cost too much to start.
type Searcher struct {
	search     deque
	out        *keyBuffer
	root, task Task
	stride     int
}

// NewSearcher returns a searcher that gives each minimal hitting set to found.
// The set is valid during the call.
func NewSearcher(sets *diffset.List, found func(set []uint64)) *Searcher {
	out := &keyBuffer{deliver: func(chunk []uint64) {
		for set := range slices.Chunk(chunk, sets.Words) {
			found(set)
		}
	}}
	return &Searcher{search: newDeque(&Round{Sets: sets}, out, nil), out: out, stride: strideOver(sets), root: Root(sets.Columns), task: Root(sets.Columns)}
}

// Extend finds the minimal hitting sets that hold the columns. If the context
// ends, it finds only some, and the searcher must not be used again.
func (s *Searcher) Extend(ctx context.Context, columns []uint64) {
	copy(s.task, s.root)
	s.search.start(s.task.Take(columns))
	for ctx.Err() == nil && s.search.work(s.stride) > 0 {
	}
	s.out.flush()
}
