package rank

import (
	"cmp"
	"context"
	"errors"
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"

	"hitucc/encode"
	"hitucc/internal/base/cputime"
	"hitucc/internal/base/fault"
	"hitucc/internal/core/diffset"
	"hitucc/internal/job"
	"hitucc/phase1"
)

// leader is what rank 0 knows beyond a member: the table and the state of the run.
type leader struct {
	*member
	table  *encode.Table
	choice encode.Choice
	folded *encode.Folded

	strategy job.Strategy // Pairs or Sample
	auto     auto
	sets     *diffset.List
	// exactUpTo says that every hitting set of sets with up to so many columns is unique.
	exactUpTo   int
	coveredRows int          // sets covers all pairs among the first so many rows
	plan        *phase1.Plan // of a paused phase 1
	batches     int

	size   int // the bound on candidates at present, which a Limit raises one by one
	bound  int // the largest size that the job allows
	rounds int
	round  *round // the open one, or the last
	proved *round // an earlier one with more keys, in case the run is stopped
	final  bool   // the last round has all the keys

	stop, save bool // asked for by some rank
	saver      saver

	mu  sync.Mutex // lets one worker at a time call job.Stream
	err error
	// unlisted says that a stop came in the middle of streaming what one folded key stands for.
	unlisted atomic.Bool
}

// sampleSeed is fixed, so that runs can be repeated. No result depends on it.
const sampleSeed = 0x68697475

// drawSample is replaced by tests that need a poor one.
var drawSample = phase1.Sample

// newLeader loads the table and sets the member's problem. threads lists the
// workers of each rank. The leader must be discarded after an error too.
func newLeader(m *member, threads []int) (*leader, error) {
	l := &leader{member: m, strategy: cmp.Or(m.job.Strategy, job.Auto)}
	if l.job.Tolerance != nil && l.strategy == job.Pairs {
		return l, fault.Inputf("--tolerance cannot use --strategy pairs, since a near-key need not tell all row pairs apart; leave --strategy out")
	}
	if err := l.saver.prepare(l.job.Checkpoint); err != nil {
		return l, err
	}
	var err error
	if l.table, l.choice, err = l.job.Load(l.ctx); err != nil {
		if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
			err = fault.With(fault.Incomplete, errors.New("stopped while reading the table; the result is incomplete, with no key proved"))
		}
		return l, err
	}
	// The reader's buffers are garbage now, and cheaper to use again than fresh pages are.
	runtime.GC()
	if l.folded, err = l.table.Fold(l.choice, l.job.Threads); err != nil {
		return l, err
	}
	l.pose()
	l.chooseStrategy(threads)
	l.meter.book(job.PhaseRead)

	if resumed, err := l.resume(); resumed || err != nil {
		return l, err
	}
	cputime.Work(l.begin)
	l.meter.book(job.PhaseSets)
	return l, nil
}

// pose states the problem, and the sizes to search.
func (l *leader) pose() {
	l.problem.Shape.Columns, l.problem.Shape.Twins = len(l.table.Names), l.folded.Twins
	l.problem.Shape.Required = l.folded.Required
	l.problem.Oracle = l.job.Search == job.Oracle
	if t := l.job.Tolerance; t != nil {
		rows := min(t.Count, uint64(l.folded.Rows))
		if t.Of > 0 {
			high, low := bits.Mul64(min(t.Count, t.Of), uint64(l.folded.Rows))
			rows, _ = bits.Div64(high, low, t.Of)
		}
		// With no row to spare, near-keys are keys, and pairs of rows teach faster.
		l.problem.Tolerance, l.problem.Near = int(rows), rows > 0
	}
	l.bound = len(l.folded.Columns)
	if l.job.MaxSize > 0 {
		l.bound = min(l.bound, l.job.MaxSize-len(l.folded.Required))
	}
	l.size = l.bound
	if l.job.Limit > 0 {
		l.size = min(1, l.bound)
	}
}

