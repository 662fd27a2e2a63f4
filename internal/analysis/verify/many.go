package verify

// The thousands of keys in a result have many columns in common. So each rule's columns are put
// in one order, those with the most values first, and the rules are sorted by them. A worker
// takes a stretch of the rules, and keeps the groups of each prefix of the last. Most rules then
// cost one refinement of a few small groups, and no pass over the rows. Each finding is
// summarised at once, so that the memory does not grow with rules × rows.

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"hitucc/encode"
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
	order, columns := c.sorted(outcomes)
	summaries, findings, workers := make([]Summary, len(outcomes)), make([]Finding, len(outcomes)), make([]prefixes, threads)
	stretches := min(len(order), threads*stretchesAWorker)
	var kept atomic.Int64
	err := parallel.Try(threads, stretches, func(worker, stretch int) error {
		for _, i := range order[stretch*len(order)/stretches : (stretch+1)*len(order)/stretches] {
			if ctx.Err() != nil {
				return stopping.Err
			}
			f := Finding{Outcome: outcomes[i]}
			if f.Kind == KindNotNull {
				c.checkNotNull(&f)
			} else {
				c.check(&f, workers[worker].group(c, columns[i], a.From))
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

// sorted returns the order in which to check the rules, and for each that in which to take its columns.
func (c *checker) sorted(outcomes []Outcome) (order []int, columns [][]int) {
	distinct := make([]int, len(c.table.Names))
	for position, vector := range c.vectors {
		distinct[position] = vector.Distinct
	}
	for i := range outcomes {
		own := slices.Clone(outcomes[i].Columns)
		slices.SortFunc(own, func(a, b int) int { return cmp.Or(cmp.Compare(distinct[b], distinct[a]), cmp.Compare(a, b)) })
		order, columns = append(order, i), append(columns, own)
	}
	slices.SortFunc(order, func(a, b int) int { return slices.Compare(columns[a], columns[b]) })
	return order, columns
}

// prefixes has the groups of each prefix of some columns.
type prefixes struct {
	columns []int
	groups  []groups.Groups
	refiner groups.Refiner
}

// group returns the groups that have a row from some row on. The caller may keep and change them.
func (p *prefixes) group(c *checker, columns []int, from int) *groups.Groups {
	if len(columns) == 0 {
		return groups.All(c.table.Rows)
	}
	shared := 0
	for shared < min(len(columns), len(p.columns)) && columns[shared] == p.columns[shared] {
		shared++
	}
	for i := shared; i < len(columns); i++ {
		if i == len(p.groups) {
			p.groups = append(p.groups, groups.Groups{})
		}
		if i == 0 {
			p.refiner.Split(&p.groups[0], c.vectors[columns[0]])
		} else {
			p.refiner.Refine(&p.groups[i], &p.groups[i-1], c.vectors[columns[i]])
		}
		if from > 0 {
			p.groups[i] = *filter(&p.groups[i], func(rows []uint32) []uint32 {
				if int(rows[len(rows)-1]) < from {
					return nil
				}
				return rows
			})
		}
	}
	p.columns = columns
	last := &p.groups[len(columns)-1]
	return &groups.Groups{Rows: slices.Clone(last.Rows), Ends: slices.Clone(last.Ends)}
}
