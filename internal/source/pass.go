package source

// In a pass a rank has three kinds of goroutine. Openers go through its shares of the
// files and make tasks, workers run those, and the caller of Spread talks to the other
// ranks. Each holds one block at most.
//
// The ranks add up again and again whether they are busy: that is, whether an opener
// runs or a dealt block is untaken. Only openers deal, so after a sum of 0 no block is
// on its way, and each rank just waits for its workers.

import (
	"cmp"
	"context"
	"sync"
	"time"

	"hitucc/collective"
	"hitucc/internal/base/cputime"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/parallel"
	"hitucc/internal/source/delimited"
)

// sumEvery is how often a busy rank tells of its progress and hears of errors.
const sumEvery = 50 * time.Millisecond

// task codes a block, with a worker's coder if it is text.
type task func(*delimited.Coder)

// pass is one rank's state while it reads.
type pass struct {
	*spreader
	first bool
	// ctx ends when some rank cannot go on, and caller is the context of Spread.
	ctx, caller context.Context
	cancel      func()
	// streams also ends at an error in a stream, so that nobody waits for the rest of a pipe.
	streams     context.Context
	stopStreams func()

	tasks  chan task
	wake   chan struct{} // for the goroutine that talks
	dealer dealer

	// The spreader's lock guards these.
	report report
	// doubted is the earliest range that has an error if its start was guessed right.
	// The first pass puts off the ranges after it.
	doubted place
	news    bool  // this rank has moved failed or doubted since the ranks last compared them
	fatal   error // ends the reading wherever it is met
	opened  int   // the file that was opened last
}

func (s *spreader) newPass(ctx context.Context, first bool) *pass {
	p := &pass{spreader: s, first: first, caller: ctx, doubted: nowhere, tasks: make(chan task, 1), wake: make(chan struct{}, 1)}
	p.ctx, p.cancel = context.WithCancel(ctx)
	p.streams, p.stopStreams = context.WithCancel(p.ctx)
	p.dealer = newDealer(s.comm.NewTag())
	return p
}

// run reads this rank's shares in the first pass, and its orders in a later one. It is collective.
func (p *pass) run(orders []order) (report, error) {
	defer p.cancel()
	defer p.stopStreams()
	var workers sync.WaitGroup
	for _, coder := range p.coders {
		workers.Go(func() {
			for t := range p.tasks {
				p.signal()
				cputime.Work(func() { t(coder) })
			}
		})
	}
	opening, finish := context.WithCancel(context.Background())
	go func() {
		cputime.Work(func() { p.openShares(orders) })
		finish()
		p.signal()
	}()
	p.talk(func() bool { return opening.Err() == nil })
	close(p.tasks)
	workers.Wait()
	if p.caller.Err() != nil {
		return report{}, stopped(p.caller, p.plan.Paths[p.opened])
	}
	return p.report, p.fatal
}

func (p *pass) openShares(orders []order) {
	var files []int
	spans := map[int][]delimited.Span{}
	if p.first {
		files = p.plan.filesOf(p.comm.Rank())
	}
	for _, o := range orders {
		if o.Rank != p.comm.Rank() {
			continue
		}
		if spans[o.File] == nil {
			files = append(files, o.File)
		}
		spans[o.File] = append(spans[o.File], o.Span)
	}
	// Dealt files are read in turn, as pipes may have to be, and so each knows those before it.
	openers := p.Threads
	if p.plan.dealt() {
		openers = 1
	}
	parallel.For(openers, len(files), func(_, i int) {
		if p.wanted(place{files[i], beforeRows}) {
			p.readShare(files[i], spans[files[i]])
		}
	})
}

func (p *pass) signal() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// talk deals blocks and takes them, until no rank is busy.
func (p *pass) talk(opening func() bool) {
	const busyRanks, stoppedRanks, ranksWithNews, bytesRead = 0, 1, 2, 3
	var sum *collective.Sum
	last := time.Now()
	for b := p.comm.Backoff(); ; {
		if p.moveParcels() {
			b.Reset()
		}
		if busy := opening() || p.dealer.busy(); sum == nil && (!busy || time.Since(last) >= sumEvery) {
			p.lock.Lock()
			news := p.news
			p.lock.Unlock()
			last, sum = time.Now(), p.comm.StartSum([]int64{collective.Vote(busy), collective.Vote(p.ctx.Err() != nil), collective.Vote(news), p.bytesRead()})
		}
		var totals []int64
		if sum != nil {
			totals, _ = sum.Poll()
		}
		if totals == nil {
			b.Wait(p.wake)
			continue
		}
		if sum = nil; totals[stoppedRanks] > 0 {
			p.cancel()
		}
		if p.comm.Rank() == 0 {
			p.whole.meter.done.Store(totals[bytesRead])
			p.whole.meter.tell()
		}
		if totals[ranksWithNews] > 0 {
			p.compareErrors()
		}
		if totals[busyRanks] == 0 {
			return
		}
	}
}

// compareErrors tells all ranks of the earliest places with errors. It is collective.
func (p *pass) compareErrors() {
	p.lock.Lock()
	own := [2]place{p.failed, p.doubted}
	p.news = false
	p.lock.Unlock()
	all := collective.BroadcastValue(p.comm, collective.ReduceValue(p.comm, own, func(a, b [2]place) [2]place {
		return [2]place{a[0].earlier(b[0]), a[1].earlier(b[1])}
	}))
	p.lock.Lock()
	defer p.lock.Unlock()
	p.failed, p.doubted = p.failed.earlier(all[0]), p.doubted.earlier(all[1])
	// Dealt input is read in order, so all that is left of it comes after the error.
	if p.failed != nowhere && p.plan.dealt() {
		p.stopStreams()
	}
}

// wanted reports whether what is at a place may still matter.
func (p *pass) wanted(at place) bool {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.ctx.Err() == nil && at.compare(p.failed) <= 0
}

// putOff reports whether a range of text is left for a later pass.
func (p *pass) putOff(at place) bool {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.first && at.compare(p.doubted) > 0
}

// fail reports an error in the input.
func (p *pass) fail(at place, err error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.report.Failures = append(p.report.Failures, failure{Place: at, Status: fault.Status(err), Text: err.Error(), err: err})
	p.failed, p.news = p.failed.earlier(at), true
}

// tell reports a block, unless the builder has failed to take it.
func (p *pass) tell(b blockReport, err error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if err != nil {
		p.fatal = cmp.Or(p.fatal, err)
		p.cancel()
		return
	}
	b.Rank = p.comm.Rank()
	p.report.Blocks = append(p.report.Blocks, b)
	switch {
	case !b.Summary.Faulty:
	case b.To > 0:
		p.doubted, p.news = p.doubted.earlier(b.Place), true
	default:
		p.failed, p.news = p.failed.earlier(b.Place), true
	}
}
