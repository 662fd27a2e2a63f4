// Package keydiff finds the keys in which two states of a table differ, from
// their difference sets alone, without listing the keys that they share.
//
// Let K be a key of state A but not of state B. Either K misses a set of B, and
// is called broken; or it hits them all but is not minimal, and then it holds a
// key of B that misses a set of A. So it is enough to search, in each direction,
// for the broken keys, which lie outside one of the few sets that changed, and
// to grow each into the keys of the other state that hold it. Both searches are
// phase2's MMCS, the first cut off where every changed set is hit, the second
// started from a broken key. The cost follows the keys that changed, and is at
// worst of the order of listing the keys of both states.
package keydiff

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"hitucc/collective"
	"hitucc/internal/base/parallel"
	"hitucc/internal/base/stopping"
	"hitucc/internal/core/diffset"
	"hitucc/internal/core/keyset"
	"hitucc/phase2"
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
	before, after = before.Fold(shape.Twins), after.Fold(shape.Twins)
	threads := max(1, o.Threads)
	err := cmp.Or(
		findChanges(ctx, shape, before, after, d.Lost, d.Gained, threads),
		findChanges(ctx, shape, after, before, d.Gained, d.Lost, threads))
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	d.Complete = ctx.Err() == nil
	return d, nil
}

// foldColumns joins the columns that are in the same sets, and drops those that are in none.
func foldColumns(before, after *diffset.List) *keyset.Shape {
	shape := &keyset.Shape{Columns: before.Columns}
	classes, a, b := map[string]int{}, newIndex(before), newIndex(after)
	for column := range shape.Columns {
		inSets := slices.Concat(a.hitBy(column), b.hitBy(column))
		if diffset.Size(inSets) == 0 {
			continue
		}
		membership := string(collective.AppendWords(nil, inSets...))
		class, seen := classes[membership]
		if !seen {
			class, classes[membership] = len(shape.Twins), len(shape.Twins)
			shape.Twins = append(shape.Twins, nil)
		}
		shape.Twins[class] = append(shape.Twins[class], column)
	}
	return shape
}

// findChanges adds to broken the keys of from that miss a set of to, and to grown
// the keys of to that hold one of those. Both lists are over the folded columns.
func findChanges(ctx context.Context, shape *keyset.Shape, from, to *diffset.List, broken, grown Keys, threads int) error {
	sets, task := brokenKeySearch(ctx, from, to)
	if sets.Len() == from.Len() || ctx.Err() != nil {
		return nil // no set changed, or it is not known which
	}
	old, workers := newIndex(from), make([]*worker, threads)
	for i := range workers {
		workers[i] = newWorker(shape, old, to, broken, grown)
	}
	// Growing is most of the work, so all workers share each chunk of broken keys.
	var oneChunk sync.Mutex
	phase2.RunAlone(phase2.Round{
		Sets: sets, Tasks: []phase2.Task{task}, Pause: stopping.With(ctx),
		Collect: func(chunk []uint64) {
			oneChunk.Lock()
			defer oneChunk.Unlock()
			parallel.For(threads, len(chunk)/sets.Words, func(i, key int) {
				workers[i].addBroken(ctx, chunk[key*sets.Words:][:sets.Words])
			})
		},
	}, threads)
	var err error
	for _, w := range workers {
		err = cmp.Or(err, w.broken.finish(), w.grown.finish())
	}
	return err
}

// brokenKeySearch returns sets and a task whose minimal hitting sets are the keys
// of from that miss a set of to, each with one extra column after the last.
//
// The sets are those of from, and each changed set with the extra column added.
// The task takes that column, so the changed sets are hit from the start. But MMCS
// keeps for each taken column a set that no other hits, so it follows a branch
// only while the other columns miss a changed set.
func brokenKeySearch(ctx context.Context, from, to *diffset.List) (*diffset.List, phase2.Task) {
	sets := diffset.New(from.Columns + 1)
	set := make([]uint64, sets.Words)
	for i := range from.Len() {
		copy(set, from.Set(i))
		sets.Append(set, from.Pairs[i])
	}
	for i := 0; i < to.Len() && ctx.Err() == nil; i++ {
		if !from.Covers(to.Set(i)) {
			copy(set, to.Set(i))
			diffset.Add(set, from.Columns)
			sets.Append(set, to.Pairs[i])
		}
	}
	clear(set)
	diffset.Add(set, from.Columns)
	return sets, phase2.Root(sets.Columns).Take(set)
}

// worker is one goroutine's share of findChanges.
type worker struct {
	old           shrinker
	searcher      *phase2.Searcher
	key, smaller  []uint64 // the broken key at hand, and scratch space
	broken, grown sink
}

func newWorker(shape *keyset.Shape, old *index, to *diffset.List, broken, grown Keys) *worker {
	w := &worker{
		old:    shrinker{index: old},
		broken: sink{keys: broken, tally: keyset.NewTally(shape)}, grown: sink{keys: grown, tally: keyset.NewTally(shape)},
	}
	w.searcher = phase2.NewSearcher(to, w.addGrown)
	return w
}

// addBroken takes a result of brokenKeySearch, and grows it.
func (w *worker) addBroken(ctx context.Context, withExtra []uint64) {
	if ctx.Err() != nil {
		return
	}
	w.key = append(w.key[:0], withExtra...)
	diffset.Remove(w.key, w.old.Columns)
	w.key = w.key[:w.old.Words]
	w.broken.add(w.key)
	w.searcher.Extend(ctx, w.key)
}

// addGrown takes a key that holds the broken key at hand. It may hold others
// too, and counts only for the one that it shrinks to.
func (w *worker) addGrown(key []uint64) {
	w.smaller = append(w.smaller[:0], key...)
	if w.old.shrink(w.smaller); slices.Equal(w.smaller, w.key) {
		w.grown.add(key)
	}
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

// finish must not be called concurrently with another worker's.
func (s *sink) finish() error {
	s.flush()
	s.keys.Merge(s.tally)
	return s.err
}
