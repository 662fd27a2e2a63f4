package profile

// The walk through the lattice of column combinations follows Julian Hyde's
// "Data profiling with Apache Calcite" (DataWorks Summit, 2017): count a batch
// with sketches, compare each count with what independence predicts, and go on
// from the combinations that surprised most. It costs one sketch for each unit
// of the budget.
//
// All pairs come first. A larger combination is counted only after all its
// parents (itself less one column), so its prediction rests on counts alone. One
// that holds a dependency or a key is never extended, nor is one of three or more
// columns with about a parent's count: their children's counts follow from
// smaller ones, and would only repeat the surprise.

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"hitucc/internal/analysis/profile/sketch"
)

const (
	// ExtraBudget is how many combinations the default budget covers beyond the pairs.
	ExtraBudget = 1000

	// batchSize is fixed, as the course of the walk depends on it.
	batchSize = 256
	// frontierSize is how many children are weighed for one batch.
	frontierSize = 64 * batchSize

	// surpriseThreshold lies well above what the error of sketches can cause.
	surpriseThreshold = 0.1
	reportedSurprises = 50
)

// surprise is 0 for a count that is as expected, and nears 1 as they part.
func surprise(actual, expected float64) float64 {
	return math.Abs(actual-expected) / (actual + expected)
}

// distinctAmong returns how many of n equally likely values are expected to
// occur in so many rows: n(1 − ((n−1)/n)^rows).
func distinctAmong(n float64, rows int) float64 {
	return -n * math.Expm1(float64(rows)*math.Log1p(-1/n))
}

// A node is a combination with a score: its surprise once counted, and before
// that the mean of its parents'.
type node struct {
	columns combination
	score   float64
}

func bestFirst(a, b node) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return slices.Compare(a.columns, b.columns)
}

type lattice struct {
	*counts
	dependencies *dependencies
	progress     func(done, total int)

	counted []node
	// open maps the counted combinations that may be extended to their surprise.
	open       map[string]float64
	unextended []node
	frontier   []node
	queued     map[string]bool
}

// expected predicts a combination's count from each parent and the column that
// it lacks, and takes the least. The prediction is held to what is possible: no
// less than a parent's count, and, beyond pairs, no more than that plus the rows
// that break a dependency of the lacking column on one of the parent's.
func (l *lattice) expected(c combination) float64 {
	least, floor := math.Inf(1), 0.0
	for _, column := range c {
		parent := float64(l.of(c.without(column)).distinct)
		least = min(least, distinctAmong(parent*float64(l.columns[column].Distinct), l.rows))
		floor = max(floor, parent)
		for _, other := range c {
			if broken, near := l.dependencies.nearly[[2]int{other, column}]; near && len(c) > 2 {
				least = min(least, parent+float64(broken))
			}
		}
	}
	return max(least, floor)
}

func (l *lattice) surprise(c combination) float64 {
	return surprise(float64(l.of(c).distinct), l.expected(c))
}

// walk counts at most budget combinations, and finds the dependencies among them.
func (l *lattice) walk(budget int) Search {
	l.open, l.queued = map[string]float64{}, map[string]bool{}
	n := len(l.columns)
	for batch := range firstPairs(n, budget) {
		if !l.count(batch, budget) {
			break
		}
		l.dependencies.findAmongPairs(batch)
	}
	l.admit(l.counted)
	allPairs := len(l.counted) == n*(n-1)/2

	for l.refill() && len(l.counted) < budget {
		batch := make([]combination, min(batchSize, budget-len(l.counted), len(l.frontier)))
		for i := range batch {
			batch[i] = l.frontier[i].columns
		}
		l.frontier = l.frontier[len(batch):]
		if !l.count(batch, budget) {
			break
		}
		l.dependencies.findWithin(batch)
		l.admit(l.counted[len(l.counted)-len(batch):])
	}
	if !l.stopped() {
		l.dependencies.findComposites(slices.DeleteFunc(slices.Clone(l.counted), func(c node) bool {
			_, open := l.open[c.columns.key()]
			return !open
		}))
	}

	s := Search{
		Budget: budget, Columns: n, CountedBySize: []int{}, AllPairs: allPairs, Exhausted: allPairs && len(l.frontier) == 0 && !l.stopped(),
		Threshold: surpriseThreshold, StandardError: sketch.StandardError,
	}
	for _, c := range l.counted {
		if len(c.columns)-2 == len(s.CountedBySize) {
			s.CountedBySize = append(s.CountedBySize, 0)
		}
		s.CountedBySize[len(c.columns)-2]++
		if c.score > surpriseThreshold {
			s.Surprising++
		}
	}
	return s
}

