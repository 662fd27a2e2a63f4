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
	// fastestPairs is more row pairs a second than a worker has been seen to
	// compare. It gives a floor on the cost of pairs, below which no estimate is needed.
	fastestPairs = 20e9
	trialShare   = 4  // of the cost of pairs: the time that sample gets for sure
	surveyShare  = 25 // of the cost of pairs: the time for counting candidates
	// bytesARowChecking is about what one worker's row groups take.
	bytesARowChecking = 24
)

type auto struct {
	settled bool // the strategy can no longer change
	workers int  // of all ranks

	spent, review time.Duration // on checked steps so far, and when to look again
	started       time.Time
	// The time and checks since the last look say what a check costs now.
	recent time.Duration
	checks int64
}

// nodeMemory returns the bytes that this process's node, or its control group, has.
var nodeMemory = func() uint64 {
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
	l.auto.review = time.Duration(rows * rows / 2 / fastestPairs / float64(l.auto.workers) / trialShare * float64(time.Second))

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
		took := time.Since(a.started)
		a.spent, a.recent, a.checks = a.spent+took, a.recent+took, a.checks+checks
	}
}

// reviewStrategy switches to pairs if it is time to look and that is cheaper.
func (l *leader) reviewStrategy() {
	a := &l.auto
	if a.settled || l.exactUpTo >= l.size || a.spent <= a.review {
		return
	}
	pairs := phase1.Estimate(l.folded.Columns, l.sets, l.job.Threads) / time.Duration(a.workers)
	if a.spent < pairs/trialShare {
		a.review = pairs / trialShare
	} else {
		perCheck := float64(a.recent) / float64(max(1, a.checks))
		if !l.fewerCandidates(int64(float64(pairs)/perCheck), pairs/surveyShare) {
			l.takePairs()
		}
		a.review = 2 * a.spent
	}
	a.recent, a.checks = 0, 0
}

// fewerCandidates reports whether the round has fewer than so many candidates left
// to check. Counting one costs a small part of checking it, so a count that does
// not end in time means no.
func (l *leader) fewerCandidates(most int64, within time.Duration) bool {
	var candidates atomic.Int64
	deadline := time.Now().Add(within)
	survey := phase2.Round{
		Sets: l.sets, MaxSize: l.size, Tasks: []phase2.Task{phase2.Root(l.sets.Columns)},
		Pause: func() bool { return candidates.Load() >= most || time.Until(deadline) <= 0 },
	}
	if l.round != nil && len(l.round.tasks) > 0 {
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
