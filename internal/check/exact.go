package check

// A failed candidate leaves groups of rows that agree in it, and each pair in
// them gives a difference set that the candidate misses.
//
// Comparing all of those pairs closes the candidate. If a whole round closes
// every candidate that fails, the sets are complete without a further checked
// round: a pair that no set of the round covered agrees in a hitting set of
// them, so in a candidate, so it was compared. Closing is paid for out of the
// work that the round has done, which is what it would save.

import (
	"hitucc/internal/diffset"
	"hitucc/internal/groups"
)

// These are in the trail's steps. Tests lower them.
var (
	startingCredit int64 = 4096
	fewestSamples  int64 = 8
)

const mostSamples = 2048

// Exact checks candidates for uniqueness, for one goroutine.
type Exact struct {
	trail
	lessons
	comparer *groups.Comparer
	fresh    *diffset.List // from the candidate at hand
	rows     []uint32
	spent    int64 // steps' worth of comparing
	open     bool
}

// NewExact returns a checker. Begin must be called before each round.
func NewExact(t *Table) *Exact {
	return &Exact{trail: trail{Table: t}, comparer: groups.NewComparer(t.columns)}
}

// Begin starts a round whose candidates come from the known sets.
func (e *Exact) Begin(known *diffset.List) {
	e.begin(known)
	e.steps, e.spent, e.open = startingCredit, 0, false
}

// Check reports whether the columns are unique together.
func (e *Exact) Check(path []int) bool {
	if e.checks++; e.excess(path, 0) == 0 {
		return true
	}
	colliding := e.groupsOf(path)
	e.fresh = diffset.New(len(e.columns))
	stepsAPair := int64(len(e.columns))/2 + 8
	affordable := (e.steps - e.spent) / stepsAPair
	pairs := colliding.Pairs()
	if e.open || pairs > max(affordable, fewestSamples) {
		e.open = true
		pairs = min(max(affordable/4, fewestSamples), mostSamples)
		e.compareSome(colliding, int(pairs))
	} else {
		e.compareAll(colliding)
	}
	e.spent += pairs * stepsAPair
	for i, pair := range e.fresh.Pairs {
		e.learn(e.fresh.Set(i), pair)
	}
	return false
}

func (e *Exact) compareAll(colliding *groups.Groups) {
	for g := range colliding.Len() {
		group := colliding.Group(g)
		e.comparer.Load(group)
		for i := range group {
			for j := range i {
				e.fresh.Insert(e.comparer.Compare(j, i))
			}
		}
	}
}

// compareSome takes evenly spread pairs of neighbours in their group. Rows that
// are close in a file tend to be alike, and so to give small sets.
func (e *Exact) compareSome(colliding *groups.Groups, pairs int) {
	e.rows = e.rows[:0]
	group := 0
	for at := 0; at < len(colliding.Rows); at += max(2, len(colliding.Rows)/pairs) {
		for int(colliding.Ends[group]) <= at {
			group++
		}
		first := min(at, int(colliding.Ends[group])-2)
		e.rows = append(e.rows, colliding.Rows[first:first+2]...)
	}
	e.comparer.Load(e.rows)
	for i := 0; i < len(e.rows); i += 2 {
		e.fresh.Insert(e.comparer.Compare(i, i+1))
	}
}

// Enough reports that the round had better be cut short. A round that is no
// longer closed must be repeated anyway, so it takes less to end it.
func (e *Exact) Enough() bool {
	if e.open {
		return e.outgrown(openGrowth)
	}
	return e.outgrown(closedGrowth)
}

// Learnt returns this round's new sets, and whether it closed every failed candidate.
func (e *Exact) Learnt() (*diffset.List, bool) { return e.learnt, !e.open }
