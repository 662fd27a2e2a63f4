// Package history holds the commands that make a prepared table, change it and
// list its versions: prepare, update and log. docs/history.md describes them.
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

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/command"
	"hitucc/internal/core/diffset"
	"hitucc/internal/job"
	"hitucc/internal/source/prepared"
	"hitucc/rank"
)

// problem is a table whose difference sets are wanted.
type problem struct {
	table *encode.Table
	nulls encode.NullRule
	known *job.Known // may be nil
}

var errStopped = fault.With(fault.Incomplete, errors.New("interrupted before the difference sets were complete, so nothing was written"))

// findSets returns the sets that a version stores. It is collective, but only
// rank 0 gives the problem and gets the sets.
func findSets(ctx context.Context, env *command.Env, p problem) (*diffset.List, error) {
	p, rows := p.narrowed(env.ReadThreads())
	outcome, err := rank.Find(ctx, env.World.Comm, job.Job{
		Load: func(context.Context) (*encode.Table, encode.Choice, error) {
			return p.table, encode.Choice{Nulls: prepared.SetsRule(p.nulls)}, nil
		},
		Keep: job.KeepSets, Known: p.known, Threads: env.Threads(), Progress: env.Progress, Notice: env.Notice,
	})
	if err != nil {
		return nil, err
	}
	var sets *diffset.List
	err = env.OnRoot(func() error {
		if sets = outcome.Sets; !outcome.Complete {
			return errStopped
		}
		if rows != nil {
			renumber(sets, func(row uint32) uint32 { return rows[row] })
		}
		return nil
	})
	return sets, err
}

// surviving returns what the sets of a table of so many rows still tell once
// the ascending rows are removed from it.
func surviving(sets *diffset.List, rows int, removed []uint32) *job.Known {
	known := &job.Known{Sets: diffset.New(sets.Columns), Rows: rows - len(removed)}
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
func withoutNullColumns(sets *diffset.List, t *encode.Table) *diffset.List {
	sets = sets.Clone()
	for _, c := range t.Columns {
		for i := 0; c.Null != encode.NoNull && i < sets.Len(); i++ {
			diffset.Remove(sets.Set(i), c.Position)
		}
	}
	sets.Minimise()
	return sets
}
