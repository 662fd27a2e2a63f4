package rank

import (
	"context"

	"hitucc/collective"
	"hitucc/internal/base/cputime"
	"hitucc/internal/core/keyset"
	"hitucc/internal/job"
)

// problem is what every rank needs to know about the table.
type problem struct {
	Shape     keyset.Shape
	Near      bool // keys may leave Tolerance rows over
	Tolerance int
	Oracle    bool
}

// step is rank 0's decision on what all ranks do next.
type step struct {
	Action action
	// The rest describes a search.
	Sets    []byte
	Size    int  // the most columns in a candidate; 0 means any
	Checked bool // Sets may be incomplete
	Collect bool // rank 0 wants the keys, not only their count
}

type action int

const (
	finish     action = iota
	compareAll        // phase 1 over all pairs of rows
	compareNew        // phase 1 over the pairs with an appended row
	search            // phase 2, until the round ends or pauses
)

// Find is the program that each rank runs. It is collective, gives all ranks the
// same error, and gives rank 0 the outcome.
//
// Find serves the hitucc command and is not part of the API. Use Run.
func Find(ctx context.Context, c *collective.Comm, j job.Job) (*job.Outcome, error) {
	if !j.Deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, j.Deadline)
		defer cancel()
	}
	m := newMember(ctx, c, j)

	// Rank 0 reads, codes and folds the table, and takes up a checkpoint.
	var lead *leader
	var err error
	threads := collective.GatherValues(c, m.job.Threads)
	if c.Rank() == 0 {
		lead, err = newLeader(m, threads)
	}
	if err := c.Agree(err); err != nil {
		lead.discard()
		return nil, err
	}
	m.problem = collective.BroadcastValue(c, m.problem)
	m.meter.book(job.PhaseRead)

	// Then it chooses steps until the keys are final. A step ends with nothing in
	// flight, so between any two rank 0 can save, stop or change the strategy.
	for {
		var next step
		if lead != nil {
			cputime.Work(func() { next = lead.decide() })
		}
		next = collective.BroadcastValue(c, next)
		if next.Action == finish {
			break
		}
		if next.Action == search {
			m.search(next, lead)
			m.meter.book(job.PhaseSearch)
		} else {
			m.compare(next, lead)
			m.meter.book(job.PhaseSets)
		}
	}
	m.close()

	var outcome *job.Outcome
	ranks := collective.GatherValues(c, m.meter.total())
	if lead != nil {
		outcome, err = lead.conclude(ranks)
	}
	if err := c.Agree(err); err != nil {
		lead.discard()
		return nil, err
	}
	return outcome, nil
}
