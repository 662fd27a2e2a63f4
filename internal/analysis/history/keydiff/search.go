package keydiff

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"hitucc/internal/core/diffset"
)

// task stands for the minimal keys that hold the taken columns, and otherwise only allowed ones.
type task struct {
	taken   []int
	allowed []uint64
}

// search lists the minimal hitting sets of a family by MMCS: it branches on the
// unhit set with the fewest allowed columns, and never takes a column that
// would leave a taken one without a set that it alone hits.
type search struct {
	sets *family
	// avoid, if set, keeps the search to keys that miss at least one of its sets.
	avoid *family
	found func(key []uint64)
	// postpone, if set, is given the children of the task in place of searching them.
	postpone func(task)

	taken   []uint64
	columns []int // of taken
	levels  []*level

	ctx     context.Context
	nodes   int
	stopped bool
}

// level is the state after so many columns were taken.
type level struct {
	unhit, once     []uint64 // the sets that no taken column hits, and that exactly one does
	missed          []uint64 // the sets to avoid that no taken column hits
	allowed, branch []uint64
}

func newSearch(ctx context.Context, sets, avoid *family) *search {
	s := &search{ctx: ctx, sets: sets, avoid: avoid, taken: make([]uint64, sets.Words)}
	root := s.level(0)
	copy(root.unhit, sets.all)
	if avoid != nil {
		copy(root.missed, avoid.all)
	}
	return s
}

func (s *search) level(depth int) *level {
	if depth == len(s.levels) {
		words := func(n int) []uint64 { return make([]uint64, n) }
		l := &level{unhit: words(s.sets.span), once: words(s.sets.span), allowed: words(s.sets.Words), branch: words(s.sets.Words)}
		if s.avoid != nil {
			l.missed = words(s.avoid.span)
		}
		s.levels = append(s.levels, l)
	}
	return s.levels[depth]
}

// split cuts the whole search into at least so many tasks, if it has that many.
func split(ctx context.Context, sets, avoid *family, wanted int) []task {
	open, leaves := []task{{allowed: sets.allColumns()}}, []task(nil)
	s := newSearch(ctx, sets, avoid)
	s.found = func([]uint64) { leaves = append(leaves, open[0]) }
	s.postpone = func(child task) { open = append(open, child) }
	for ; len(open) > 0 && len(open)+len(leaves) < wanted; open = open[1:] {
		s.run(open[0])
	}
	return append(open, leaves...)
}

// run keeps the levels of the columns with which the last task began too.
func (s *search) run(t task) {
	clear(s.taken)
	same := true
	for depth, column := range t.taken {
		if same = same && depth < len(s.columns) && s.columns[depth] == column; !same {
			s.take(depth, column)
		}
		diffset.Add(s.taken, column)
	}
	s.columns = append(s.columns[:0], t.taken...)
	if l := s.level(len(s.columns)); s.minimal(l, s.columns) {
		copy(l.allowed, t.allowed)
		s.descend(l)
	}
}

// take fills the level below a depth for one more column.
func (s *search) take(depth, column int) *level {
	from, to := s.levels[depth], s.level(depth+1)
	hits := s.sets.hitBy(column)
	unhit, once, nextUnhit, nextOnce := from.unhit[:len(hits)], from.once[:len(hits)], to.unhit[:len(hits)], to.once[:len(hits)]
	for w, hit := range hits {
		nextOnce[w], nextUnhit[w] = once[w]&^hit|unhit[w]&hit, unhit[w]&^hit
	}
	if s.avoid != nil {
		for w, hit := range s.avoid.hitBy(column) {
			to.missed[w] = from.missed[w] &^ hit
		}
	}
	return to
}

// minimal reports whether each of the columns is alone in hitting some set.
func (s *search) minimal(l *level, columns []int) bool {
	for _, column := range columns {
		if !diffset.Meet(s.sets.hitBy(column), l.once) {
			return false
		}
	}
	return true
}

func (s *search) descend(l *level) {
	if s.nodes++; s.nodes&0xfff == 0 && s.ctx.Err() != nil {
		s.stopped = true
	}
	if s.stopped {
		return
	}
	if s.avoid != nil {
		s.keepMissing(l)
	}
	if !s.choose(l) {
		s.found(s.taken)
		return
	}
	for w, word := range l.branch {
		l.allowed[w] &^= word
	}
	depth := len(s.columns)
	for w, word := range l.branch {
		for ; word != 0; word &= word - 1 {
			column := w<<6 + bits.TrailingZeros64(word)
			next := s.take(depth, column)
			if !s.minimal(next, s.columns) {
				continue // nor can it join a later sibling's key, which holds the same taken columns
			}
			diffset.Add(s.taken, column)
			if s.postpone != nil {
				s.postpone(task{append(slices.Clone(s.columns), column), slices.Clone(l.allowed)})
			} else {
				copy(next.allowed, l.allowed)
				s.columns = append(s.columns, column)
				s.descend(next)
				s.columns = s.columns[:depth]
			}
			diffset.Remove(s.taken, column)
			diffset.Add(l.allowed, column)
		}
	}
}

// keepMissing forbids the columns that stand in every set that is still missed,
// so that at least one always is.
func (s *search) keepMissing(l *level) {
	common := l.branch
	copy(common, l.allowed)
	for w, word := range l.missed {
		for ; word != 0; word &= word - 1 {
			for i, columns := range s.avoid.Set(w<<6 + bits.TrailingZeros64(word)) {
				common[i] &= columns
			}
		}
	}
	for i, columns := range common {
		l.allowed[i] &^= columns
	}
}

// choose sets the columns to branch on, and reports false if every set is hit.
func (s *search) choose(l *level) bool {
	best, fewest := -1, math.MaxInt
	for w, word := range l.unhit {
		for ; word != 0 && fewest > 1; word &= word - 1 {
			i, size := w<<6+bits.TrailingZeros64(word), 0
			for j, allowed := range l.allowed {
				size += bits.OnesCount64(s.sets.Bits[i*len(l.allowed)+j] & allowed)
			}
			if size < fewest {
				best, fewest = i, size
			}
		}
	}
	if best < 0 {
		return false
	}
	for j, columns := range s.sets.Set(best) {
		l.branch[j] = columns & l.allowed[j]
	}
	return true
}
