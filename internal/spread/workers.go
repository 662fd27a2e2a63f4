// Package spread holds a table whose rows lie in blocks on all ranks, in memory or
// in temporary files, and moves rows between the ranks. Each block is a small
// coded table with dictionaries of its own, so no rank needs all values of a column.
//
// A row is known by its number in the whole table, which may pass 2³¹.
package spread

import (
	"cmp"
	"errors"
	"math"
	"sync/atomic"

	"hitucc/collective"
	"hitucc/internal/base/cputime"
	"hitucc/internal/base/parallel"
	"hitucc/internal/base/stopping"
)

// Options say what one rank may use. The zero value works.
type Options struct {
	Threads int
	Memory  int64 // of the whole process; 0 means no bound
	// Exact keeps the values as the files spell them too.
	Exact bool
	// Stop, unless nil, is polled. Once it is true on any rank, all give up the work at hand, with stopping.Err.
	Stop func() bool
	// PartRows, unless 0, replaces the sizes of parts, so that tests reach every path with few rows.
	PartRows int
}

// The program and the buffers of reading take about baseMemory, and MPI with parcels on their way sendingMemory.
// Of the rest, stores may keep storedShare, and the workers use the remainder,
// half of it for their scratch space and half for the garbage beside it.
const (
	baseMemory    = 48 << 20
	sendingMemory = 32 << 20
	storedShare   = 0.55
	leastMemory   = 16 << 20
)

// Workers are the workers of all ranks, as one rank sees them.
type Workers struct {
	Options
	Comm *collective.Comm
	// Progress, unless nil, is told on rank 0 how many items of a call are done.
	Progress func(done, total float64)
	Counters

	ended atomic.Bool // the call at hand has failed or was stopped, on any rank
}

// Counters say what one rank has done.
type Counters struct {
	Shuffles     int64
	RowsMoved    int64 // put into bins, on this rank or another
	BytesMoved   int64 // of those rows
	BytesSpilled int64
}

// NewWorkers does not communicate.
func NewWorkers(c *collective.Comm, o Options) *Workers {
	o.Threads = max(1, o.Threads)
	return &Workers{Options: o, Comm: c}
}

func (w *Workers) memory() float64 {
	return float64(max(cmp.Or(w.Memory, math.MaxInt64>>8)-baseMemory-sendingMemory*collective.Vote(w.Comm.Size() > 1), leastMemory))
}

// StoredMemory returns what all stores of the rank may keep together.
func (w *Workers) StoredMemory() int64 {
	return min(int64(w.memory()*storedShare), cmp.Or(w.Memory, math.MaxInt64))
}

// Capacity is what the ranks have together. It is the same on all of them.
type Capacity struct {
	Threads []int // by rank
	Workers int
	Scratch int64 // the memory that every worker can count on
}

// Capacity is collective.
func (w *Workers) Capacity() Capacity {
	scratch := int64(w.memory() * (1 - storedShare) / 2 / float64(w.Threads))
	all := collective.ReduceValue(w.Comm, Capacity{[]int{w.Threads}, w.Threads, scratch}, func(a, b Capacity) Capacity {
		return Capacity{append(a.Threads, b.Threads...), a.Workers + b.Workers, min(a.Scratch, b.Scratch)}
	})
	return collective.BroadcastValue(w.Comm, all)
}

// Run calls do for each of this rank's items, on its workers. It is collective,
// and an error on any rank ends the work of all.
func (w *Workers) Run(items int, do func(worker, item int) error) error {
	return w.run(w.Comm.NewExchange(), nil, items, do, nil)
}

// Ended tells a long item of Run to give up, with stopping.Err.
func (w *Workers) Ended() bool { return w.ended.Load() || w.Stop != nil && w.Stop() }

// run is Run with an exchange beside it. last, unless nil, follows the items, once for each worker.
func (w *Workers) run(x *collective.Exchange, receive func([]byte) error, items int, do func(worker, item int) error, last func(worker int) error) error {
	var done atomic.Int64
	ended := &w.ended
	ended.Store(false)
	var failure atomic.Pointer[error]
	try := func(step func() error) {
		if w.Ended() {
			ended.Store(true)
			return
		}
		if err := step(); err != nil {
			if ended.Store(true); !errors.Is(err, stopping.Err) {
				failure.CompareAndSwap(nil, &err)
			}
		}
	}
	go func() {
		defer x.Close()
		cputime.Work(func() {
			parallel.For(w.Threads, items, func(worker, item int) {
				try(func() error { return do(worker, item) })
				done.Add(1)
			})
			if last != nil {
				parallel.For(w.Threads, w.Threads, func(_, worker int) { try(func() error { return last(worker) }) })
			}
		})
	}()
	x.Run(func(m collective.Message) { try(func() error { return receive(m.Data) }) },
		func() []int64 {
			try(func() error { return nil })
			return []int64{collective.Vote(ended.Load()), done.Load(), int64(items)}
		},
		func(totals []int64) {
			if totals[0] > 0 {
				ended.Store(true)
			}
			if w.Progress != nil && w.Comm.Rank() == 0 {
				w.Progress(float64(totals[1]), float64(totals[2]))
			}
		})
	// A parcel may have been refused after this rank's last report.
	if !w.Comm.Anywhere(ended.Load()) {
		return nil
	}
	return cmp.Or(w.Comm.Agree(*cmp.Or(failure.Load(), new(error))), stopping.Err)
}
