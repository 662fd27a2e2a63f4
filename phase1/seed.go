package phase1

// The kernel is several times quicker once it knows a table's smallest sets,
// but those come from rare pairs, which a sample misses. A pair that agrees in
// some column of every known set is sure to give a new one. So each pass of
// seeding picks such columns, and hashes all rows by them to find such pairs.
// A pass costs a few steps a row.

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"hitucc/internal/base/parallel"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/diffset"
	"hitucc/internal/core/groups"
)

const (
	pairsEachPass = 256
	setsToHit     = 2048 // the smallest
)

// seedPasses grows more slowly than the rows, so seeding is an ever smaller share of all the work.
func seedPasses(rows int) int { return min(int(math.Sqrt(float64(rows)/2048)), 16) }

// seed returns minimal sets for the kernel to start from: known, or else a
// sample, improved by so many passes. After a stop they are only true.
func seed(columns []codes.Vector, known *diffset.List, passes, threads int, stop func() bool) *diffset.List {
	if known == nil || known.Len() == 0 {
		known = Sample(columns, 1, threads, stop)
	}
	sets := withSets(len(columns), known, stop)
	// Passes that run side by side cannot build on each other, so there are at least four groups of them.
	finders := make([]pairFinder, min(threads, ceilDiv(passes, 4)))
	chosen := make([][]int, len(finders))
	var tried [][]int
	for pass := 0; pass < passes && !stop(); pass += len(finders) {
		parallel.For(threads, len(finders), func(_, i int) {
			chosen[i] = hitAll(columns, sets, rand.New(rand.NewPCG(2, uint64(pass+i))))
		})
		// The same columns would give the same pairs, and a narrow table has few to choose from.
		earlier := len(tried)
		for _, by := range chosen {
			if !slices.ContainsFunc(tried, func(other []int) bool { return sameColumns(by, other) }) {
				tried = append(tried, by)
			}
		}
		found := make([]*diffset.List, len(tried)-earlier)
		parallel.For(threads, len(found), func(_, i int) { found[i] = finders[i].find(columns, tried[earlier+i]) })
		sets.MergeUntil(stop, found...)
	}
	return sets
}

func sameColumns(a, b []int) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(c int) bool { return !slices.Contains(b, c) })
}

// uniqueColumns returns the set of the columns in which no two rows agree.
func uniqueColumns(columns []codes.Vector) []uint64 {
	set := make([]uint64, diffset.WordsFor(len(columns)))
	for c := range columns {
		if columns[c].Distinct >= columns[c].Len() && slices.Max(columns[c].Counts()) == 1 {
			diffset.Add(set, c)
		}
	}
	return set
}

// hitAll returns columns that hit every set that a pair could agree in. It leans
// to those with few values, in which many pairs agree.
func hitAll(columns []codes.Vector, sets *diffset.List, random *rand.Rand) (chosen []int) {
	price := make([]float64, len(columns))
	for c := range columns {
		price[c] = math.Pow(float64(bits.Len(uint(columns[c].Distinct))+1)*(0.5+random.Float64()), 2)
	}
	hits, taken := make([]int, len(columns)), make([]uint64, sets.Words)
	var members []int
	for {
		clear(hits)
		for i := range min(sets.Len(), setsToHit) {
			if !diffset.Meet(sets.Set(i), taken) {
				members = diffset.AppendColumns(members[:0], sets.Set(i))
				for _, c := range members {
					if columns[c].Distinct < columns[c].Len() { // or no pair agrees in it
						hits[c]++
					}
				}
			}
		}
		best := 0
		for c := range hits {
			if float64(hits[c])/price[c] > float64(hits[best])/price[best] {
				best = c
			}
		}
		if hits[best] == 0 {
			return chosen
		}
		chosen = append(chosen, best)
		diffset.Add(taken, best)
	}
}

// pairFinder finds rows that agree in given columns. It may pair rows that do not,
// and miss some that do: any pair gives a true set, and none is needed.
type pairFinder struct {
	slots    []uint64 // the last hash that fell here, above its row
	comparer *groups.Comparer
}

func (f *pairFinder) find(columns []codes.Vector, by []int) *diffset.List {
	rows := columns[0].Len()
	slotBits := min(bits.Len(uint(rows/2)), 22)
	if f.slots == nil {
		f.slots, f.comparer = make([]uint64, 1<<slotBits), groups.NewComparer(columns)
	}
	var (
		pairs  []uint32
		buffer [2048]uint64
	)
	for from := 0; from < rows && len(pairs) < 2*pairsEachPass; from += len(buffer) {
		hashes := buffer[:min(len(buffer), rows-from)]
		clear(hashes)
		for _, c := range by {
			switch column := &columns[c]; column.Width() {
			case 1:
				mix(hashes, column.U8[from:])
			case 2:
				mix(hashes, column.U16[from:])
			default:
				mix(hashes, column.U32[from:])
			}
		}
		for i, hash := range hashes {
			slot := &f.slots[hash>>(64-slotBits)]
			entry := hash>>16<<32 | uint64(from+i)
			if (*slot^entry)>>32 == 0 && uint32(*slot) < uint32(entry) && len(pairs) < 2*pairsEachPass {
				pairs = append(pairs, uint32(*slot), uint32(entry))
			}
			*slot = entry
		}
	}
	return setsOf(f.comparer, len(columns), pairs)
}

func mix[C codes.Code](hashes []uint64, column []C) {
	for i, code := range column[:len(hashes)] {
		hashes[i] = (hashes[i] + uint64(code)) * 0x9e3779b97f4a7c15
	}
}
