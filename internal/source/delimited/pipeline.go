package delimited

// The pipeline takes each chunk through three steps: loading and scanning, in any
// order; the ledger, in the order of the file; and coding. For coding the columns
// are split into lanes, and each lane takes the chunks in order. So a column has one
// dictionary, which needs no lock and no merging, and its codes come out in order of
// first appearance. Workers follow each other through the lanes like a wave. The
// time is the total work over the workers, or the work of the slowest lane if that is
// more: a table whose work lies in two or three columns gains little from more workers than that.

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"hitucc/internal/base/parallel"
)

const (
	lanesPerWorker = 4
	mostLanes      = 64
	// chunksPerWorker lets a worker scan ahead while a lane is held up.
	chunksPerWorker = 4
	// spinTime is about what sleeping and waking would cost.
	spinTime = 20 * time.Microsecond
)

// turn admits one worker at a time to a step that takes chunks in order.
type turn struct {
	state atomic.Int64 // twice the next chunk, plus one while it is taken
	_     [56]byte     // a cache line to itself
}

func (t *turn) next() int       { return int(t.state.Load() / 2) }
func (t *turn) take(k int) bool { return t.state.CompareAndSwap(2*int64(k), 2*int64(k)+1) }
func (t *turn) pass()           { t.state.Add(1) }

type lane struct {
	turn
	columns []*column
}

// tray holds one of a worker's chunks.
type tray struct {
	chunk
	worker  int
	pending atomic.Int32 // lanes yet to code it; the tray is free at 0
}

// place publishes a scanned chunk.
type place struct {
	tray   atomic.Pointer[tray]
	number atomic.Int64 // of the chunk, plus one
}

type pipeline struct {
	source  *source
	scanner *scanner
	ledger  *ledger
	workers int

	loading    turn
	loadedAll  atomic.Bool
	entering   turn
	enteredAll atomic.Bool // a section may have been loaded past its end
	lanes      []lane
	ring       []place // chunk k is at k modulo the number of trays

	stopped atomic.Bool
	err     error // set by the worker that stops the others

	events   atomic.Int64 // counts changes that may give a worker something to do
	sleepers atomic.Int32
	wake     *sync.Cond
}

func newPipeline(source *source, scanner *scanner, ledger *ledger, columns []*column, workers int) *pipeline {
	if source.section != nil {
		workers = int(min(int64(workers), source.section.Size()/int64(source.size)+1))
	}
	p := &pipeline{source: source, scanner: scanner, ledger: ledger, workers: workers, wake: sync.NewCond(new(sync.Mutex))}
	p.ring = make([]place, workers*chunksPerWorker)
	p.lanes = make([]lane, max(1, min(len(columns), workers*lanesPerWorker, mostLanes)))
	for i := range p.lanes {
		p.lanes[i].columns = columns[i*len(columns)/len(p.lanes) : (i+1)*len(columns)/len(p.lanes)]
	}
	return p
}

func (p *pipeline) run(ctx context.Context) error {
	parallel.For(p.workers, p.workers, func(_, worker int) {
		trays := make([]tray, chunksPerWorker)
		for i := range trays {
			trays[i].worker = worker
		}
		scratch := new(batch)
		for {
			seen := p.events.Load()
			if p.stopped.Load() {
				return
			}
			// A worker's own chunks come before others', because they are in its cache.
			if !p.enter(ctx) && !p.code(worker, scratch) && !p.scan(trays) && !p.code(anyWorker, scratch) {
				p.wait(seen)
			}
		}
	})
	return p.err
}

// scan loads and scans the next chunk, if a tray is free. Like the other steps it
// reports whether it found something to do.
func (p *pipeline) scan(trays []tray) bool {
	for len(trays) > 0 && trays[0].pending.Load() != 0 {
		trays = trays[1:]
	}
	k := p.loading.next()
	if len(trays) == 0 || p.loadedAll.Load() || !p.loading.take(k) {
		return false
	}
	t := &trays[0]
	t.pending.Store(int32(len(p.lanes)))
	inOrder := p.source.section == nil
	if !inOrder {
		p.loading.pass()
		p.announce()
	}
	p.source.load(&t.chunk, k)
	if t.final || t.err != nil {
		p.loadedAll.Store(true)
	} else if inOrder {
		p.loading.pass()
		p.announce()
	}
	p.scanner.scan(&t.chunk)
	place := &p.ring[k%len(p.ring)]
	place.tray.Store(t)
	place.number.Store(int64(k) + 1)
	return true
}

// enter hands the next chunk to the ledger, if it is scanned.
func (p *pipeline) enter(ctx context.Context) bool {
	k := p.entering.next()
	place := &p.ring[k%len(p.ring)]
	if place.number.Load() != int64(k)+1 || p.enteredAll.Load() || !p.entering.take(k) {
		return false
	}
	t := place.tray.Load()
	err := ctx.Err()
	if err == nil {
		err = p.ledger.enter(&t.chunk)
	}
	if err != nil {
		p.stop(err)
		return true
	}
	p.enteredAll.Store(t.final)
	p.entering.pass()
	p.announce()
	return true
}

const anyWorker = -1

// code runs the lanes whose next chunk is entered and was scanned by a worker.
// For anyWorker it runs only one.
func (p *pipeline) code(worker int, scratch *batch) (found bool) {
	for i := range p.lanes {
		lane := &p.lanes[i]
		k := lane.next()
		if k >= p.entering.next() {
			continue
		}
		t := p.ring[k%len(p.ring)].tray.Load()
		if worker != anyWorker && t.worker != worker || !lane.take(k) {
			continue
		}
		addChunk(lane.columns, &t.chunk, p.scanner.quote, scratch)
		final := t.final
		lane.pass()
		if t.pending.Add(-1) == 0 && final {
			p.stop(nil)
		}
		p.announce()
		if found = true; worker == anyWorker {
			break
		}
	}
	return found
}

// stop ends the run. It is called once: no chunk is entered after an error, so the final one is never coded.
func (p *pipeline) stop(err error) {
	p.err = err
	p.stopped.Store(true)
	p.announce()
}

func (p *pipeline) announce() {
	p.events.Add(1)
	if p.sleepers.Load() > 0 {
		p.wake.L.Lock()
		p.wake.Broadcast()
		p.wake.L.Unlock()
	}
}

// wait returns once there has been an event since seen.
func (p *pipeline) wait(seen int64) {
	for start := time.Now(); time.Since(start) < spinTime; {
		if p.events.Load() != seen {
			return
		}
	}
	p.wake.L.Lock()
	p.sleepers.Add(1)
	for p.events.Load() == seen {
		p.wake.Wait()
	}
	p.sleepers.Add(-1)
	p.wake.L.Unlock()
}
