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
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bits-and-blooms/bitset"

	"hitucc/internal/base/cputime"
	"hitucc/internal/core/diffset"
	"hitucc/phase1/internal/kernel"
)

// One in so many pieces is timed, as some take little longer than reading the
// clock. A prime does not fall in step with the pieces of a task.
const timedPieces = 17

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
	toPack    []func()
	unloaded  []*batchCopy // not yet laid out, in the order of first use
	copies    int          // how many were ever added
	tasks     []localTask  // not yet begun
	begun     int          // how many tasks were taken from there
	current   localTask
	pieces    []piece // of current, not yet handed out
	underWay  int     // pieces handed out and not yet ended
	handedOut int     // pieces so far

	// Results.
	spent    time.Duration   // about the CPU time of all pieces
	ended    []*batchCopy    // past their last use, and not yet reported by status
	finished bitset.BitSet   // by piece
	gaveUp   bool            // a piece was abandoned
	sets     []*diffset.List // of the workers that have compared rows and returned

	// Only the communicating goroutine sets these, so it may read them without the lock.
	pausing, closed bool
}

func newPool(t *triangle) *pool {
	p := &pool{triangle: t, wake: make(chan struct{}, 1)}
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
			p.handedOut++
			timed, spent := p.handedOut%timedPieces == 0, time.Duration(0)
			p.unlocked(func() {
				if worker == nil {
					worker = newWorker()
				}
				if timed {
					start := cputime.Thread()
					defer func() { spent = cputime.Thread() - start }()
				}
				whole = worker.Compare(a, next.block, b, next.fromTile, next.toTile, &p.abandon)
			})
			p.spent += spent * timedPieces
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
	if c.uses > 0 { // or its tasks were stolen meanwhile
		c.rows = rows
	}
	p.changed.Broadcast()
}

// beginTask moves on to the next task if both of its batches are ready.
func (p *pool) beginTask() bool {
	if len(p.tasks) == 0 || p.tasks[0].a.rows == nil || p.tasks[0].b.rows == nil {
		return false
	}
	p.current, p.tasks = p.tasks[0], p.tasks[1:]
	if p.begun++; len(p.tasks) == 0 {
		p.signal() // it is time to steal
	}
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
	p.release(t)
	if p.abandon.Load() {
		p.signal()
	}
}

// release ends one use of a task's copies.
func (p *pool) release(t localTask) {
	for _, c := range [2]*batchCopy{t.a, t.b} {
		if c.uses--; c.uses == 0 {
			c.rows, c.load = nil, nil
			p.ended = append(p.ended, c)
			p.signal()
		}
	}
}

func (p *pool) change(do func()) {
	p.lock.Lock()
	defer p.lock.Unlock()
	do()
	p.changed.Broadcast()
}

// add appends tasks, and returns the new copies that they need.
func (p *pool) add(tasks []task, band int) []*batchCopy {
	ordered, copies := orderTasks(tasks, band)
	p.change(func() {
		for _, c := range copies {
			c.number += p.copies
			c.firstTask += p.begun + len(p.tasks)
		}
		p.copies += len(copies)
		p.tasks, p.unloaded = append(p.tasks, ordered...), append(p.unloaded, copies...)
	})
	return copies
}

// spare removes the last part/whole of the tasks not yet begun, and returns them.
// It keeps all in a pause, or if that part would take less CPU time than least.
func (p *pool) spare(part, whole int, least time.Duration) (tasks []task) {
	p.change(func() {
		count := len(p.tasks) * part / whole
		if p.pausing || p.spent/time.Duration(max(1, p.begun))*time.Duration(count) < least {
			return
		}
		kept := len(p.tasks) - count
		for _, t := range p.tasks[kept:] {
			tasks = append(tasks, t.task)
			p.release(t)
		}
		p.tasks = p.tasks[:kept]
		p.unloaded = slices.DeleteFunc(p.unloaded, func(c *batchCopy) bool { return c.uses == 0 })
	})
	return tasks
}

// workload returns the number of tasks not yet begun, and the CPU time of the pieces so far.
func (p *pool) workload() (left int, spent time.Duration) {
	p.lock.Lock()
	defer p.lock.Unlock()
	return len(p.tasks), p.spent
}

// deliver says that a batch has arrived, and how a worker gets its rows.
func (p *pool) deliver(c *batchCopy, load func() *kernel.Rows) {
	p.change(func() {
		if c.uses > 0 { // or its tasks were stolen while it was on its way
			c.load = load
		}
	})
}

// submit has a worker call pack, even during a pause, and then signal.
func (p *pool) submit(pack func()) { p.change(func() { p.toPack = append(p.toPack, pack) }) }

// pause stops the workers. Unless atOnce, they first finish one piece: runs
// that pause all the time must still get to the end.
func (p *pool) pause(atOnce bool) {
	p.change(func() {
		p.pausing = true
		p.abandon.Store(atOnce || p.abandon.Load() || p.pairs.Load() > 0)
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
