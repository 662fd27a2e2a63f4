// Package recommend ranks keys as candidates for a primary key.
//
// Of two keys, the better is decided by the first of these in which they differ:
//
//  1. fewer columns that hold a null
//  2. not likely to be unique by chance
//  3. fewer columns of measurements or free text
//  4. fewer columns
//  5. fewer rows to remove, for near-keys
//  6. shorter values
//  7. the usual order of keys
//
// Only values are looked at, never names. Each column is described once, in
// one pass over its codes; after that a key costs a few additions a column.
package recommend

import (
	"cmp"
	"math"
	"slices"

	"hitucc/internal/analysis/keys"
	"hitucc/internal/core/keyset"
)

// Candidate is a key, with what speaks for and against it.
type Candidate struct {
	Key []int // ascending positions
	// Reasons are short phrases, which hold column names as they are.
	Reasons []string
	// ExpectedCollisions is how many pairs of rows would agree in the key if
	// its columns were independent.
	ExpectedCollisions float64
	// ByChance says that so few are expected that finding none proves little.
	ByChance bool
	// Excess is the rows to remove from a near-key.
	Excess int
}

// Top returns the best n of the outcome's keys, the best first.
func Top(o *keys.Outcome, n int) ([]Candidate, error) {
	if o.Keys == nil || n <= 0 {
		return nil, nil
	}
	table := newTraits(o)
	var best []scored
	var bar *score // what a key must beat, once n are known
	cut := func() {
		slices.SortFunc(best, func(a, b scored) int { return cmp.Or(a.compare(b.score), keyset.Compare(a.key, b.key)) })
		if len(best) >= n {
			best, bar = best[:n], new(best[n-1].score)
		}
	}
	size := 0
	err := o.Keys.Each(func(key []int) bool {
		if len(key) > size {
			size = len(key)
			// Keys only grow from here on, so a flawless bar is out of their reach.
			if cut(); bar != nil && bar.compare(score{columns: size}) < 0 {
				return false
			}
		}
		s := table.score(key)
		// Counting a near-key's excess is costly, and can only worsen its score.
		if bar != nil && s.compare(*bar) >= 0 {
			return true
		}
		if o.Excess != nil {
			s.excess = o.Excess(key)
		}
		if best = append(best, scored{s, slices.Clone(key)}); len(best)/2 >= n {
			cut()
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	cut()
	candidates := make([]Candidate, len(best))
	for i, b := range best {
		candidates[i] = Candidate{Key: b.key, Reasons: table.reasons(b, o.Excess != nil),
			ExpectedCollisions: b.expected, ByChance: b.byChance(), Excess: b.excess}
	}
	return candidates, nil
}

type scored struct {
	score
	key []int
}

// score is what the rule knows of a key. The zero value is the best.
type score struct {
	withNulls int // columns
	unfit     int // columns of measurements or free text
	columns   int
	excess    int
	bytes     int64 // of the values in all rows
	expected  float64
	weighed   bool // expected was worked out; the empty key has no such figure
}

func (t *traits) score(key []int) score {
	s := score{columns: len(key), expected: t.pairs, weighed: len(key) > 0}
	for _, position := range key {
		c := t.of(position)
		if c.nulls > 0 {
			s.withNulls++
		}
		if c.kind != identifier {
			s.unfit++
		}
		s.bytes += c.bytes
		s.expected *= c.agreement
	}
	return s
}

// convincing is the expected number of collisions from which their absence is
// taken as design: a Poisson count of that mean is 0 less than once in 100 times.
const convincing = 5

// byChance allows a near-key the collisions that it has, and their spread.
func (s score) byChance() bool {
	seen := float64(s.excess)
	return s.weighed && s.expected < seen+convincing*math.Sqrt(seen+1)
}

func (s score) compare(other score) int {
	if s.withNulls != other.withNulls {
		return s.withNulls - other.withNulls
	}
	if chance := s.byChance(); chance != other.byChance() {
		if chance {
			return 1
		}
		return -1
	}
	return cmp.Or(s.unfit-other.unfit, s.columns-other.columns, s.excess-other.excess, cmp.Compare(s.bytes, other.bytes))
}
