package rank

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"hitucc/collective"
	"hitucc/internal/core/check"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/diffset"
	"hitucc/internal/core/keyset"
	"hitucc/internal/job"
	"hitucc/phase1"
	"hitucc/phase2"
)

// member is one rank's part in the steps. On rank 0 its methods are given the
// leader, which supplies each step's input and takes its result.
type member struct {
	ctx     context.Context
	comm    *collective.Comm
	job     job.Job
	problem problem
	meter   *meter

	alarm     time.Time // rank 0 pauses the step then, unless it is zero
	saveAsked atomic.Bool
	failed    atomic.Bool // rank 0 cannot keep or write the keys

	team      *phase2.Team
	checkers  []checker // nil while this rank has no table
	confirmed check.Confirmed
	release   func()
}

type checker interface {
	phase2.Checker
	Begin(known *diffset.List)
	Checks() int64
}

// report is what each rank tells rank 0 after a step.
type report struct {
	Stop, Save bool
	Checks     int64
	Tally      []byte
}

func newMember(ctx context.Context, c *collective.Comm, j job.Job) *member {
	j.Threads = max(1, j.Threads)
	return &member{ctx: ctx, comm: c, job: j, meter: newMeter(c, j.Threads)}
}

// pause reports whether this rank wants the step to end early. All workers poll it.
func (m *member) pause() bool {
	select {
	case <-m.job.Checkpoint.Now:
		m.saveAsked.Store(m.job.Checkpoint.Dir != "")
	default:
	}
	return m.saveAsked.Load() || m.failed.Load() || m.ctx.Err() != nil ||
		!m.alarm.IsZero() && time.Until(m.alarm) <= 0
}

func (m *member) gather(own report) []report {
	own.Stop, own.Save = m.ctx.Err() != nil, m.saveAsked.Swap(false)
	return collective.GatherValues(m.comm, own)
}

// compare runs phase 1.
func (m *member) compare(s step, lead *leader) {
	m.dropTable()
	options := phase1.Options{Threads: m.job.Threads, Batches: m.job.Batches, PlainSchedule: m.job.PlainSchedule, Pause: m.pause}
	var (
		columns []codes.Vector
		known   *diffset.List
		plan    *phase1.Plan
		oldRows int
	)
	if lead != nil {
		columns, known, plan, oldRows = lead.folded.Columns, lead.sets, lead.plan, lead.coveredRows
		options.Progress = func(done, total float64) {
			lead.progress(job.Progress{Phase: job.PhaseSets, Done: done, Total: total})
		}
	}
	var result phase1.Result
	if s.Action == compareNew {
		result = phase1.CompareNew(m.comm, columns, known, collective.BroadcastValue(m.comm, oldRows), options)
	} else {
		result = phase1.Compare(m.comm, columns, known, plan, options)
	}
	m.meter.stats.Pairs += result.Pairs
	if reports := m.gather(report{}); lead != nil {
		lead.heed(reports)
		lead.afterCompare(s, result)
	}
}

// search runs phase 2.
func (m *member) search(s step, lead *leader) {
	if m.team == nil {
		m.team = phase2.NewTeam(m.comm, len(m.problem.Shape.Twins))
		if lead != nil && !m.team.OneSided() {
			lead.notice("this MPI cannot make a one-sided window, so ranks steal work through messages; the keys are the same")
		}
	}
	if s.Checked && m.checkers == nil {
		if err := m.shareTable(lead); err != nil {
			if lead != nil {
				lead.afterNoRoom(err)
			}
			return
		}
	}

	round := phase2.Round{Sets: diffset.Decode(s.Sets), Oracle: m.problem.Oracle, MaxSize: s.Size, Pause: m.pause}
	tallies := make([]*keyset.Tally, m.job.Threads)
	for i := range tallies {
		tally := keyset.NewTally(&m.problem.Shape)
		tallies[i] = tally
		worker := phase2.Worker{Count: func(chunk []uint64) int64 {
			tally.Add(chunk)
			return int64(min(tally.Approx(), math.MaxInt64>>20)) // leaves room to add up all workers'
		}}
		if s.Checked {
			m.checkers[i].Begin(round.Sets)
			worker.Checker = m.checkers[i]
		}
		round.Workers = append(round.Workers, worker)
	}
	if s.Collect {
		round.Collect = lead.collect // only rank 0 calls it
	}
	if lead != nil {
		round.Tasks, round.Progress = lead.round.tasks, lead.searchProgress
	}

	checksBefore := m.checks()
	result := m.team.Run(round)
	own := report{Checks: m.checks() - checksBefore}
	m.meter.stats.Checks += own.Checks
	m.meter.stats.SearchNodes += result.Nodes
	m.meter.stats.StealsTried += result.StealsTried
	m.meter.stats.StealsWon += result.StealsWon
	for _, tally := range tallies[1:] {
		tallies[0].Merge(tally)
	}
	own.Tally = tallies[0].Encode()
	if reports := m.gather(own); lead != nil {
		lead.heed(reports)
		lead.afterSearch(s, result, reports)
	}
}

func (m *member) checks() (checks int64) {
	for _, checker := range m.checkers {
		checks += checker.Checks()
	}
	return checks
}

// shareTable puts one copy of the folded table on each node, and gives each
// worker a checker. It fails on all ranks alike.
func (m *member) shareTable(lead *leader) error {
	var memory [][]byte
	var distinct []int
	if lead != nil {
		for _, column := range lead.folded.Columns {
			memory, distinct = append(memory, column.Bytes()), append(distinct, column.Distinct)
		}
	}
	distinct = collective.BroadcastValue(m.comm, distinct)
	memory, release, err := m.comm.Share(memory)
	if err != nil {
		return err
	}
	m.release = release
	columns := make([]codes.Vector, len(memory))
	for i := range columns {
		columns[i] = codes.View(memory[i], distinct[i])
	}
	for range m.job.Threads {
		if m.problem.Near {
			m.checkers = append(m.checkers, check.NewNear(columns, m.problem.Tolerance, &m.confirmed))
		} else {
			m.checkers = append(m.checkers, check.NewExact(columns))
		}
	}
	return nil
}

// dropTable is collective.
func (m *member) dropTable() {
	if m.checkers != nil {
		m.checkers = nil
		m.release()
	}
}

// close is collective.
func (m *member) close() {
	m.dropTable()
	if m.team != nil {
		m.team.Close()
	}
}
