package phase1

import (
	"sync"
	"sync/atomic"

	"github.com/bits-and-blooms/bitset"

	"hitucc/internal/base/cputime"
	"hitucc/internal/core/diffset"
	"hitucc/phase1/internal/kernel"
)

// stay is a stretch of time in which a rank holds a batch. The fields from uses
// on belong to the crew's lock.
type stay struct {
	batch      int
	number     int // among the rank's stays
	firstVisit int

	uses int                 // visits not yet begun, and pieces not yet done
	load func() *kernel.Rows // from when the batch has arrived until a worker calls it
	rows *kernel.Rows        // from then until the last use
}

// crew is the workers of one rank. They go through the rank's visits in order,
// and lay out each batch a little before it is needed. They never wait for the
// goroutine that communicates unless they lack a batch.
type crew struct {
	triangle *triangle
	wake     chan struct{} // delivers when there is news for that goroutine
	abandon  atomic.Bool   // pieces under way are to be given up
	pairs    atomic.Int64  // in finished pieces
	running  sync.WaitGroup
	sets     []*diffset.List // by worker, once it has ended

	lock      sync.Mutex
	changed   sync.Cond
	errands   []func() // they go first, as other ranks wait for them
	visits    []visit  // not yet begun
	begun     int
	current   visit
	pieces    []piece // of current, not yet handed out
	unloaded  []*stay
	underWay  int // pieces handed out
	ended     []*stay
	finished  bitset.BitSet
	pausing   bool // only the goroutine that communicates sets it, and so may read it without the lock
	gaveUp    bool // a piece was abandoned
	dismissed bool
}

func newCrew(t *triangle, visits []visit, stays []*stay) *crew {
	c := &crew{triangle: t, wake: make(chan struct{}, 1), visits: visits, unloaded: stays}
	c.changed.L = &c.lock
	return c
}

func (c *crew) start(threads int, newWorker func() *kernel.Worker) {
	c.sets = make([]*diffset.List, threads)
	for i := range threads {
		c.running.Go(func() { cputime.Work(func() { c.sets[i] = c.work(newWorker) }) })
	}
}

// work is the life of one worker. It returns its sets, or nil if it compared nothing.
func (c *crew) work(newWorker func() *kernel.Worker) *diffset.List {
	var worker *kernel.Worker
	c.lock.Lock()
	defer c.lock.Unlock()
	for !c.dismissed {
		loadable := len(c.unloaded) > 0 && c.unloaded[0].load != nil
		switch {
		case len(c.errands) > 0:
			errand := c.errands[0]
			c.errands = c.errands[1:]
			c.unlocked(errand)
			c.signal()
		case c.abandon.Load():
			c.changed.Wait()
		case loadable && c.unloaded[0].firstVisit <= c.begun:
			c.loadNext()
		case len(c.pieces) > 0 || c.beginVisit():
			p, v := c.pieces[0], c.current
			c.pieces = c.pieces[1:]
			c.underWay++
			a, b, whole := v.a.rows, v.b.rows, false
			c.unlocked(func() {
				if worker == nil {
					worker = newWorker()
				}
				whole = worker.Compare(a, p.block, b, p.fromTile, p.toTile, &c.abandon)
			})
			c.endPiece(v, p, whole)
		case loadable:
			c.loadNext()
		default:
			c.changed.Wait()
		}
	}
	if worker == nil {
		return nil
	}
	return worker.Sets()
}

func (c *crew) unlocked(do func()) {
	c.lock.Unlock()
	defer c.lock.Lock()
	do()
}

func (c *crew) signal() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (c *crew) loadNext() {
	s := c.unloaded[0]
	load := s.load
	c.unloaded, s.load = c.unloaded[1:], nil
	var rows *kernel.Rows
	c.unlocked(func() { rows = load() })
	s.rows = rows
	c.changed.Broadcast()
}

// beginVisit moves on to the next visit if both of its batches are ready.
func (c *crew) beginVisit() bool {
	if len(c.visits) == 0 || c.visits[0].a.rows == nil || c.visits[0].b.rows == nil {
		return false
	}
	c.current, c.visits = c.visits[0], c.visits[1:]
	c.begun++
	c.pieces = c.triangle.appendOpen(nil, c.current.task)
	c.current.a.uses += len(c.pieces) - 1
	c.current.b.uses += len(c.pieces) - 1
	return true
}

func (c *crew) endPiece(v visit, p piece, whole bool) {
	c.underWay--
	if whole {
		c.finished.Set(p.id)
		c.pairs.Add(p.pairs)
		c.abandon.Store(c.pausing)
	} else {
		c.gaveUp = true
	}
	for _, s := range [2]*stay{v.a, v.b} {
		if s.uses--; s.uses == 0 {
			s.rows = nil
			c.ended = append(c.ended, s)
			c.signal()
		}
	}
	if c.abandon.Load() {
		c.signal()
	}
}

func (c *crew) change(do func()) {
	c.lock.Lock()
	defer c.lock.Unlock()
	do()
	c.changed.Broadcast()
}

// deliver says that a stay's batch has arrived, and how a worker gets its rows.
func (c *crew) deliver(s *stay, load func() *kernel.Rows) { c.change(func() { s.load = load }) }

// order has a worker run an errand, even during a pause, and then signal.
func (c *crew) order(errand func()) { c.change(func() { c.errands = append(c.errands, errand) }) }

// pause stops the workers, but not before they have finished one piece: runs
// that pause at once must still get to the end.
func (c *crew) pause() {
	c.change(func() {
		c.pausing = true
		c.abandon.Store(c.pairs.Load() > 0)
	})
}

// news returns the stays that have ended since the last call, whether the crew
// has stopped comparing for good, and whether it has finished every piece.
func (c *crew) news() (ended []*stay, stopped, complete bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	ended, c.ended = c.ended, nil
	complete = len(c.visits)+len(c.pieces)+c.underWay == 0 && !c.gaveUp
	return ended, complete || c.abandon.Load() && c.underWay == 0, complete
}

// dismiss ends the workers and returns the sets of those that compared rows.
func (c *crew) dismiss() (sets []*diffset.List) {
	c.change(func() { c.dismissed = true })
	c.running.Wait()
	for _, list := range c.sets {
		if list != nil {
			sets = append(sets, list)
		}
	}
	return sets
}
