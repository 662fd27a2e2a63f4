// Package phase1 finds the minimal difference sets of a table: all of them by
// comparing every pair of rows over all ranks, or some by sampling. It is not
// an API: it may change in any release.
package phase1

import (
	"github.com/bits-and-blooms/bitset"

	"hitucc/collective"
	"hitucc/internal/base/stopping"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/diffset"
	"hitucc/internal/core/groups"
	"hitucc/phase1/internal/kernel"
)

// Plan is how far Compare has come. With the sets so far it is all that a later
// call needs, on any number of ranks.
type Plan struct {
	Batches  int
	Order    []uint32       // the rows, batch after batch
	Finished *bitset.BitSet // pieces of tasks
}

// Options shape a comparison. They never change which sets it finds.
type Options struct {
	Threads int // workers of this rank; 0 means one
	// Batches is cut to the number of rows, and to 4,096. 0 chooses.
	Batches int
	// PlainSchedule deals the tasks to the ranks in turn, and none is stolen.
	PlainSchedule bool
	// Pause, unless nil, is polled on every rank. One true pauses all ranks,
	// each as soon as it has done some work.
	Pause func() bool
	// Stop, unless nil, is a pause that waits for no work, and stays true once it is.
	Stop func() bool
	// Progress, unless nil, is told on rank 0 how many row pairs are done.
	Progress func(done, total float64)

	// For tests and benchmarks.
	grain       grain
	bandBytes   int
	portable    bool
	stealAlways bool
	watch       func(supplier) // called after each step
}

func (o Options) withDefaults() Options {
	o.Threads = max(1, o.Threads)
	if o.Stop == nil {
		o.Stop = stopping.Never
	}
	if o.grain == (grain{}) {
		o.grain, o.bandBytes = usualGrain, usualBandBytes
	}
	return o
}

// Result is the outcome of a comparison.
type Result struct {
	// Sets include what was known, and are the same on every rank. They are minimal, unless Stop was true.
	Sets   *diffset.List
	Plan   *Plan // on rank 0; nil if Stop came before the rows had their order
	Paused bool  // some pairs are left; the same on every rank
	Pairs  int64 // that this rank compared
}

// Compare finds the minimal difference sets of all pairs of rows. It is
// collective. Only rank 0's columns, known and resume are used: at least one
// column of two rows; true sets, perhaps none; and nil or the Plan of a paused
// call, whose Sets known must then cover.
func Compare(c *collective.Comm, columns []codes.Vector, known *diffset.List, resume *Plan, o Options) Result {
	o = o.withDefaults()
	threads := collective.GatherValues(c, o.Threads)
	if c.Rank() != 0 {
		return run(c, nil, nil, nil, o)
	}
	rows := columns[0].Len()
	s := &batchSource{columns: columns}
	if resume != nil {
		c.Work(func() { known = withSets(len(columns), known, o.Stop) })
		s.triangle = newTriangle(o.grain, evenBounds(0, rows, resume.Batches), resume.Batches)
		s.order = resume.Order
		s.triangle.Finished = resume.Finished
	} else {
		batches := batchCount(o.Batches, rows, threads, o.grain)
		s.triangle = newTriangle(o.grain, evenBounds(0, rows, batches), batches)
		c.Work(func() {
			known = seed(columns, known, seedPasses(rows), o.Threads, o.Stop)
			s.order = deal(sortRows(columns, known, groups.Range(0, rows), o.grain, o.Stop), s.triangle.Bounds, o.grain)
		})
		if o.Stop() { // a plan would keep a poor order for good
			return run(c, nil, known, nil, o)
		}
	}
	result := run(c, s, known, threads, o)
	result.Plan = &Plan{Batches: s.triangle.batches(), Order: s.order, Finished: s.triangle.Finished}
	return result
}

// CompareNew is Compare for a table that has grown: known covers all pairs among
// the first oldRows rows. It indexes the new rows and streams the old ones past
// them. It gives no Plan: after a pause it starts again, from the sets so far.
func CompareNew(c *collective.Comm, columns []codes.Vector, known *diffset.List, oldRows int, o Options) Result {
	o = o.withDefaults()
	threads := collective.GatherValues(c, o.Threads)
	if c.Rank() != 0 {
		return run(c, nil, nil, nil, o)
	}
	rows := columns[0].Len()
	newRows := rows - oldRows
	var sorted []uint32
	c.Work(func() {
		known = seed(columns, known, seedPasses(rows)*newRows/rows, o.Threads, o.Stop)
		sorted = sortRows(columns, known, groups.Range(oldRows, rows), o.grain, o.Stop)
	})
	size := ceilDiv(rows, batchCount(o.Batches, rows, threads, o.grain))
	bounds, order := []int{0}, []uint32(nil)
	if newRows > 0 {
		bounds = evenBounds(0, newRows, ceilDiv(newRows, size))
		order = deal(sorted, bounds, o.grain)
	}
	leading := len(bounds) - 1
	if oldRows > 0 {
		bounds = append(bounds, evenBounds(newRows, rows, ceilDiv(oldRows, size))[1:]...)
		order = append(order, groups.Range(0, oldRows)...)
	}
	return run(c, &batchSource{columns, order, newTriangle(o.grain, bounds, leading)}, known, threads, o)
}

// withSets returns a minimal copy of sets, which may be nil.
func withSets(columns int, sets *diffset.List, stop func() bool) *diffset.List {
	list := diffset.New(columns)
	if sets != nil {
		list.MergeUntil(stop, sets)
	}
	return list
}

// batchSource is the table on rank 0, cut into batches.
type batchSource struct {
	columns  []codes.Vector
	order    []uint32
	triangle *triangle
}

func (s *batchSource) batch(b int) (columns []codes.Vector, ids []uint32) {
	ids = s.order[s.triangle.Bounds[b]:s.triangle.Bounds[b+1]]
	for i := range s.columns {
		columns = append(columns, s.columns[i].Take(ids))
	}
	return columns, ids
}

func (s *batchSource) rows(b int) *kernel.Rows {
	columns, ids := s.batch(b)
	return kernel.NewRows(columns, ids, s.triangle.Grain.TileRows)
}