// baseExcess returns rows − distinct of the required columns alone.
func (l *leader) baseExcess() int {
	if l.folded.Base != nil {
		return l.folded.Base.Excess()
	}
	return max(0, l.folded.Rows-1)
}

// begin finds the first sets, or the answer where no search is needed.
func (l *leader) begin() {
	columns := len(l.folded.Columns)
	l.sets = diffset.New(columns)
	if unique := l.baseExcess() <= l.problem.Tolerance; unique || l.bound <= 0 {
		l.openRound()
		l.round.tasks, l.final = nil, true
		if empty := make([]uint64, l.sets.Words); unique && l.bound >= 0 {
			l.round.tally.Add(empty)
			if l.round.collected {
				l.collect(empty)
			}
		} else if columns == 0 {
			l.findDuplicates()
		}
		return
	}
	if l.problem.Near {
		return
	}
	if known := l.job.Known; known != nil && known.Sets != nil {
		l.sets, l.coveredRows = l.folded.FoldSets(known.Sets, known.Rows)
	}
	switch {
	case l.coveredRows == l.folded.Rows:
		l.exactUpTo = columns
	case l.coveredRows > 0 && l.job.Strategy != job.Sample:
		l.strategy = job.Pairs
	case l.strategy == job.Sample:
		l.sets.Merge(drawSample(l.folded.Columns, sampleSeed, l.job.Threads))
	}
}

// decide returns the next step, after saving if that is due.
func (l *leader) decide() step {
	if l.err != nil || l.final {
		return step{}
	}
	if !l.stop && l.ctx.Err() == nil {
		l.reviewStrategy()
	}
	l.stop = l.stop || l.ctx.Err() != nil
	next := l.nextStep()
	if next.Action != finish && (l.stop || l.save || l.saver.due()) {
		l.save = false
		l.saveCheckpoint()
	}
	if l.stop || l.err != nil {
		return step{}
	}
	l.alarm = l.saver.next
	if review := l.auto.startStep(next); !review.IsZero() && (l.alarm.IsZero() || review.Before(l.alarm)) {
		l.alarm = review
	}
	return next
}

func (l *leader) nextStep() step {
	if l.strategy == job.Pairs && l.exactUpTo < l.size && l.plan == nil && l.coveredRows == 0 {
		l.findDuplicates() // far cheaper than to meet them among all pairs
	}
	switch exact := l.exactUpTo >= l.size; {
	case exact && l.job.Keep == job.KeepSets:
		l.final = true
		return step{}
	case exact || l.strategy == job.Sample:
		if l.round == nil || len(l.round.tasks) == 0 {
			l.openRound()
		}
		next := step{Action: search, Sets: l.sets.Encode(), Checked: !exact, Collect: l.round.collected}
		if l.size < len(l.folded.Columns) {
			next.Size = l.size
		}
		return next
	case l.coveredRows > 0:
		return step{Action: compareNew}
	default:
		return step{Action: compareAll}
	}
}

func (l *leader) heed(reports []report) {
	for _, r := range reports {
		l.stop, l.save = l.stop || r.Stop, l.save || r.Save
	}
}

func (l *leader) afterCompare(s step, result phase1.Result) {
	l.sets, l.plan = result.Sets, nil
	if result.Plan != nil {
		l.batches = result.Plan.Batches
	}
	if !result.Paused {
		l.exactUpTo = len(l.folded.Columns)
	} else if s.Action == compareAll {
		l.plan = result.Plan
	}
}

// fail ends the run with an error at the next pause. Workers may call it.
func (l *leader) fail(err error) {
	if err != nil && !l.failed.Swap(true) {
		l.err = err
	}
}

func (l *leader) notice(text string) {
	if l.job.Notice != nil {
		l.job.Notice(text)
	}
}

func (l *leader) progress(p job.Progress) {
	if l.job.Progress != nil {
		l.job.Progress(p)
	}
}

// discard frees what a failed run holds. The leader may be nil.
func (l *leader) discard() {
	if l != nil {
		l.round.close()
		l.proved.close()
	}
}
