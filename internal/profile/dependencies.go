package profile

// X → b holds exactly when X and X with b have the same distinct count, so
// counts that are close point at dependencies. Each is then checked on the
// groups of rows that agree in X. The rows that break it are those outside
// their group's commonest b: the error g3 of Kivinen and Mannila. Grouping costs
// a pass for each column of X; a check that fails stops after a few percent of one.

import (
	"cmp"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"hitucc/internal/codes"
	"hitucc/internal/groups"
	"hitucc/internal/parallel"
)

const (
	// A dependency is near if it is broken by at most one in nearOneIn of the rows that could break it.
	nearOneIn = 50
	// Several columns must leave fewer broken rows than any part of them, by this factor.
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
	// holders has the keys of from with to, for each exact dependency.
	holders map[string]bool
	checked map[string]bool
}

func newDependencies(k *counts) *dependencies {
	d := &dependencies{counts: k, spread: make([]int, len(k.columns)), holders: map[string]bool{}, checked: map[string]bool{}}
	parallel.For(k.threads, len(k.columns), func(_, i int) { d.spread[i] = k.rows - int(slices.Max(k.columns[i].Counts())) })
	for range k.columns {
		d.determines = append(d.determines, bitset.New(uint(len(k.columns))))
	}
	return d
}

// within reports whether some columns of c were found to determine the remaining one.
func (d *dependencies) within(c combination) bool { return d.holders[c.key()] }

// findAmongPairs checks both ways of every pair, whatever its count: grouping
// by one column is cheap enough to leave nothing to the sketches' error.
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
func (d *dependencies) findComposites(counted []node) {
	determinedBy := make([][]int, len(d.columns))
	for _, f := range d.found {
		if len(f.from) == 1 && f.broken == 0 {
			determinedBy[f.to] = append(determinedBy[f.to], f.from[0])
		}
	}
	var candidates []dependency
	for _, c := range counted {
		if d.within(c.columns) {
			continue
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

// propose adds from → to if the count of both together points at it.
func (d *dependencies) propose(candidates []dependency, from combination, to int, together count) []dependency {
	alone, key := float64(d.of(from).distinct), from.key()+combination{to}.key()
	if alone > nearlyKey*float64(d.rows) || float64(together.distinct) > closeCounts*alone || d.checked[key] {
		return candidates
	}
	d.checked[key] = true
	return append(candidates, dependency{from: from, to: to})
}

// check records the candidates that hold, exactly or nearly.
func (d *dependencies) check(candidates []dependency) {
	slices.SortFunc(candidates, func(a, b dependency) int {
		return cmp.Or(slices.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
	})
	var runs [][]dependency // each with one from
	for i := range candidates {
		if i == 0 || !slices.Equal(candidates[i].from, candidates[i-1].from) {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], candidates[i])
	}
	tallies := make([]tally, max(1, d.threads))
	parallel.For(d.threads, len(runs), func(worker, i int) { runs[i] = d.holding(runs[i], &tallies[worker]) })

	for _, f := range slices.Concat(runs...) {
		d.found = append(d.found, f)
		d.known[f.from.key()] = count{d.rows - f.tested, true}
		if f.broken == 0 {
			both := f.from.with(f.to).key()
			d.known[both], d.holders[both] = d.of(f.from), true
			if len(f.from) == 1 {
				d.determines[f.from[0]].Set(uint(f.to))
			}
		}
	}
}

// holding filters candidates that share their from. A key determines every
// column, which is not worth saying.
func (d *dependencies) holding(candidates []dependency, t *tally) []dependency {
	from := candidates[0].from
	agreeing := d.group(from)
	if agreeing.Len() == 0 {
		return nil
	}
	var held []dependency
	for _, f := range candidates {
		f.tested = agreeing.Excess()
		limit := min(f.tested, d.spread[f.to]) / nearOneIn
		if f.broken = t.broken(agreeing, &d.columns[f.to], limit); f.broken <= limit {
			held = append(held, f)
		}
	}
	for _, column := range from {
		if len(from) == 1 || len(held) == 0 {
			break
		}
		part := d.group(from.without(column))
		held = slices.DeleteFunc(held, func(f dependency) bool {
			return t.broken(part, &d.columns[f.to], partFactor*f.broken) <= partFactor*f.broken
		})
	}
	return held
}

// tally is one worker's scratch space.
type tally struct {
	codes []uint32
	rows  []uint32 // for each code; all zero between calls
}

// broken counts the rows outside their group's commonest code, and may stop once they pass limit.
func (t *tally) broken(g *groups.Groups, column *codes.Vector, limit int) int {
	if len(t.rows) < column.Distinct {
		t.rows = make([]uint32, column.Distinct)
	}
	const step = 4096 // so that a huge group, too, can end the count early
	broken := 0
	for i := 0; i < g.Len() && broken <= limit; i++ {
		group := g.Group(i)
		t.codes = slices.Grow(t.codes[:0], len(group))[:len(group)]
		seen, most := 0, 0
		for seen < len(group) && broken+seen-most <= limit {
			end := min(seen+step, len(group))
			column.Gather(t.codes[seen:end], group[seen:end])
			for _, code := range t.codes[seen:end] {
				t.rows[code]++
				most = max(most, int(t.rows[code]))
			}
			seen = end
		}
		for _, code := range t.codes[:seen] {
			t.rows[code] = 0
		}
		broken += seen - most
	}
	return broken
}
