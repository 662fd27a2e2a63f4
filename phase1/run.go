package phase1

import (
	"encoding/binary"
	"time"

	"github.com/bits-and-blooms/bitset"

	"hitucc/collective"
	"hitucc/internal/base/fault"
	"hitucc/internal/core/diffset"
	"hitucc/phase1/internal/kernel"
)

const (
	// voteInterval is how often a busy rank contributes its status to a vote.
	voteInterval = 100 * time.Millisecond
	// packingPairs is about how many pairs of a tall table are compared in the
	// time that rank 0 takes to gather and pack one row.
	packingPairs = 24576
)

// setup is what rank 0 tells all ranks before they start.
type setup struct {
	Triangle *triangle // nil if there is nothing to start
	Known    *diffset.List
	Unique   []uint64 // the columns in which no two rows agree
	RowBytes int      // of a batch that is laid out
}

// run is one rank's part in doing the tasks of a triangle. The source, known and the
// threads of all ranks are given on rank 0 only, where run replaces the
// triangle's finished pieces. Without a source there, all ranks pause at once.
func run(c *collective.Comm, s *batchSource, known *diffset.List, threads []int, o Options) Result {
	var (
		t        *triangle
		tasks    [][]task
		unique   []uint64
		rowBytes int
		progress func(pairs int64)
	)
	if s != nil {
		t, unique, rowBytes = s.triangle, uniqueColumns(s.columns), kernel.BytesARow(s.columns)
		open := newOpenTasks(t)
		if earlier := t.pairs() - open.total; o.Progress != nil {
			progress = func(pairs int64) { o.Progress(float64(earlier+pairs), float64(t.pairs())) }
		}
		if o.PlainSchedule {
			tasks = plainSchedule(open, c.Size())
		} else {
			tasks = greedySchedule(open, threads, min(int64(len(s.order))*packingPairs, open.total/8))
		}
	}
	all := collective.BroadcastValue(c, setup{t, known, unique, rowBytes})
	if t, known = all.Triangle, all.Known; t == nil {
		return Result{Sets: known, Paused: true}
	}

	band, room := batchLimits(t, all.RowBytes, o)
	if c.Rank() == 0 {
		band = t.batches()
	}
	workers := newPool(t)
	var supply supplier
	if m := newMessenger(c); c.Rank() == 0 {
		supply = newRootSupplier(m, workers, s)
	} else {
		supply = newPeerSupplier(m, workers, room)
	}
	supply.fetch(workers.add(scatterTasks(c, tasks), band))
	if o.Pause != nil && o.Pause() {
		workers.pause(false)
	}
	workers.start(o.Threads, func() *kernel.Worker { return kernel.NewWorker(known, all.Unique, kernel.Vector && !o.portable) })
	paused := communicate(c, workers, supply, newThief(c, workers, supply, band, o), progress, o)

	sets := diffset.New(known.Columns)
	if c.Rank() == 0 {
		sets = known
	}
	merge := func(into *diffset.List, others ...*diffset.List) *diffset.List {
		c.Work(func() { into.MergeUntil(o.Stop, others...) })
		return into
	}
	merge(sets, workers.close()...)
	sets = collective.BroadcastValue(c, collective.ReduceValue(c, sets, func(a, b *diffset.List) *diffset.List { return merge(a, b) }))
	if finished := collective.ReduceValue(c, &workers.finished, (*bitset.BitSet).Union); c.Rank() == 0 {
		t.Finished = t.Finished.Union(finished)
	}
	return Result{Sets: sets, Paused: paused, Pairs: workers.pairs.Load()}
}

// communicate supplies a pool with batches and stolen tasks until all ranks have stopped.
// It reports whether they left pieces unfinished.
//
// The ranks vote, by an all-reduce of their status. A rank is busy until its pool has
// stopped, it steals no more and it awaits no batch, and is never busy again. So a
// vote without a busy rank is the last, and all ranks see that in the same vote.
func communicate(c *collective.Comm, workers *pool, supply supplier, steal *thief, progress func(int64), o Options) (paused bool) {
	const busy, pausing, unfinished, pairs = 0, 1, 2, 3
	var (
		vote     *collective.Sum
		lastVote = time.Now()
	)
	for backoff := c.Backoff(); ; backoff.Wait(workers.wake) {
		if stop := o.Stop(); stop && !workers.abandon.Load() || !workers.pausing && o.Pause != nil && o.Pause() {
			workers.pause(stop)
		}
		stealing := steal.step()
		ended, stopped, complete := workers.status()
		idle := !supply.step(ended, !stopped) && stopped && !stealing
		if o.watch != nil {
			o.watch(supply)
		}
		// An idle rank votes at once, so only the busy ones delay a vote.
		for vote != nil || idle || time.Since(lastVote) >= voteInterval {
			if vote == nil {
				vote = c.StartSum([]int64{busy: collective.Vote(!idle), pausing: collective.Vote(workers.pausing), unfinished: collective.Vote(!complete), pairs: workers.pairs.Load()})
			}
			totals, ok := vote.Poll()
			if !ok {
				break
			}
			vote, lastVote = nil, time.Now()
			if progress != nil {
				progress(totals[pairs])
			}
			if totals[busy] == 0 {
				return totals[unfinished] > 0
			}
			if totals[pausing] > 0 {
				workers.pause(false)
			}
		}
	}
}

// scatterTasks returns each rank its part of rank 0's schedule.
func scatterTasks(c *collective.Comm, schedule [][]task) []task {
	parts := make([][]byte, len(schedule))
	for rank, tasks := range schedule {
		parts[rank] = encodeTasks(tasks)
	}
	return decodeTasks(c.Scatter(parts))
}

func encodeTasks(tasks []task) []byte {
	return fault.Must(binary.Append(nil, binary.LittleEndian, tasks))
}

func decodeTasks(data []byte) []task {
	tasks := make([]task, len(data)/binary.Size(task{}))
	fault.Must(binary.Decode(data, binary.LittleEndian, tasks))
	return tasks
}
