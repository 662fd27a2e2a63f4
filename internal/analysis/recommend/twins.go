package recommend

// A folded key stands for one key for each choice among its twins, which may be more
// than can ever be listed. Twins group the rows alike, but differ in nulls, kind and
// length. The best choices are found by branch and bound.
//
// Chance aside, the rule compares sums over the columns and then their positions, so
// no key beats the one with the best twin of each family. Chance is a product, and is
// bounded by the twins that agree most often. Unless those differ from the best ones,
// the bound is itself a key, and no branch is followed in vain.

import (
	"cmp"
	"slices"

	"hitucc/internal/core/diffset"
)

// family is the columns of which a key takes one.
type family struct {
	twins []*column // the best first
	// agreement is the highest among those that are as free of nulls as the best.
	agreement float64
	// regret is what it costs to take the second best.
	regret score
}

// familyOf leaves out the columns that have no description.
func (t *traits) familyOf(positions []int) *family {
	f := new(family)
	for _, position := range positions {
		if len(f.twins) > 0 && t.outcome.GiveUp() {
			break
		}
		if c := t.of(position); c != nil {
			f.twins = append(f.twins, c)
		}
	}
	slices.SortFunc(f.twins, func(a, b *column) int { return cmp.Or(a.cost.compare(b.cost), a.position-b.position) })
	for i, c := range f.twins {
		best := f.twins[0].cost
		if c.cost.withNulls == best.withNulls {
			f.agreement = max(f.agreement, c.agreement)
		}
		if i == 1 {
			f.regret = score{withNulls: c.cost.withNulls - best.withNulls, unfit: c.cost.unfit - best.unfit, bytes: c.cost.bytes - best.bytes}
		}
	}
	return f
}

// familiesOf appends the families of a folded key, and of the required columns.
func (t *traits) familiesOf(dst []*family, key []uint64) []*family {
	shape := t.outcome.Shape
	for _, position := range shape.Required[len(t.required):] {
		t.required = append(t.required, t.familyOf([]int{position}))
	}
	dst = append(dst, t.required...)
	var columns [32]int
	for _, column := range diffset.AppendColumns(columns[:0], key) {
		if t.folded[column] == nil {
			t.describeFolded(column)
		}
		dst = append(dst, t.folded[column])
	}
	return dst
}

func (t *traits) describeFolded(column int) {
	f := t.familyOf(t.outcome.Shape.Twins[column])
	if t.folded[column] = f; len(f.twins) == 0 {
		return
	}
	if f.twins[0].cost.withNulls > 0 {
		diffset.Add(t.withNulls, column)
	}
	if f.twins[0].cost.unfit > 0 {
		diffset.Add(t.unfit, column)
	}
}

// described is false if a stop has left one of the families without a column.
func described(families []*family) bool {
	return !slices.ContainsFunc(families, func(f *family) bool { return len(f.twins) == 0 })
}

// byRegret puts first the families without a choice, and last those whose second best
// costs least. A search that varies the last first then meets good keys early.
func byRegret(a, b *family) int {
	return cmp.Or(min(len(a.twins), 2)-min(len(b.twins), 2), b.regret.compare(a.regret), a.twins[0].position-b.twins[0].position)
}

// branch keeps the keys that beat the bar, given that the first so many families have one twin each.
func (r *ranking) branch(fixed int) {
	bound, ok := r.bound()
	if !ok {
		return
	}
	if fixed == 0 {
		slices.SortFunc(r.families, byRegret)
	}
	for fixed < len(r.families) && len(r.families[fixed].twins) == 1 {
		fixed++
	}
	if fixed == len(r.families) {
		// The product is rounded as the key's positions order it.
		bound.expected = r.pairs
		for _, position := range bound.key {
			bound.expected *= r.columns[position].agreement
		}
		if r.bar == nil || bound.order(*r.bar) < 0 {
			r.keep(bound)
		}
		return
	}
	whole := r.families[fixed]
	for i := 0; i < len(whole.twins) && !r.stopped(); i++ {
		r.steps++
		r.families[fixed] = &whole.twins[i].alone
		r.branch(fixed + 1)
	}
	r.families[fixed] = whole
}

// roundingRoom covers what a product can gain from another order of its factors.
const roundingRoom = 1 + 1e-9

// boundOf returns a score that no key of the families beats.
func (t *traits) boundOf(families []*family) score {
	s := score{columns: len(families), expected: t.pairs * roundingRoom, weighed: len(families) > 0}
	for _, f := range families {
		cost := &f.twins[0].cost
		s.withNulls, s.unfit, s.bytes, s.expected = s.withNulls+cost.withNulls, s.unfit+cost.unfit, s.bytes+cost.bytes, s.expected*f.agreement
	}
	return s
}

// bound returns what no key of r.families beats, if that beats the bar. Its key is valid until the next call.
func (r *ranking) bound() (_ scored, ok bool) {
	s := r.boundOf(r.families)
	if s.excess = max(r.excess, 0); r.bar != nil && s.compare(r.bar.score) > 0 {
		return scored{}, false
	}
	r.key = r.key[:0]
	for _, f := range r.families {
		r.key = append(r.key, f.twins[0].position)
	}
	slices.Sort(r.key)
	beats := func() bool { return r.bar == nil || (scored{s, r.key}).order(*r.bar) < 0 }
	// Counting a near-key's excess is costly, and can only worsen its score. Twins do not change it.
	if r.excess == uncounted && r.outcome.Excess != nil && beats() {
		r.excess = r.outcome.Excess(r.key)
		s.excess = r.excess
	}
	return scored{s, r.key}, beats()
}
