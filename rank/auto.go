package rank

// Sets learnt by sampling are never wasted, so auto starts with sample, and
// switches to pairs when the checks still to come are forecast to cost more than
// all pairs. It looks first when a quarter of the cost of pairs has gone, and then
// whenever the time has doubled.

import (
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"hitucc/collective"
	"hitucc/internal/job"
	"hitucc/phase1"
	"hitucc/phase2"
)

const (
	// The least that pairs has been seen to take, in nanoseconds of one worker. An
	// estimate can cost as much, so none is made before sample has had this time.
	leastACell = 30
	leastAPair = 0.005

	// Checks get dearer as a round goes on to columns with fewer values, and a
	// round may be repeated, so they take about so many times what their mean
	// suggests. Once sample has survived its trial, fewer surprises are left.
	earlyUnderestimate = 6
	lateUnderestimate  = 2

	estimateShare = 16 // of the time so far: the most that another estimate may take
	trialShare    = 4  // of the cost of pairs: the time that sample gets for sure
	surveyShare   = 25 // of the cost of pairs: the time for counting candidates
	// bytesARowChecking is about what one worker's row groups take.
	bytesARowChecking = 24
)

type auto struct {
	settled bool // the strategy can no longer change
	tried   bool // sample has had its share of the cost of pairs
	workers int  // of all ranks

	spent, review time.Duration // on checked steps so far, and when to look again
	started       time.Time
	checks        int64

	floor, pairs time.Duration // the least that pairs takes, and the last estimate
	estimating   time.Duration // what that took to make
}

// nodeMemory returns the bytes that this process's node, or its control group, has.
func nodeMemory() uint64 {
	limit, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
	if err != nil {
		return math.MaxUint64
	}
	return limit
}

func (l *leader) chooseStrategy(threads []int) {
	for _, workers := range threads {
		l.auto.workers += workers
	}
	l.auto.settled = l.strategy != job.Auto || l.job.Tolerance != nil
	if l.strategy == job.Auto {
		l.strategy = job.Sample
	}
	if l.auto.settled {
		return
	}
	rows := float64(l.folded.Rows)
	// Preparing the cells falls to rank 0 alone.
	l.auto.floor = time.Duration(leastACell*rows*float64(len(l.folded.Columns))/float64(l.job.Threads) +
		leastAPair*rows*rows/2/float64(l.auto.workers))
	l.auto.review = l.auto.floor

	// Rank 0's node stands for all, and holds the table twice if it shares it.
	need := uint64(l.folded.Rows) * bytesARowChecking * uint64(l.job.Threads*l.comm.NodeRanks())
	for _, column := range l.folded.Columns {
		need += uint64(len(column.Bytes()) * min(2, l.comm.Size()))
	}
	if need > 1<<26 && need > nodeMemory() {
		l.takePairs()
	}
}

func (l *leader) takePairs() {
	l.strategy, l.auto.settled = job.Pairs, true
	l.abandonRound()
}

// afterNoRoom handles a node that cannot hold the table.
func (l *leader) afterNoRoom(err error) {
	if l.auto.settled {
		l.fail(fmt.Errorf("the sample strategy needs the coded table on every node: %w; use --strategy pairs, or nodes with more memory", err))
	}
	l.takePairs()
}

// startStep returns when the step must pause for a look, or zero for never.
func (a *auto) startStep(s step) time.Time {
	a.started = time.Now()
	if a.settled || !s.Checked {
		return time.Time{}
	}
	return a.started.Add(a.review - a.spent)
}

func (a *auto) endStep(s step, checks int64) {
	if s.Checked {
		a.spent, a.checks = a.spent+time.Since(a.started), a.checks+checks
	}
}

// reviewStrategy switches to pairs if it is time to look and that is cheaper.
func (l *leader) reviewStrategy() {
	a := &l.auto
	if a.settled || l.exactUpTo >= l.size || a.spent <= a.review {
		return
	}
	a.review = 2 * a.spent
	underestimate := time.Duration(earlyUnderestimate)
	if a.tried {
		underestimate = lateUnderestimate
	}
	if l.checksEndWithin(a.floor, underestimate) {
		return
	}
	if a.spent > estimateShare*a.estimating { // more sets make pairs cheaper
		start := time.Now()
		a.pairs = phase1.Estimate(l.folded.Columns, l.sets, l.job.Threads) / time.Duration(a.workers)
		a.pairs = max(a.pairs, a.floor)
		a.estimating = time.Since(start)
	}
	if a.spent < a.pairs/trialShare {
		a.review = a.pairs / trialShare
		return
	}
	a.tried = true
	if !l.checksEndWithin(a.pairs, underestimate) && l.ctx.Err() == nil {
		l.takePairs()
	}
}

// checksEndWithin reports whether the round's remaining candidates are forecast
// to be checked in that time. Counting one costs a small part of checking it, so a
// count that takes long means no.
func (l *leader) checksEndWithin(limit, underestimate time.Duration) bool {
	most := int64(float64(l.auto.checks+1) * float64(limit) / float64(l.auto.spent*underestimate))
	var candidates atomic.Int64
	deadline := time.Now().Add(limit / surveyShare)
	survey := phase2.Round{
		Sets: l.sets, MaxSize: l.size, Tasks: []phase2.Task{phase2.Root(l.sets.Columns)},
		Pause: func() bool { return candidates.Load() >= most || time.Until(deadline) <= 0 || l.ctx.Err() != nil },
	}
	if l.round != nil && len(l.round.tasks) > 0 && l.round.closed { // or all will be checked again
		survey.Tasks = l.round.tasks
	}
	for range l.job.Threads {
		survey.Workers = append(survey.Workers, phase2.Worker{Count: func(chunk []uint64) int64 {
			candidates.Add(int64(len(chunk) / l.sets.Words))
			return 0
		}})
	}
	left := phase2.NewTeam(collective.Solo(), l.sets.Columns).Run(survey).Open
	return len(left) == 0 && candidates.Load() < most
}
