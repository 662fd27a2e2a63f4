package keydiff

import (
	"slices"

	"hitucc/internal/core/diffset"
)

// index is a list of sets that can be looked up by column.
type index struct {
	*diffset.List
	span int      // words in a bitmap over the sets
	hits []uint64 // for each column, the bitmap of the sets that hold it
	all  []uint64 // the bitmap of all sets
}

func newIndex(sets *diffset.List) *index {
	x := &index{List: sets, span: diffset.WordsFor(sets.Len())}
	x.hits, x.all = make([]uint64, x.Columns*x.span), make([]uint64, x.span)
	var columns []int
	for i := range sets.Len() {
		columns = diffset.AppendColumns(columns[:0], sets.Set(i))
		for _, column := range columns {
			diffset.Add(x.hitBy(column), i)
		}
		diffset.Add(x.all, i)
	}
	return x
}

func (x *index) hitBy(column int) []uint64 { return x.hits[column*x.span:][:x.span] }

// shrinker is scratch space for one goroutine.
type shrinker struct {
	*index
	columns     []int
	below, kept []uint64
}

// shrink makes a minimal key of columns that hit every set, by dropping from
// the last to the first each column that the others can do without.
func (s *shrinker) shrink(key []uint64) {
	s.columns = diffset.AppendColumns(s.columns[:0], key)
	// Bitmap i of below holds the sets that the first i columns hit.
	s.below = slices.Grow(s.below[:0], (len(s.columns)+1)*s.span)[:(len(s.columns)+1)*s.span]
	clear(s.below[:s.span])
	for i, column := range s.columns {
		before, with := s.below[i*s.span:][:s.span], s.below[(i+1)*s.span:][:s.span]
		for w, hit := range s.hitBy(column) {
			with[w] = before[w] | hit
		}
	}
	s.kept = append(s.kept[:0], s.all...) // the sets that no column kept so far hits
	for i, column := range slices.Backward(s.columns) {
		if diffset.Subset(s.kept, s.below[i*s.span:][:s.span]) {
			diffset.Remove(key, column)
			continue
		}
		for w, hit := range s.hitBy(column) {
			s.kept[w] &^= hit
		}
	}
}

// Explainer says why columns are not a minimal key of a state. It is not safe for concurrent use.
type Explainer struct {
	shrinker
	key []uint64
}

// NewExplainer takes all minimal difference sets of the state.
func NewExplainer(sets *diffset.List) *Explainer {
	return &Explainer{shrinker{index: newIndex(sets)}, make([]uint64, sets.Words)}
}

// Explain returns two rows that agree in the columns, if there are any, and
// otherwise a minimal key among the columns.
func (e *Explainer) Explain(columns []int) (rows diffset.Pair, collide bool, smaller []int) {
	clear(e.key)
	e.kept = append(e.kept[:0], e.all...)
	for _, column := range columns {
		diffset.Add(e.key, column)
		for w, hit := range e.hitBy(column) {
			e.kept[w] &^= hit
		}
	}
	if e.columns = diffset.AppendColumns(e.columns[:0], e.kept); len(e.columns) > 0 {
		return e.Pairs[e.columns[0]], true, nil
	}
	e.shrink(e.key)
	return diffset.Pair{}, false, diffset.AppendColumns([]int{}, e.key)
}
