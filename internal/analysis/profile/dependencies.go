package profile

// X → b holds exactly when X and X with b have the same distinct count, so
// counts that are close point at dependencies. Each is then checked on all rows.
// Those that break it are the ones without the commonest b among the rows that
// agree with them in X: the error g3 of Kivinen and Mannila.

import (
	"slices"

	"github.com/bits-and-blooms/bitset"
)

const (
	// A dependency is near if it is broken by at most one in nearOneIn of the rows that could break it.
	nearOneIn = 50
	// One from several columns must be nearer than that by this factor, and by as much nearer than one from a part of them.
	partFactor = 10
	// closeCounts is the ratio up to which two estimates may hide a near dependency.
	closeCounts = 1.1 + sketchMargin
	// Columns whose count passes this share of the rows are nearly a key, and determine others by chance.
	nearlyKey = 0.75
)

type dependency struct {
	from           combination
	to             int
	broken, tested int
}

type dependencies struct {
	*counts
	// spread is, for each column, the number of rows that do not hold its commonest code.
	spread []int
	found  []dependency
	// determines has, for each column, those that it alone determines exactly.
	determines []*bitset.BitSet
	// nearly has the rows that break each near dependency between two columns.
	nearly map[[2]int]int
	// holders has the keys of from with to, for each exact dependency.
	holders map[string]bool
	// checked has the keys of from and then to, for each that the counts pointed at.
	checked map[string]bool
}

func newDependencies(k *counts) *dependencies {
	d := &dependencies{
		counts: k, spread: make([]int, len(k.columns)),
		nearly: map[[2]int]int{}, holders: map[string]bool{}, checked: map[string]bool{},
	}
	k.each(len(k.columns), func(_, i int) { d.spread[i] = k.rows - int(slices.Max(k.columns[i].Counts())) })
	for range k.columns {
		d.determines = append(d.determines, bitset.New(uint(len(k.columns))))
	}
	return d
}

// within reports whether some columns of c were found to determine the remaining one.
func (d *dependencies) within(c combination) bool { return d.holders[c.key()] }

// findAmongPairs checks both ways of every pair, whatever its count, which
// leaves nothing to the sketches' error.
func (d *dependencies) findAmongPairs(pairs []combination) {
	candidates := make([]dependency, 0, 2*len(pairs))
	for _, pair := range pairs {
		candidates = append(candidates, dependency{from: pair[:1], to: pair[1]}, dependency{from: pair[1:], to: pair[0]})
	}
	d.check(candidates)
}

// findWithin checks the combinations whose count is close to a parent's.
func (d *dependencies) findWithin(batch []combination) {
	var candidates []dependency
	for _, c := range batch {
		for _, to := range c {
			candidates = d.propose(candidates, c.without(to), to, d.of(c))
		}
	}
	d.check(candidates)
}

// findComposites finds dependencies such as hour, minute → time, where the time
// also determines the hour. The walk never counts those columns together, but
// their count is that of the time with what it does not determine.
func (d *dependencies) findComposites(open []node) {
	determinedBy := make([][]int, len(d.columns))
	for _, f := range d.found {
		if len(f.from) == 1 && f.broken == 0 {
			determinedBy[f.to] = append(determinedBy[f.to], f.from[0])
		}
	}
	var candidates []dependency
	for _, c := range open {
		if d.stopped() {
			return
		}
		for _, column := range c.columns {
			for _, to := range determinedBy[column] {
				rest := slices.DeleteFunc(slices.Clone(c.columns), func(x int) bool { return d.determines[to].Test(uint(x)) })
				if together := d.of(rest.with(to)); together.distinct > 0 {
					candidates = d.propose(candidates, c.columns, to, together)
				}
			}
		}
	}
	d.check(candidates)
}

func isClose(larger, smaller count) bool {
	return float64(larger.distinct) <= closeCounts*float64(smaller.distinct)
}

// propose adds from → to if the count of both together points at it, and did
// not for a part of from.
func (d *dependencies) propose(candidates []dependency, from combination, to int, together count) []dependency {
	key := func(from combination) string { return from.key() + combination{to}.key() }
	if alone := d.of(from); float64(alone.distinct) > nearlyKey*float64(d.rows) || !isClose(together, alone) || d.checked[key(from)] {
		return candidates
	}
	d.checked[key(from)] = true
	if slices.ContainsFunc(from, func(column int) bool { return d.checked[key(from.without(column))] }) {
		return candidates
	}
	return append(candidates, dependency{from: from, to: to})
}

// check records the candidates that hold, exactly or nearly.
func (d *dependencies) check(candidates []dependency) {
	held := make([]bool, len(candidates))
	d.each(len(candidates), func(worker, i int) { held[i] = d.holds(&candidates[i], &d.cells[worker]) })
	for i, f := range candidates {
		if !held[i] {
			continue
		}
		d.found = append(d.found, f)
		d.known[f.from.key()] = count{d.rows - f.tested, true}
		if f.broken == 0 {
			both := f.from.with(f.to).key()
			d.known[both], d.holders[both] = d.of(f.from), true
			if len(f.from) == 1 {
				d.determines[f.from[0]].Set(uint(f.to))
			}
		} else if len(f.from) == 1 {
			d.nearly[[2]int{f.from[0], f.to}] = f.broken
		}
	}
}

// holds fills in a candidate's counts, and reports whether it is worth stating.
// That a key determines a column is not.
func (d *dependencies) holds(f *dependency, t *cells) bool {
	guess, to, oneIn := d.of(f.from).distinct, &d.columns[f.to], nearOneIn
	if guess == d.rows {
		return false
	}
	if len(f.from) > 1 {
		oneIn *= partFactor
	}
	// The limit is generous until the count of from is known exactly.
	limit := min(d.rows-guess*3/4, d.spread[f.to]) / oneIn
	broken, distinct := t.broken(d.vectors(f.from), to, guess, limit)
	f.broken, f.tested = broken, d.rows-distinct
	if broken > min(limit, f.tested/oneIn) || f.tested == 0 {
		return false
	}
	return len(f.from) == 1 || !slices.ContainsFunc(f.from, func(column int) bool {
		part := f.from.without(column)
		without, _ := t.broken(d.vectors(part), to, d.of(part).distinct, partFactor*broken)
		return without <= partFactor*broken
	})
}
