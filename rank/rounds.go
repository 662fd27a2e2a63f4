package rank

// With sets that may be incomplete, one pass of search-and-check is complete only
// in sequential depth-first order. A worker that lacks the sets that another has
// learnt prunes real keys without a sign: with the true sets {AB, AC, BC}, of
// which AB and AC are known, no branch reaches the key AB. So the sets stay fixed
// for a round, what was learnt is merged after it, and keys are counted and
// listed only from a whole round that learnt nothing.

import (
	"math/big"
	"slices"

	"hitucc/internal/core/diffset"
	"hitucc/internal/core/keyset"
	"hitucc/internal/job"
	"hitucc/phase2"
)

// round is one search through the candidates of the leader's sets. It may take
// many steps, and all keys that it finds are true minimal keys.
type round struct {
	tasks           []phase2.Task
	learnt          *diffset.List
	closed, bounded bool // as in phase2.Result

	tally     *keyset.Tally
	collected bool          // its keys come to rank 0
	store     *keyset.Store // nil if they are streamed, or not collected
}

func (r *round) close() {
	if r != nil && r.store != nil {
		_ = r.store.Close() // its file is temporary
	}
}

// streaming reports whether keys go out as they are found, once the sets are complete.
func (l *leader) streaming() bool {
	return l.job.Stream != nil && l.job.Keep == job.KeepAll && l.job.Limit == 0 &&
		l.job.Checkpoint.Dir == "" && l.job.Tolerance == nil
}

// openRound starts a round afresh. Of the earlier ones it keeps the best.
func (l *leader) openRound() {
	if l.round != nil && (l.proved == nil || l.round.tally.Approx() > l.proved.tally.Approx()) {
		l.round, l.proved = l.proved, l.round
	}
	l.round.close()
	l.rounds++
	l.round = &round{
		tasks:     []phase2.Task{phase2.Root(len(l.folded.Columns))},
		learnt:    diffset.New(len(l.folded.Columns)),
		closed:    true,
		tally:     keyset.NewTally(&l.problem.Shape),
		collected: l.job.Keep == job.KeepAll,
	}
	if l.round.collected && (!l.streaming() || l.exactUpTo < l.size) {
		l.round.store = keyset.NewStore(&l.problem.Shape, keyset.StoreOptions{Limit: l.job.Limit, Threads: max(l.job.Threads, l.job.ListThreads)})
	}
}

func (l *leader) afterSearch(s step, result phase2.Result, reports []report) {
	r := l.round
	r.tasks = result.Open
	r.learnt.Merge(result.Learnt)
	r.closed, r.bounded = r.closed && result.Closed, r.bounded || result.Bounded
	var checks int64
	for _, report := range reports {
		tally, err := keyset.DecodeTally(&l.problem.Shape, report.Tally)
		if l.fail(err); err != nil {
			return
		}
		r.tally.Merge(tally)
		checks += report.Checks
	}
	l.auto.endStep(s, checks)

	switch whole := len(r.tasks) == 0; {
	case !whole && !result.Cut: // paused
	case r.learnt.Len() > 0:
		if whole && r.closed {
			l.exactUpTo = l.size
		}
		l.abandonRound()
	case l.size < l.bound && r.bounded && r.tally.Total().Cmp(big.NewInt(int64(l.job.Limit))) < 0:
		l.exactUpTo = max(l.exactUpTo, l.size)
		l.size++
	default:
		l.final = true
	}
}

// abandonRound keeps what the round has learnt, and gives up its open tasks.
func (l *leader) abandonRound() {
	if l.round != nil {
		l.sets.Merge(l.round.learnt)
		l.round.tasks = nil
	}
}

// collect takes keys of the open round. Workers call it at the same time.
func (l *leader) collect(chunk []uint64) {
	if l.round.store != nil {
		l.fail(l.round.store.Add(chunk))
	} else {
		l.stream(chunk)
	}
}

// streamBatch is how many keys one call of Job.Stream gets at most.
const streamBatch = 4096

func (l *leader) stream(chunk []uint64) {
	var keys [][]int
	var positions []int
	flush := func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if len(keys) > 0 && !l.failed.Load() {
			l.fail(l.job.Stream(keys))
		}
		keys, positions = keys[:0], positions[:0]
	}
	for folded := range slices.Chunk(chunk, l.sets.Words) {
		listed := 0
		l.problem.Shape.Expand(folded, func(key []int) bool {
			// Twins can make one folded key stand for more keys than any disk holds.
			if listed++; listed > streamBatch && l.ctx.Err() != nil {
				l.unlisted.Store(true)
				return false
			}
			positions = append(positions, key...)
			if keys = append(keys, positions[len(positions)-len(key):]); len(keys) == streamBatch {
				flush()
			}
			return !l.failed.Load()
		})
	}
	flush()
}

func (l *leader) searchProgress(nodes, keys int64) {
	l.progress(job.Progress{
		Phase: job.PhaseSearch, Done: float64(nodes), Round: l.rounds, Keys: l.round.tally.Approx() + float64(keys),
	})
}
