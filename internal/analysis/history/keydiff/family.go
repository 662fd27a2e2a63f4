package keydiff

import (
	"slices"

	"hitucc/internal/core/diffset"
	"hitucc/internal/core/keyset"
)

// family is a list of sets over folded columns, with an index by column.
type family struct {
	*diffset.List
	span int      // words in a bitmap over the sets
	hits []uint64 // for each column, the bitmap of the sets that hold it
	all  []uint64 // the bitmap of all sets
}

func newFamily(shape *keyset.Shape, sets *diffset.List) *family {
	f := &family{List: diffset.New(len(shape.Twins)), span: diffset.WordsFor(sets.Len())}
	f.hits, f.all = make([]uint64, f.Columns*f.span), make([]uint64, f.span)
	folded := make([]uint64, f.Words)
	for i := range sets.Len() {
		clear(folded)
		for column, twins := range shape.Twins {
			if diffset.Has(sets.Set(i), twins[0]) {
				diffset.Add(folded, column)
				diffset.Add(f.hitBy(column), i)
			}
		}
		f.Append(folded, sets.Pairs[i])
		diffset.Add(f.all, i)
	}
	return f
}

func (f *family) hitBy(column int) []uint64 { return f.hits[column*f.span:][:f.span] }

func (f *family) allColumns() []uint64 {
	all := make([]uint64, f.Words)
	for column := range f.Columns {
		diffset.Add(all, column)
	}
	return all
}

// shrinker is scratch space for one goroutine.
type shrinker struct {
	*family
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
	shape := &keyset.Shape{Columns: sets.Columns}
	for column := range sets.Columns {
		shape.Twins = append(shape.Twins, []int{column})
	}
	return &Explainer{shrinker{family: newFamily(shape, sets)}, make([]uint64, sets.Words)}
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
