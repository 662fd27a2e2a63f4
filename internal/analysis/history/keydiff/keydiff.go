// Package keydiff finds the keys in which two states of a table differ, from
// their difference sets alone, without listing the keys that they share.
//
// Let K be a key of state A but not of state B. Either K misses a set of B, and
// is called broken; or it hits them all but is not minimal, and then it holds a
// key of B that misses a set of A. So it is enough to search, in each direction,
// for the broken keys, which lie outside one of the few sets that changed, and
// to grow each into the keys of the other state that hold it. Both searches are
// MMCS (Murakami and Uno, 2014), the first cut off where every changed set is
// hit, the second started from a broken key. The cost follows the keys that
// changed, and is at worst of the order of listing the keys of both states.
package keydiff

import (
	"cmp"
	"context"
	"errors"

	"hitucc/internal/base/parallel"
	"hitucc/internal/core/diffset"
	"hitucc/internal/core/keyset"
)

// Diff is the keys that one state has and the other has not.
type Diff struct {
	Lost, Gained Keys
	// Complete is false if the context ended first. The keys are then some of the true ones.
	Complete bool
}

// Keys counts all keys of one kind, and stores them up to the options' limit.
type Keys struct {
	*keyset.Tally
	*keyset.Store
}

// Close frees the stores.
func (d *Diff) Close() error { return errors.Join(d.Lost.Close(), d.Gained.Close()) }

// Compare takes all minimal difference sets of two states, over the same columns.
func Compare(ctx context.Context, before, after *diffset.List, o keyset.StoreOptions) (*Diff, error) {
	shape := foldColumns(before, after)
	d := &Diff{
		Lost:   Keys{keyset.NewTally(shape), keyset.NewStore(shape, o)},
		Gained: Keys{keyset.NewTally(shape), keyset.NewStore(shape, o)},
	}
	err := cmp.Or(
		depart(ctx, shape, before, after, d.Lost, d.Gained, o.Threads),
		depart(ctx, shape, after, before, d.Gained, d.Lost, o.Threads))
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	d.Complete = ctx.Err() == nil
	return d, nil
}

// foldColumns joins the columns that stand in the same sets, and drops those that stand in none.
func foldColumns(before, after *diffset.List) *keyset.Shape {
	shape := &keyset.Shape{Columns: before.Columns}
	classes := map[string]int{}
	for column := range shape.Columns {
		membership, used := make([]byte, 0, before.Len()+after.Len()), false
		for _, list := range []*diffset.List{before, after} {
			for i := range list.Len() {
				bit := byte(list.Set(i)[column>>6] >> (column & 63) & 1)
				membership, used = append(membership, bit), used || bit == 1
			}
		}
		if !used {
			continue
		}
		class, seen := classes[string(membership)]
		if !seen {
			class, classes[string(membership)] = len(shape.Twins), len(shape.Twins)
			shape.Twins = append(shape.Twins, nil)
		}
		shape.Twins[class] = append(shape.Twins[class], column)
	}
	return shape
}

// depart adds to broken the keys of from that miss a set of to, and to grown
// the keys of to that hold one of those.
func depart(ctx context.Context, shape *keyset.Shape, from, to *diffset.List, broken, grown Keys, threads int) error {
	changed := diffset.New(to.Columns)
	for i := range to.Len() {
		if !from.Covers(to.Set(i)) {
			changed.Append(to.Set(i), to.Pairs[i])
		}
	}
	if changed.Len() == 0 {
		return nil
	}
	old, goal, avoid := newFamily(shape, from), newFamily(shape, to), newFamily(shape, changed)
	tasks := split(ctx, old, avoid, 256*max(1, threads))
	workers := make([]*worker, max(1, threads))
	for i := range workers {
		workers[i] = newWorker(ctx, shape, old, goal, avoid, broken, grown)
	}
	parallel.For(threads, len(tasks), func(i, task int) { workers[i].breaking.run(tasks[task]) })
	var err error
	for _, w := range workers {
		err = cmp.Or(err, w.broken.finish(), w.grown.finish())
	}
	return err
}

// worker is one goroutine's share of depart.
type worker struct {
	breaking, growing *search
	broken, grown     sink
}

func newWorker(ctx context.Context, shape *keyset.Shape, old, goal, avoid *family, broken, grown Keys) *worker {
	w := &worker{
		breaking: newSearch(ctx, old, avoid), growing: newSearch(ctx, goal, nil),
		broken: sink{keys: broken, tally: keyset.NewTally(shape)}, grown: sink{keys: grown, tally: keyset.NewTally(shape)},
	}
	all, smaller := old.allColumns(), make([]uint64, old.Words)
	shrinker := shrinker{family: old}
	w.breaking.found = func(key []uint64) {
		w.broken.add(key)
		w.growing.run(task{taken: w.breaking.columns, allowed: all})
	}
	// A key may hold several broken keys. It counts for the one that it shrinks to.
	w.growing.found = func(key []uint64) {
		copy(smaller, key)
		if shrinker.shrink(smaller); diffset.Subset(smaller, w.breaking.taken) {
			w.grown.add(key)
		}
	}
	return w
}

// sink gathers one worker's keys into chunks.
type sink struct {
	keys  Keys
	tally *keyset.Tally
	chunk []uint64
	err   error
}

func (s *sink) add(key []uint64) {
	if s.chunk = append(s.chunk, key...); len(s.chunk) >= 1<<12 {
		s.flush()
	}
}

func (s *sink) flush() {
	s.tally.Add(s.chunk)
	if s.err == nil {
		s.err = s.keys.Store.Add(s.chunk)
	}
	s.chunk = s.chunk[:0]
}

// finish must not run beside that of another worker.
func (s *sink) finish() error {
	s.flush()
	s.keys.Merge(s.tally)
	return s.err
}
