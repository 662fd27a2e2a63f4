// Package history makes a prepared table, adds versions to it, and finds the keys
// that a version gained and lost. docs/history.md describes the commands.
//
// Each version stores its minimal difference sets, each with two rows that gave
// it. A change keeps the sets whose rows it keeps. If that is all of them, they
// still cover every pair of the rows that are left, and only pairs with a new
// row need comparing. Otherwise a dropped set may have hidden larger ones, and
// the search starts again from the sets that survive.
package history

import (
	"context"
	"errors"
	"slices"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/memory"
	"hitucc/internal/base/stopping"
	"hitucc/internal/core/diffset"
	"hitucc/internal/engine"
	"hitucc/internal/source"
	"hitucc/internal/source/prepared"
)

// Ranks is how a history reaches the ranks of a run.
type Ranks struct {
	Comm *collective.Comm
	// Find is the collective search for keys, and FindAlone that of rank 0 while the others wait.
	Find, FindAlone func(context.Context, source.Source, keys.Request) (*keys.Outcome, error)
	// Threads are rank 0's workers while the others wait.
	Threads int
	// Memory is rank 0's bound.
	Memory memory.Bound
}

// problem is a table whose difference sets are wanted.
type problem struct {
	table *encode.Table
	nulls encode.NullRule
	known diffset.Known
}

var errStopped = fault.With(fault.Incomplete, errors.New("interrupted before the version was worked out, so nothing was written"))

// explainStop gives the error of a bare stop its meaning for a prepared file.
func explainStop(err error) error {
	if errors.Is(err, stopping.Err) {
		return errStopped
	}
	return err
}

// findSets returns the sets that a version stores. It is collective, but only
// rank 0 gives the problem and gets the sets.
func (r Ranks) findSets(ctx context.Context, p problem) (sets *diffset.List, err error) {
	var rows []uint32
	if err := r.Comm.OnRoot(func() error {
		return explainStop(stopping.Await(ctx, func() error {
			p, rows = p.narrowed(r.Threads)
			return nil
		}))
	}); err != nil {
		return nil, err
	}
	table := &source.Loaded{Table: p.table, Rules: prepared.Rules{Nulls: prepared.SetsRule(p.nulls)}, Stored: p.known}
	o, err := r.Find(ctx, table, keys.Request{Keep: engine.KeepSets})
	if err != nil {
		return nil, explainStop(err)
	}
	err = r.Comm.OnRoot(func() error {
		if !o.Complete {
			return errStopped
		}
		if sets = o.Folded.UnfoldSets(o.Sets, len(p.table.Names)); rows != nil {
			renumber(sets, func(row uint32) uint32 { return rows[row] })
		}
		return nil
	})
	return sets, err
}

// surviving returns what the sets of a table of so many rows still tell once
// the ascending rows are removed from it.
func surviving(sets *diffset.List, rows int, removed []uint32) diffset.Known {
	known := diffset.Known{Sets: diffset.New(sets.Columns), Rows: rows - len(removed)}
	for i, pair := range sets.Pairs {
		beforeA, goneA := slices.BinarySearch(removed, pair[0])
		beforeB, goneB := slices.BinarySearch(removed, pair[1])
		if goneA || goneB {
			known.Rows = 0
		} else {
			known.Sets.Append(sets.Set(i), diffset.Pair{pair[0] - uint32(beforeA), pair[1] - uint32(beforeB)})
		}
	}
	return known
}

// withoutNullColumns turns a table's stored sets into those of its keys under encode.NullsForbid.
// After a stop they need not be minimal.
func withoutNullColumns(sets *diffset.List, t *encode.Table, stop func() bool) *diffset.List {
	sets = sets.Clone()
	for _, c := range t.Columns {
		for i := 0; c.Null != encode.NoNull && i < sets.Len(); i++ {
			diffset.Remove(sets.Set(i), c.Position)
		}
	}
	sets.MergeUntil(stop)
	return sets
}
