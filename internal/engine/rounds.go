package engine

// With sets that may be incomplete, one pass of search-and-check is complete only
// in sequential depth-first order. A worker that lacks the sets that another has
// learnt prunes real keys without a sign: with the true sets {AB, AC, BC}, of
// which AB and AC are known, no branch reaches the key AB. So the sets stay fixed
// for a round, what was learnt is merged after it, and keys are counted and
// listed only from a whole round that learnt nothing.

import (
	"context"
	"math/big"
	"slices"
	"sync"
	"sync/atomic"

	"hitucc/internal/core/diffset"
	"hitucc/internal/core/keyset"
	"hitucc/phase2"
)

// rounds is the sets and the keys that a search has found so far, on rank 0.
type rounds struct {
	ctx     context.Context
	results Results
	threads int // that order the keys

	sets *diffset.List
	// exactUpTo says that every hitting set of sets with up to so many columns is a key.
	exactUpTo int
	size      int // the bound on candidates at present, which a limit raises one by one
	bound     int // the largest size that the target allows

	begun int
	open  *round // or the last one; nil before the first
	best  *round // the earlier one with the most keys, in case the search is stopped
	final bool   // open has all the keys

	// Workers use these while they collect keys.
	err       atomic.Pointer[error] // why the keys cannot be kept
	streaming sync.Mutex
	streamCut atomic.Bool // a stop came in the middle of what one folded key stands for
}

// round is one search through the candidates of fixed sets. It may take many
// steps, and all keys that it finds are true minimal keys.
type round struct {
	tasks           []phase2.Task
	learnt          *diffset.List
	closed, bounded bool // as in phase2.Result

	tally *keyset.Tally
	store *keyset.Store // nil if its keys are streamed or only counted
}

func newRounds(ctx context.Context, results Results, tuning Tuning) *rounds {
	columns := len(results.Shape.Twins)
	r := &rounds{ctx: ctx, results: results, threads: tuning.ThreadsAlone(), sets: diffset.New(columns), bound: min(columns, results.MaxSize)}
	if r.size = r.bound; results.Limit > 0 {
		r.size = min(1, r.bound)
	}
	if results.Limit > 0 || tuning.CheckpointDir != "" {
		r.results.Stream = nil
	}
	return r
}

// exact reports whether every candidate within the present bound is a key.
func (r *rounds) exact() bool { return r.exactUpTo >= r.size }

// begin starts a round afresh. Of the earlier ones it keeps the best.
func (r *rounds) begin() {
	if r.open != nil && (r.best == nil || r.open.tally.Approx() > r.best.tally.Approx()) {
		r.open, r.best = r.best, r.open
	}
	r.open.close()
	r.begun++
	r.open = &round{
		tasks: []phase2.Task{phase2.Root(r.sets.Columns)}, learnt: diffset.New(r.sets.Columns),
		closed: true, tally: keyset.NewTally(r.results.Shape),
	}
	if r.results.Keep == KeepAll && (r.results.Stream == nil || !r.exact()) {
		r.open.store = keyset.NewStore(r.results.Shape, keyset.StoreOptions{Limit: r.results.Limit, Threads: r.threads})
	}
}

// answerAtOnce ends the search with the empty key, or with none.
func (r *rounds) answerAtOnce(emptyKey bool) {
	r.begin()
	r.open.tasks, r.final = nil, true
	if empty := make([]uint64, r.sets.Words); emptyKey {
		if r.open.tally.Add(empty); r.results.Keep == KeepAll {
			r.collect(empty)
		}
	}
}

// step goes on with the open round, or begins the next.
func (r *rounds) step() step {
	if r.open == nil || len(r.open.tasks) == 0 {
		r.begin()
	}
	next := step{Action: searchKeys, Sets: r.sets.Encode(), Checked: !r.exact(), Collect: r.results.Keep == KeepAll}
	if r.size < r.sets.Columns {
		next.Size = r.size
	}
	return next
}

func (r *rounds) afterStep(result phase2.Result, reports []report) {
	open := r.open
	open.tasks = result.Open
	open.learnt.Merge(result.Learnt)
	open.closed, open.bounded = open.closed && result.Closed, open.bounded || result.Bounded
	for _, report := range reports {
		tally, err := keyset.DecodeTally(r.results.Shape, report.Tally)
		if r.fail(err); err != nil {
			return
		}
		open.tally.Merge(tally)
	}

	switch whole := len(open.tasks) == 0; {
	case !whole && !result.Cut: // paused
	case open.learnt.Len() > 0:
		if whole && open.closed {
			r.exactUpTo = r.size
		}
		r.abandon()
	case r.size < r.bound && open.bounded && open.tally.Total().Cmp(big.NewInt(int64(r.results.Limit))) < 0:
		r.exactUpTo = max(r.exactUpTo, r.size)
		r.size++
	default:
		r.final = true
	}
}

// abandon keeps what the open round has learnt, and gives up its tasks.
func (r *rounds) abandon() {
	if r.open != nil {
		r.sets.Merge(r.open.learnt)
		r.open.tasks = nil
	}
}

// takeBest returns the round whose keys are the result, and closes the other.
func (r *rounds) takeBest() *round {
	if r.open == nil {
		r.begin()
	}
	streamed := r.results.Keep == KeepAll && r.open.store == nil
	if !r.final && !streamed && r.best != nil && r.best.tally.Approx() > r.open.tally.Approx() {
		r.open, r.best = r.best, r.open
	}
	r.best.close()
	return r.open
}

func (r *rounds) close() {
	r.open.close()
	r.best.close()
}

func (r *round) close() {
	if r != nil && r.store != nil {
		_ = r.store.Close() // its file is temporary
	}
}

// fail ends the search with an error, unless that is nil, at the next pause.
func (r *rounds) fail(err error) {
	if err != nil {
		r.err.CompareAndSwap(nil, &err)
	}
}

func (r *rounds) failure() error {
	if err := r.err.Load(); err != nil {
		return *err
	}
	return nil
}

// collect takes keys of the open round. Workers call it at the same time.
func (r *rounds) collect(chunk []uint64) {
	if r.open.store != nil {
		r.fail(r.open.store.Add(chunk))
	} else {
		r.stream(chunk)
	}
}

// streamBatch is how many keys one call of Results.Stream gets at most.
const streamBatch = 4096

func (r *rounds) stream(chunk []uint64) {
	var keys [][]int
	var positions []int
	flush := func() {
		r.streaming.Lock()
		defer r.streaming.Unlock()
		if len(keys) > 0 && r.failure() == nil {
			r.fail(r.results.Stream(keys))
		}
		keys, positions = keys[:0], positions[:0]
	}
	for folded := range slices.Chunk(chunk, r.sets.Words) {
		listed := 0
		r.results.Shape.Expand(folded, func(key []int) bool {
			// Twins can make one folded key stand for more keys than any disk holds.
			if listed++; listed > streamBatch && r.ctx.Err() != nil {
				r.streamCut.Store(true)
				return false
			}
			positions = append(positions, key...)
			if keys = append(keys, positions[len(positions)-len(key):]); len(keys) == streamBatch {
				flush()
			}
			return r.failure() == nil
		})
	}
	flush()
}
