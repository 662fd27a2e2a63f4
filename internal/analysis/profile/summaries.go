package profile

// Summary tables are picked by the greedy algorithm of Harinarayan, Rajaraman
// and Ullman, "Implementing Data Cubes Efficiently" (SIGMOD 1996). A query costs
// the rows of the smallest table that has its columns. Each round picks the
// table that lowers the cost of the load most.
//
// Only unions of queries are worth picking, and they are too many to count on a
// wide table. So each round first grows the most useful candidates known, by one
// query at a time, for at most candidatesPerRound sketches. It then counts
// exactly every candidate that could be the best within the sketches' error.

import (
	"cmp"
	"slices"

	"github.com/bits-and-blooms/bitset"
)

const (
	// candidatesPerRound covers the whole lattice of 11 columns.
	candidatesPerRound = 2048
	growthBatch        = 64
	// settleBatch is fixed, as later rounds see which counts were made exact.
	settleBatch = 4
)

// A query is a GROUP BY of the load.
type query struct {
	positions []int
	folded    *bitset.BitSet
	cost      int
}

// A candidate is a summary table. It holds all columns that its basis
// determines, as those add no rows.
type candidate struct {
	basis   combination
	columns *bitset.BitSet
	answers []int32 // indexes of queries
	benefit int
	grown   bool
}

type planner struct {
	*dependencies
	maxRows    int
	queries    []query
	steps      []*bitset.BitSet // what a candidate may grow by
	candidates []*candidate
	seen       map[string]bool
}

// planSummaries picks at most n tables. foldedOf maps a position of the input to
// its folded column, and lacks the constants.
func planSummaries(d *dependencies, foldedOf map[int]int, l load, n, maxRows int) (picked []plannedTable, exhaustive bool) {
	p := &planner{dependencies: d, maxRows: maxRows, seen: map[string]bool{}}
	for _, positions := range l.queries {
		q := query{positions: positions, folded: bitset.New(uint(len(d.columns))), cost: d.rows}
		for _, position := range positions {
			if column, ok := foldedOf[position]; ok {
				q.folded.Set(uint(column))
			}
		}
		p.queries = append(p.queries, q)
		if l.evenUpTo == 0 || len(positions) == 1 {
			p.steps = append(p.steps, q.folded)
		}
	}
	p.weigh(p.add(nil, bitset.New(uint(len(d.columns)))))

	exhaustive = true
	for len(picked) < n {
		exhaustive = p.grow() && exhaustive
		best := p.best()
		if p.stopped() { // so its count may be an estimate
			return picked, false
		}
		if best == nil {
			break
		}
		picked = append(picked, p.take(best))
	}
	return picked, exhaustive
}

// plannedTable is a picked candidate.
type plannedTable struct {
	positions              []int
	rows, benefit, queries int
}

// add appends the candidate that holds the columns to batch, unless it is known.
func (p *planner) add(batch []*candidate, columns *bitset.BitSet) []*candidate {
	for before := ^uint(0); before != columns.Count(); {
		before = columns.Count()
		for _, f := range p.found {
			if f.broken == 0 && !slices.ContainsFunc(f.from, func(x int) bool { return !columns.Test(uint(x)) }) {
				columns.Set(uint(f.to))
			}
		}
	}
	var all combination
	determined := bitset.New(columns.Len())
	for column := range columns.EachSet() {
		all = append(all, int(column))
		determined.InPlaceUnion(p.determines[column])
	}
	if p.seen[all.key()] {
		return batch
	}
	p.seen[all.key()] = true
	basis := slices.DeleteFunc(all, func(x int) bool { return determined.Test(uint(x)) })
	return append(batch, &candidate{basis: basis, columns: columns})
}

// weigh counts new candidates, and keeps those that may be small enough.
func (p *planner) weigh(batch []*candidate) {
	if p.stopped() || !p.estimate(bases(batch)) {
		return
	}
	for _, c := range batch {
		if p.stopped() {
			return
		}
		if p.fewestRows(c) > min(p.maxRows, p.rows-1) {
			continue
		}
		for i, q := range p.queries {
			if c.columns.IsSuperSet(q.folded) {
				c.answers = append(c.answers, int32(i))
			}
		}
		c.benefit = p.benefit(c, p.of(c.basis).distinct)
		p.candidates = append(p.candidates, c)
	}
}

func bases(batch []*candidate) []combination {
	list := make([]combination, len(batch))
	for i, c := range batch {
		list[i] = c.basis
	}
	return list
}

// fewestRows is a lower bound on a candidate's size.
func (p *planner) fewestRows(c *candidate) int {
	size := p.of(c.basis)
	if size.exact {
		return size.distinct
	}
	// Among a few values, one collision of registers is more than the margin.
	return int(float64(size.distinct)/(1+sketchMargin)) - 1
}

func (p *planner) benefit(c *candidate, rows int) int {
	saved := 0
	for _, i := range c.answers {
		saved += max(0, p.queries[i].cost-rows)
	}
	return saved
}

// grow extends the candidates of most benefit, and reports whether none is left to extend.
func (p *planner) grow() bool {
	for weighed := 0; ; {
		open := slices.DeleteFunc(slices.Clone(p.candidates), func(c *candidate) bool { return c.grown })
		if len(open) == 0 || weighed >= candidatesPerRound || p.stopped() {
			return len(open) == 0
		}
		slices.SortStableFunc(open, func(a, b *candidate) int { return cmp.Compare(b.benefit, a.benefit) })
		var batch []*candidate
		for ; len(open) > 0 && len(batch) < growthBatch; open = open[1:] {
			open[0].grown = true
			for _, step := range p.steps {
				if !open[0].columns.IsSuperSet(step) && !p.stopped() {
					batch = p.add(batch, open[0].columns.Union(step))
				}
			}
		}
		p.weigh(batch)
		weighed += len(batch)
	}
}

// best returns the candidate of most benefit by exact counts, the smallest of
// equals, or nil if none has any.
func (p *planner) best() *candidate {
	bound := map[*candidate]int{}
	for _, c := range p.candidates {
		bound[c] = p.benefit(c, p.fewestRows(c))
	}
	order := slices.Clone(p.candidates)
	slices.SortStableFunc(order, func(a, b *candidate) int { return cmp.Compare(bound[b], bound[a]) })

	var best *candidate
	most, fewest := 0, 0
	for batch := range slices.Chunk(order, settleBatch) {
		if bound[batch[0]] < max(1, most) || p.stopped() {
			break
		}
		p.settle(bases(batch))
		for _, c := range batch {
			rows := p.of(c.basis).distinct
			if saved := p.benefit(c, rows); rows <= p.maxRows && (saved > most || saved == most && rows < fewest) {
				best, most, fewest = c, saved, rows
			}
		}
	}
	return best
}

// take lowers the cost of the queries that a candidate answers. The table keeps
// only the columns that they ask for.
func (p *planner) take(c *candidate) plannedTable {
	rows := p.of(c.basis).distinct
	table := plannedTable{rows: rows, benefit: p.benefit(c, rows), queries: len(c.answers)}
	for _, i := range c.answers {
		p.queries[i].cost = min(p.queries[i].cost, rows)
		table.positions = append(table.positions, p.queries[i].positions...)
	}
	slices.Sort(table.positions)
	table.positions = slices.Compact(table.positions)
	for _, other := range p.candidates {
		other.benefit = p.benefit(other, p.of(other.basis).distinct)
	}
	return table
}
