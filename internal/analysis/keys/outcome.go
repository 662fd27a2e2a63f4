package keys

import (
	"context"
	"math/big"
	"slices"
	"time"

	"hitucc/encode"
	"hitucc/internal/base/stopping"
	"hitucc/internal/core/check"
	"hitucc/internal/core/diffset"
	"hitucc/internal/engine"
)

// Outcome is what rank 0 knows after a run. The caller closes it.
type Outcome struct {
	*Subject
	*engine.Result
	// Duplicates is set if they are why there is no key.
	Duplicates *Duplicates
	// Excess returns rows − distinct for a key, given by position. It is set only
	// if a tolerance was asked for, and is not safe for concurrent use.
	Excess func(key []int) int
	// Stop turns true shortly after the run's context has ended.
	Stop func() bool

	summaries map[int]*encode.Summary // by position, of a table in blocks
}

// Explain turns the result of the subject's Target into the outcome.
func (s *Subject) Explain(ctx context.Context, r *engine.Result) *Outcome {
	o := &Outcome{Subject: s, Result: r, Stop: stopping.After(ctx)}
	if s.Request.Tolerance != "" {
		o.Excess = s.excess(r.Witnesses)
	}
	if o.lacksKeys() && !s.inBlocks {
		var d *Duplicates
		if o.Complete = stopping.Await(ctx, func() error { d = s.duplicates(); return nil }) == nil; o.Complete {
			o.Duplicates = d
		}
	}
	return o
}

func (o *Outcome) lacksKeys() bool {
	return o.Complete && o.Request.Keep != engine.KeepSets && o.Tally.Total().Sign() == 0
}

// Summary describes a column of the outcome's keys, in the rows that were searched. The job must be Ranked.
// It returns nil if a stop came first, which has made the outcome incomplete.
func (o *Outcome) Summary(position int) *encode.Summary {
	if o.inBlocks {
		return o.summaries[position]
	}
	return o.Table.Column(position).Summarise(o.Folded.Kept)
}

// SummaryTime estimates how long Summary takes.
func (o *Outcome) SummaryTime(position int) time.Duration {
	if o.inBlocks {
		return 0
	}
	return o.Table.Column(position).SummaryTime()
}

// Count returns the number of keys that the outcome lists.
func (o *Outcome) Count() *big.Int {
	total := o.Tally.Total()
	if limit := big.NewInt(int64(o.Request.Limit)); o.Request.Limit > 0 && total.Cmp(limit) > 0 {
		return limit
	}
	return total
}

// Limited reports whether the limit leaves out some of the stored keys, and so perhaps
// some of those that one folded key stands for.
func (o *Outcome) Limited() bool { return o.Count().Cmp(o.Tally.Total()) < 0 }

// GiveUp is Stop for work that then leaves something out: it also marks the outcome incomplete.
func (o *Outcome) GiveUp() bool {
	stopped := o.Stop()
	o.Complete = o.Complete && !stopped
	return stopped
}

// Close frees the stored keys. The outcome may be nil.
func (o *Outcome) Close() {
	if o != nil && o.Keys != nil {
		_ = o.Keys.Close() // its file is temporary
	}
}

// excess counts from the witnesses, which is far quicker, unless they are nil.
func (s *Subject) excess(witnesses *diffset.List) func(key []int) int {
	foldedColumn := make(map[int]int)
	for column, twins := range s.Folded.Twins {
		for _, position := range twins {
			foldedColumn[position] = column
		}
	}
	var count func(columns []int) int
	var path []int
	return func(key []int) int {
		path = path[:0]
		for _, position := range key {
			if column, ok := foldedColumn[position]; ok {
				path = append(path, column)
			}
		}
		switch {
		case s.Tolerance == 0:
			return 0
		case len(path) == 0:
			return s.requiredExcess()
		case count != nil:
		case witnesses != nil:
			count = witnesses.Counter(s.Folded.Rows, s.Tolerance)
		default:
			count = check.NewNear(s.Folded.Columns, s.Tolerance, &s.confirmed).Excess
		}
		slices.Sort(path)
		return count(path)
	}
}
