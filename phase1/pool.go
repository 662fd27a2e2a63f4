package phase1

// The workers of a rank go through its tasks in order, and share out the pieces
// of each. One more goroutine communicates (see run.go): it hands them batches
// as these arrive, and hears from them which are no longer needed. A free
// worker does the first of these that it can:
//
//  1. pack a batch for another rank, which is waiting for it;
//  2. lay out a batch that the next task needs;
//  3. compare a piece;
//  4. lay out a batch that a later task needs.
//
// Each is done without the lock, which is taken about once a piece. Workers
// wait for the communicating goroutine only if they lack a batch.

import (
	"sync"
	"sync/atomic"

	"github.com/bits-and-blooms/bitset"

	"hitucc/internal/base/cputime"
	"hitucc/internal/core/diffset"
	"hitucc/phase1/internal/kernel"
)

// batchCopy is a batch as one rank holds it, from its arrival to its last use. A
// rank that drops a batch and needs it again later gets a new copy.
type batchCopy struct {
	batch     int
	number    int // among the rank's copies
	firstTask int // the index of the first task that needs it

	// Guarded by the pool's lock.
	uses int                 // tasks not yet begun, and pieces not yet done
	load func() *kernel.Rows // set from the batch's arrival until a worker calls it
	rows *kernel.Rows        // set from then until the last use
}

// pool is the worker pool of one rank.
type pool struct {
	triangle *triangle
	wake     chan struct{} // wakes the communicating goroutine
	abandon  atomic.Bool   // pieces under way are to be given up
	pairs    atomic.Int64  // in finished pieces
	running  sync.WaitGroup

	lock    sync.Mutex // guards all fields below
	changed sync.Cond  // wakes idle workers

	// Work to do.
	toPack   []func()
	unloaded []*batchCopy // not yet laid out, in the order of first use
	tasks    []localTask  // not yet begun
	begun    int          // how many tasks were taken from there
	current  localTask
	pieces   []piece // of current, not yet handed out
	underWay int     // pieces handed out

	// Results.
	ended    []*batchCopy    // past their last use, and not yet reported by status
	finished bitset.BitSet   // by piece
	gaveUp   bool            // a piece was abandoned
	sets     []*diffset.List // of the workers that have compared rows and returned

	// Only the communicating goroutine sets these, so it may read them without the lock.
	pausing, closed bool
}

func newPool(t *triangle, tasks []localTask, copies []*batchCopy) *pool {
	p := &pool{triangle: t, wake: make(chan struct{}, 1), tasks: tasks, unloaded: copies}
	p.changed.L = &p.lock
	return p
}

func (p *pool) start(threads int, newWorker func() *kernel.Worker) {
	for range threads {
		p.running.Go(func() { cputime.Work(func() { p.work(newWorker) }) })
	}
}

// work is the loop of one worker. It allocates a kernel only once it gets a piece.
func (p *pool) work(newWorker func() *kernel.Worker) {
	var worker *kernel.Worker
	p.lock.Lock()
	defer p.lock.Unlock()
	for !p.closed {
		loadable := len(p.unloaded) > 0 && p.unloaded[0].load != nil
		switch {
		case len(p.toPack) > 0:
			pack := p.toPack[0]
			p.toPack = p.toPack[1:]
			p.unlocked(pack)
			p.signal()
		case p.abandon.Load():
			p.changed.Wait()
		case loadable && p.unloaded[0].firstTask <= p.begun:
			p.loadNext()
		case len(p.pieces) > 0 || p.beginTask():
			next, t := p.pieces[0], p.current
			p.pieces = p.pieces[1:]
			p.underWay++
			a, b, whole := t.a.rows, t.b.rows, false
			p.unlocked(func() {
				if worker == nil {
					worker = newWorker()
				}
				whole = worker.Compare(a, next.block, b, next.fromTile, next.toTile, &p.abandon)
			})
			p.endPiece(t, next, whole)
		case loadable:
			p.loadNext()
		default:
			p.changed.Wait()
		}
	}
	if worker != nil {
		p.sets = append(p.sets, worker.Sets())
	}
}

func (p *pool) unlocked(do func()) {
	p.lock.Unlock()
	defer p.lock.Lock()
	do()
}

func (p *pool) signal() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *pool) loadNext() {
	c := p.unloaded[0]
	load := c.load
	p.unloaded, c.load = p.unloaded[1:], nil
	var rows *kernel.Rows
	p.unlocked(func() { rows = load() })
	c.rows = rows
	p.changed.Broadcast()
}

// beginTask moves on to the next task if both of its batches are ready.
func (p *pool) beginTask() bool {
	if len(p.tasks) == 0 || p.tasks[0].a.rows == nil || p.tasks[0].b.rows == nil {
		return false
	}
	p.current, p.tasks = p.tasks[0], p.tasks[1:]
	p.begun++
	p.pieces = p.triangle.appendOpen(nil, p.current.task)
	p.current.a.uses += len(p.pieces) - 1
	p.current.b.uses += len(p.pieces) - 1
	return true
}

func (p *pool) endPiece(t localTask, done piece, whole bool) {
	p.underWay--
	if whole {
		p.finished.Set(done.id)
		p.pairs.Add(done.pairs)
		p.abandon.Store(p.pausing)
	} else {
		p.gaveUp = true
	}
	for _, c := range [2]*batchCopy{t.a, t.b} {
		if c.uses--; c.uses == 0 {
			c.rows = nil
			p.ended = append(p.ended, c)
			p.signal()
		}
	}
	if p.abandon.Load() {
		p.signal()
	}
}

func (p *pool) change(do func()) {
	p.lock.Lock()
	defer p.lock.Unlock()
	do()
	p.changed.Broadcast()
}

// deliver says that a batch has arrived, and how a worker gets its rows.
func (p *pool) deliver(c *batchCopy, load func() *kernel.Rows) { p.change(func() { c.load = load }) }

// submit has a worker call pack, even during a pause, and then signal.
func (p *pool) submit(pack func()) { p.change(func() { p.toPack = append(p.toPack, pack) }) }

// pause stops the workers, but not before they have finished one piece: runs
// that pause at once must still get to the end.
func (p *pool) pause() {
	p.change(func() {
		p.pausing = true
		p.abandon.Store(p.pairs.Load() > 0)
	})
}

// status returns the copies that have ended since the last call, whether the pool
// has stopped comparing for good, and whether it has finished every piece.
func (p *pool) status() (ended []*batchCopy, stopped, complete bool) {
	p.lock.Lock()
	defer p.lock.Unlock()
	ended, p.ended = p.ended, nil
	complete = len(p.tasks)+len(p.pieces)+p.underWay == 0 && !p.gaveUp
	return ended, complete || p.abandon.Load() && p.underWay == 0, complete
}

// close ends the workers and returns the sets of those that compared rows.
func (p *pool) close() []*diffset.List {
	p.change(func() { p.closed = true })
	p.running.Wait()
	return p.sets
}
