package recommend

import (
	"time"

	"hitucc/internal/analysis/keys"
)

// freeSteps is the work, of a few milliseconds, that Best may do whatever its deadline.
// So what it says of most tables does not depend on the clock.
var freeSteps = 16 << 10

// stepTime is about how long one key takes to weigh.
const stepTime = 250 * time.Nanosecond

// Best returns the first of Top for a run that has not asked for it, and so must not wait for it.
// It returns nil if the outcome is incomplete, lacks its keys or the summaries of its
// columns, or has so many keys or rows that ranking them would go on past the deadline.
// The outcome stays as it is.
func Best(o *keys.Outcome, deadline time.Time) *Candidate {
	// Keys under a limit are sorted first, which no deadline ends.
	if !o.Complete || o.Keys == nil || o.Limited() && o.Request.Limit > freeSteps {
		return nil
	}
	trial := *o
	trial.Result = new(*o.Result)
	r := &ranking{traits: newTraits(&trial), n: 1}
	late := func(work time.Duration) bool { return r.steps > freeSteps && time.Now().Add(work).After(deadline) }
	trial.Stop = func() bool { return !trial.Complete || late(0) || o.Stop() }
	// Nothing ends a summary once it has begun, and that of a prepared table's column can take longer than the search.
	r.affords = func(position int) bool {
		work := o.SummaryTime(position)
		r.steps += int(work / stepTime)
		trial.Complete = trial.Complete && !late(work)
		return trial.Complete
	}
	best, err := r.candidates()
	if err != nil || len(best) == 0 || !trial.Complete {
		return nil
	}
	return &best[0]
}
