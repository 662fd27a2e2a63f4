package phase2

// The thesis's search (algorithms 6.1 and 6.3, after Bläsius et al.) decides for
// one column after the other whether to include or exclude it, and asks an oracle
// whether the included columns X still extend to a minimal hitting set.
//
// They do if each column of X can be given a critical set such that no unhit set
// lies within the union of those: the columns outside the union then hit all
// unhit sets and leave each chosen set critical. That takes trying each choice of
// one set for each column. Line 16 of algorithm 6.3 takes one union of all
// critical sets instead, and so finds none of the three keys of {AB, AC, BC}.
//
// One answer can take exponential time. But the oracle only prunes, and a wrong yes
// costs only further nodes, so it says yes when the round is ending.

import (
	"cmp"
	"math/bits"
	"slices"

	"hitucc/internal/core/diffset"
)

// askEvery is how many sets or choices the oracle tries between two calls of ending.
const askEvery = 1024

type oracle struct {
	sets    *diffset.List
	order   []int // the columns in most sets first, so that sets are soon hit
	maxSize int
	out     *keyBuffer
	tasks   []Task

	ending  func() bool
	tries   int  // in the answer at hand
	hurried bool // ending was true during it

	path     []int
	unhit    *diffset.List   // cut down to the allowed columns
	critical []*diffset.List // likewise, by column
	choices  []*diffset.List
	unions   []uint64
}

func newOracle(r *Round, out *keyBuffer, ending func() bool) deque {
	o := &oracle{ending: ending, sets: r.Sets, maxSize: r.MaxSize, out: out, unhit: diffset.New(r.Sets.Columns)}
	frequency := make([]int, r.Sets.Columns)
	for i := range r.Sets.Len() {
		for _, column := range diffset.AppendColumns(o.path, r.Sets.Set(i)) {
			frequency[column]++
		}
	}
	for column := range frequency {
		o.order = append(o.order, column)
		o.critical = append(o.critical, diffset.New(r.Sets.Columns))
	}
	slices.SortStableFunc(o.order, func(a, b int) int { return cmp.Compare(frequency[b], frequency[a]) })
	return o
}

func (o *oracle) start(task Task) { o.tasks = append(o.tasks, task) }

func (o *oracle) give() Task {
	if len(o.tasks) == 0 {
		return nil
	}
	task := o.tasks[0]
	o.tasks = o.tasks[1:]
	return task
}

func (o *oracle) work(nodes int) int {
	visited := 0
	for ; visited < nodes && len(o.tasks) > 0; visited++ {
		task := o.tasks[len(o.tasks)-1]
		o.tasks = o.tasks[:len(o.tasks)-1]
		o.visit(task)
	}
	return visited
}

func (o *oracle) visit(task Task) {
	o.path = o.path[:0]
	for _, column := range o.order {
		if diffset.Has(task.taken(), column) {
			o.path = append(o.path, column)
		}
	}
	if !o.extendable(task) {
		return
	}
	if smallest := len(o.path) + min(1, o.unhit.Len()); o.maxSize > 0 && smallest > o.maxSize {
		o.out.bounded = true
		return
	}
	if o.unhit.Len() == 0 {
		o.out.add(task.taken(), o.path)
		return
	}
	// Every unhit set has an allowed column.
	column := o.order[slices.IndexFunc(o.order, func(c int) bool { return diffset.Has(task.allowed(), c) })]
	exclude := slices.Clone(task)
	diffset.Remove(exclude.allowed(), column)
	include := slices.Clone(exclude)
	diffset.Add(include.taken(), column)
	o.tasks = append(o.tasks, exclude, include)
}

// extendable is the oracle. It leaves the task's unhit sets in o.unhit.
func (o *oracle) extendable(task Task) bool {
	words := o.sets.Words
	o.choices, o.tries, o.hurried = o.choices[:0], 0, false
	for _, column := range o.path {
		o.choices = append(o.choices, emptied(o.critical[column]))
	}
	emptied(o.unhit)
	o.unions = room(o.unions, (len(o.path)+1)*words)
	rest := o.unions[:words]
	for i := range o.sets.Len() {
		hits, by := 0, 0
		for w, word := range o.sets.Set(i) {
			if hit := word & task.taken()[w]; hit != 0 {
				hits, by = hits+bits.OnesCount64(hit), w<<6+bits.TrailingZeros64(hit)
			}
			rest[w] = word & task.allowed()[w]
		}
		switch hits {
		case 0:
			o.unhit.Append(rest, diffset.Pair{})
		case 1:
			if o.mustHurry() {
				o.critical[by].Append(rest, diffset.Pair{})
			} else {
				o.critical[by].Insert(rest, diffset.Pair{}) // a smaller set is always the better choice
			}
		}
	}
	slices.SortFunc(o.choices, func(a, b *diffset.List) int { return cmp.Compare(a.Len(), b.Len()) })
	clear(rest)
	return o.choose(0)
}

func (o *oracle) mustHurry() bool {
	o.tries++
	o.hurried = o.hurried || o.tries%askEvery == 0 && o.ending()
	return o.hurried
}

func emptied(l *diffset.List) *diffset.List {
	l.Bits, l.Pairs = l.Bits[:0], l.Pairs[:0]
	return l
}

// choose tries each set of one column, given the union of those chosen before.
func (o *oracle) choose(depth int) bool {
	words := o.sets.Words
	union := o.unions[depth*words:][:words]
	if o.unhit.Covers(union) {
		return false
	}
	// The choices with the fewest sets come first, so from depth 1 on every column has a critical set.
	if depth == len(o.choices) || depth > 0 && o.mustHurry() {
		return true
	}
	sets, next := o.choices[depth], o.unions[(depth+1)*words:][:words]
	if sets.Covers(union) { // a choice that costs nothing beats all others
		copy(next, union)
		return o.choose(depth + 1)
	}
	for i := range sets.Len() {
		for w, word := range sets.Set(i) {
			next[w] = union[w] | word
		}
		if o.choose(depth + 1) {
			return true
		}
	}
	return false
}
