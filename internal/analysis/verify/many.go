package verify

// Many rules are checked in stretches, each on one worker and sharing the groups of its prefixes.
// Each finding is summarised at once, so that the memory does not grow with rules × rows.

import (
	"context"
	"sync/atomic"

	"hitucc/encode"
	"hitucc/internal/analysis/schemadoc"
	"hitucc/internal/base/memory"
	"hitucc/internal/base/parallel"
	"hitucc/internal/base/stopping"
	"hitucc/internal/core/groups"
)

// Asked is what a check of a table in memory is to return, and what it may use.
type Asked struct {
	Shown     int
	Offenders bool
	Threads   int
	Memory    memory.Bound
	// From leaves out the groups whose rows all come before it.
	From int
}

const (
	// stretchesAWorker evens out the work. Each stretch starts with a pass over the rows.
	stretchesAWorker = 8
	// admittedAtOnce is how many bytes of findings are kept between two looks at the memory.
	admittedAtOnce = 16 << 20
)

// CheckMany returns a summary for each outcome, and a finding if offenders are asked for.
func CheckMany(ctx context.Context, t *encode.Table, outcomes []Outcome, nulls encode.NullRule, a Asked) ([]Summary, []Finding, error) {
	const work = "checking the table"
	threads, longest := max(1, min(a.Threads, len(outcomes))), 0
	for i := range outcomes {
		longest = max(longest, len(outcomes[i].Columns))
	}
	// The groups of a prefix take up to 6 bytes a row, and shrink quickly with its length.
	if err := a.Memory.Admit(work, int64(t.Rows)*int64(threads)*(groups.BytesARow+6*int64(min(longest, 4)))); err != nil {
		return nil, nil, err
	}
	c := newChecker(t, nulls, outcomes...)
	order := c.sorted(outcomes)
	summaries, findings, workers := make([]Summary, len(outcomes)), make([]Finding, len(outcomes)), make([]prefixes, threads)
	stretches := min(len(order), threads*stretchesAWorker)
	var kept atomic.Int64
	err := parallel.Try(threads, stretches, func(worker, stretch int) error {
		own := order[stretch*len(order)/stretches : (stretch+1)*len(order)/stretches]
		workers[worker].startStretch()
		for at, rule := range own {
			if ctx.Err() != nil {
				return stopping.Err
			}
			i := rule.index
			f := Finding{Outcome: outcomes[i]}
			if f.Kind == schemadoc.KindNotNull {
				c.checkNotNull(&f)
			} else {
				c.check(&f, workers[worker].group(c, own[at:], a.From))
			}
			summaries[i] = f.summarise(&workers[worker].refiner, a.Shown)
			bytes := int64(len(summaries[i].Groups)) * bytesAListedRow
			if a.Offenders {
				findings[i], bytes = f, bytes+int64(4*(cap(f.Groups.Rows)+len(f.Groups.Ends)+len(f.NullRows)))
			}
			if total := kept.Add(bytes); total/admittedAtOnce > (total-bytes)/admittedAtOnce {
				if err := a.Memory.Admit("keeping the offending rows", admittedAtOnce); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return summaries, findings, err
}
