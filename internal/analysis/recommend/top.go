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
// one pass over its codes; after that a folded key costs a few additions a column,
// however many keys its twins make of it (see twins.go), and most cost less (see sieve.go).
package recommend

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"hitucc/internal/analysis/keys"
	"hitucc/internal/core/diffset"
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
	// Nulls counts those in each column of Key.
	Nulls []int
}

// Top returns the best n of the outcome's keys, the best first. If the outcome's
// Stop ends it, they are the best of some of the smallest keys, and the outcome is incomplete.
func Top(o *keys.Outcome, n int) ([]Candidate, error) {
	if o.Keys == nil || n <= 0 {
		return nil, nil
	}
	return (&ranking{traits: newTraits(o), n: n}).candidates()
}

func (r *ranking) candidates() (_ []Candidate, err error) {
	o := r.outcome
	if o.Limited() {
		err = r.addListed()
	} else {
		err = r.addFolded()
	}
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	r.cut()
	candidates := make([]Candidate, len(r.best))
	for i, b := range r.best {
		candidates[i] = Candidate{Key: b.key, Reasons: r.reasons(b, o.Excess != nil),
			ExpectedCollisions: b.expected, ByChance: b.byChance(), Excess: b.excess}
		for _, position := range b.key {
			candidates[i].Nulls = append(candidates[i].Nulls, r.of(position).nulls)
		}
	}
	return candidates, nil
}

var errEnough = errors.New("no further key is needed")

// ranking keeps the best of the keys that it is given, smallest first.
type ranking struct {
	*traits
	n    int
	best []scored
	bar  *scored // what a key must beat, once n are known
	size int     // of the last key

	// These are of the folded key at hand.
	families []*family
	key      []int
	excess   int // uncounted until a key may need it
}

const uncounted = -1

func (r *ranking) cut() {
	slices.SortFunc(r.best, scored.order)
	if len(r.best) >= r.n {
		r.best, r.bar = r.best[:r.n], new(r.best[r.n-1])
	}
}

// stopped marks the outcome if it is true. A stop waits for one key, so that there is one to show.
func (r *ranking) stopped() bool { return len(r.best) > 0 && r.outcome.GiveUp() }

// addListed takes the keys one by one, as a limit may let in only some of those that a folded key stands for.
func (r *ranking) addListed() error {
	return r.outcome.Keys.Each(func(key []int) bool {
		r.steps++
		r.families = r.families[:0]
		for _, position := range key {
			c := r.of(position)
			if c == nil {
				return false
			}
			r.families = append(r.families, &c.alone)
		}
		return r.add()
	})
}

func (r *ranking) addFolded() error {
	sieve, words := &sieve{traits: r.traits, n: r.n}, len(r.withNulls)
	return r.outcome.Keys.Folded(func(chunk []uint64) error {
		if !r.goesOnTo(len(r.outcome.Shape.Required) + diffset.Size(chunk[:words])) {
			return errEnough
		}
		r.steps += len(chunk) / max(words, 1)
		for key := range slices.Chunk(sieve.sift(chunk), words) {
			if r.families = r.familiesOf(r.families[:0], key); !r.add() {
				return errEnough
			}
		}
		return nil
	})
}

// goesOnTo reports whether keys of a size, which is no less than the last, are still wanted.
func (r *ranking) goesOnTo(size int) bool {
	if size > r.size {
		r.size = size
		// Keys only grow from here on, so a flawless bar is out of their reach.
		if r.cut(); r.bar != nil && r.bar.compare(score{columns: size}) < 0 {
			return false
		}
	}
	return !r.stopped()
}

// add weighs the keys that have one column of each of r.families, and reports whether to go on.
func (r *ranking) add() bool {
	if !r.goesOnTo(len(r.families)) || !described(r.families) {
		return false
	}
	r.excess = uncounted
	r.branch(0)
	return true
}

// keep takes a key that beats the bar.
func (r *ranking) keep(s scored) {
	if r.best = append(r.best, scored{s.score, slices.Clone(s.key)}); len(r.best)/2 >= r.n {
		r.cut()
	}
}

type scored struct {
	score
	key []int
}

func (a scored) order(b scored) int { return cmp.Or(a.compare(b.score), keyset.Compare(a.key, b.key)) }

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

// convincing is the expected number of collisions from which their absence is
// taken as design: a Poisson count of that mean is 0 less than once in 100 times.
const convincing = 5

func (s score) byChance() bool { return s.weighed && isWithinChance(s.excess, s.expected) }

// isWithinChance allows a near-key the collisions that it has, and their spread.
func isWithinChance(seen int, expected float64) bool {
	return expected < float64(seen)+convincing*math.Sqrt(float64(seen+1))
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