// firstPairs yields at most limit pairs in batches, all those among the first columns before any other.
func firstPairs(columns, limit int) iter.Seq[[]combination] {
	return func(yield func([]combination) bool) {
		a, b := 0, 1
		for left := min(limit, columns*(columns-1)/2); left > 0; left -= batchSize {
			batch := make([]combination, min(left, batchSize))
			for i := range batch {
				batch[i] = combination{a, b}
				if a++; a == b {
					a, b = 0, b+1
				}
			}
			if !yield(batch) {
				return
			}
		}
	}
}

// count reports false, having counted none, after a stop.
func (l *lattice) count(batch []combination, budget int) bool {
	if l.stopped() || !l.estimate(batch) {
		return false
	}
	for _, c := range batch {
		l.counted = append(l.counted, node{c, l.surprise(c)})
	}
	if n := len(l.columns); n < 32 {
		budget = min(budget, 1<<n-n-1)
	}
	l.progress(len(l.counted), budget)
	return true
}

// admit opens the counted combinations that are worth extending.
func (l *lattice) admit(counted []node) {
	for _, c := range counted {
		own := l.of(c.columns)
		addsLittle := len(c.columns) > 2 && slices.ContainsFunc(c.columns, func(column int) bool {
			return isClose(own, l.of(c.columns.without(column)))
		})
		if own != (count{l.rows, true}) && !addsLittle && !l.dependencies.within(c.columns) {
			l.open[c.columns.key()] = c.score
			l.unextended = append(l.unextended, c)
		}
	}
}

// refill extends the most surprising combinations, orders the frontier, and
// reports whether it holds anything.
func (l *lattice) refill() bool {
	if !l.stopped() {
		l.comm.Work(l.extend)
	}
	return len(l.frontier) > 0
}

func (l *lattice) extend() {
	slices.SortFunc(l.unextended, bestFirst)
	for added := 0; len(l.unextended) > 0 && added < frontierSize && !l.stopped(); l.unextended = l.unextended[1:] {
		parent := l.unextended[0].columns
		for column := range l.columns {
			if child := parent.with(column); len(child) > len(parent) && l.enqueue(child) {
				added++
			}
		}
	}
	slices.SortFunc(l.frontier, bestFirst)
}

// enqueue adds a new child whose parents are all open. One that must wait for a
// parent comes up again when that parent is extended.
func (l *lattice) enqueue(child combination) bool {
	if l.queued[child.key()] {
		return false
	}
	sum := 0.0
	for _, column := range child {
		score, ok := l.open[child.without(column).key()]
		if !ok {
			return false
		}
		sum += score
	}
	l.queued[child.key()] = true
	l.frontier = append(l.frontier, node{child, sum / float64(len(child))})
	return true
}

// surprises returns the most surprising combinations, with their counts and
// their parents' made exact. If a stop prevents that, it returns none.
func (l *lattice) surprises() []node {
	// Those just under the threshold may be over it when counted exactly.
	top := slices.DeleteFunc(slices.Clone(l.counted), func(c node) bool { return c.score <= surpriseThreshold-sketchMargin/2 })
	slices.SortFunc(top, bestFirst)
	top = top[:min(len(top), reportedSurprises)]
	var needed []combination
	for _, c := range top {
		needed = append(needed, c.columns)
		for _, column := range c.columns {
			needed = append(needed, c.columns.without(column))
		}
	}
	if !l.settle(needed) {
		return nil
	}
	for i := range top {
		top[i].score = l.surprise(top[i].columns)
	}
	slices.SortFunc(top, bestFirst)
	return slices.DeleteFunc(top, func(c node) bool { return c.score <= surpriseThreshold })
}

// pairs returns the pairs that were counted, with exact counts if they are few.
func (l *lattice) pairs() []node {
	pairs := slices.DeleteFunc(slices.Clone(l.counted), func(c node) bool { return len(c.columns) > 2 })
	if len(pairs) <= reportedSurprises {
		all := make([]combination, len(pairs))
		for i, pair := range pairs {
			all[i] = pair.columns
		}
		l.settle(all)
	}
	return pairs
}
