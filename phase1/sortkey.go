package phase1

// Which columns to sort by. Sorting by a column gives most blocks values of
// their own in it, and in every column that determines it. The kernel leaves
// such columns out of a set, and skips a tile if nothing is left. So the key is
// built greedily, from the column that makes the small sets cheapest, until
// the blocks are told apart. A poor choice costs only time.

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"hitucc/internal/core/codes"
	"hitucc/internal/core/diffset"
	"hitucc/phase1/internal/kernel"
)

// keyModel forecasts what the known sets cost the kernel under a sort key.
type keyModel struct {
	sets      [][]int   // the columns of the smallest sets
	agreement []float64 // by column, the chance that two rows agree
	finer     [][]int   // by column, the columns that determine it, itself too
	coarser   [][]int   // by column, the columns that it determines
	shared    []float64 // by column, the chance that two blocks share a value
}

// sortKey returns all columns, in the order in which to sort rows that will fill so many blocks.
// After a stop the order is of no use.
func sortKey(columns []codes.Vector, known *diffset.List, blocks float64, stop func() bool) (key []*codes.Vector) {
	const mostChosen = 12 // the others follow, those with few values first
	rest := make([]int, len(columns))
	for c := range rest {
		rest[c] = c
	}
	slices.SortStableFunc(rest, func(a, b int) int { return cmp.Compare(columns[a].Distinct, columns[b].Distinct) })
	if blocks > 2 {
		m := newKeyModel(columns, known, stop)
		for blocks > 2 && len(key) < mostChosen && !stop() {
			i := m.best(rest, blocks)
			if i < 0 {
				break
			}
			m.shared = m.sharedAfter(rest[i], blocks)
			blocks *= m.agreement[rest[i]]
			key = append(key, &columns[rest[i]])
			rest = slices.Delete(rest, i, i+1)
		}
	}
	for _, c := range rest {
		key = append(key, &columns[c])
	}
	return key
}

// newKeyModel needs known in order of size. A stop leaves the model unfinished.
func newKeyModel(columns []codes.Vector, known *diffset.List, stop func() bool) *keyModel {
	const setsWeighed, columnsWeighed, rowsDrawn = 256, 8192, 512
	m := &keyModel{finer: make([][]int, len(columns)), coarser: make([][]int, len(columns))}
	for i, weighed := 0, 0; i < min(known.Len(), setsWeighed) && weighed < columnsWeighed; i++ {
		m.sets = append(m.sets, diffset.AppendColumns(nil, known.Set(i)))
		weighed += len(m.sets[i])
	}
	random := rand.New(rand.NewPCG(3, 3))
	drawn := make([]uint32, rowsDrawn)
	for i := range drawn {
		drawn[i] = random.Uint32N(uint32(columns[0].Len()))
	}
	values := make([]uint32, rowsDrawn)
	for d := 0; d < len(columns) && !stop(); d++ {
		columns[d].Gather(values, drawn)
		slices.Sort(values)
		agreeing, run := 1, 0
		for i := 1; i < len(values); i++ {
			if run++; values[i] != values[i-1] {
				run = 0
			}
			agreeing += run
		}
		m.agreement = append(m.agreement, min(1, float64(agreeing)/(rowsDrawn*(rowsDrawn-1)/2)))
		m.shared = append(m.shared, float64(min(1, max(0, columns[d].Len()-columns[d].Distinct))))

		pairs := agreeingPairs(&columns[d], random)
		for c := range columns {
			if c == d || len(pairs) > 0 && allAgree(&columns[c], pairs) {
				m.finer[c], m.coarser[d] = append(m.finer[c], d), append(m.coarser[d], c)
			}
		}
	}
	return m
}

func allAgree(column *codes.Vector, pairs []uint32) bool {
	for i := 0; i < len(pairs); i += 2 {
		if column.At(int(pairs[i])) != column.At(int(pairs[i+1])) {
			return false
		}
	}
	return true
}

// sharedAfter returns shared once runs of so many blocks are sorted by a column.
func (m *keyModel) sharedAfter(column int, blocks float64) []float64 {
	shared := slices.Clone(m.shared)
	for _, d := range m.finer[column] {
		mistaken := 1 / (m.agreement[d] * blocks * kernel.SignatureBits) // a block has too many values to tell
		shared[d] = min(shared[d], m.agreement[column]+1.5/blocks+mistaken)
	}
	valuesInBlock := 1 / (m.agreement[column] * blocks)
	for _, d := range m.coarser[column] {
		shared[d] = min(shared[d], m.agreement[d]*(1+valuesInBlock)*(1+valuesInBlock/kernel.BlockTiles))
	}
	return shared
}

// best returns the candidate that is the best next column of the key, or -1 if none helps.
func (m *keyModel) best(candidates []int, blocks float64) int {
	best, bestMerit := -1, m.merit(m.shared)
	for i, c := range candidates {
		if merit := m.merit(m.sharedAfter(c, blocks)); merit > bestMerit {
			best, bestMerit = i, merit
		}
	}
	return best
}

// merit is high if some sets are cheap: they have few columns that blocks
// share, and few pairs agree in those.
func (m *keyModel) merit(shared []float64) (merit float64) {
	for _, set := range m.sets {
		cost := 0.5
		for _, c := range set {
			cost += shared[c] * (1 + 10*m.agreement[c])
		}
		cube := cost * cost * cost
		merit += 1 / (cube * cube) // so steep that the cheapest few decide
	}
	return merit
}
