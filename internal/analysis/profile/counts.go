package profile

import (
	"encoding/binary"
	"slices"

	"hitucc/internal/analysis/profile/sketch"
	"hitucc/internal/base/parallel"
	"hitucc/internal/core/codes"
)

// A combination is a list of ascending column indexes. It is never changed in place.
type combination []int

func (c combination) key() string {
	key := make([]byte, 0, 2*len(c))
	for _, column := range c {
		key = binary.BigEndian.AppendUint16(key, uint16(column))
	}
	return string(key)
}

func (c combination) with(column int) combination {
	at, found := slices.BinarySearch(c, column)
	if found {
		return c
	}
	return slices.Concat(c[:at], combination{column}, c[at:])
}

func (c combination) without(column int) combination {
	return slices.DeleteFunc(slices.Clone(c), func(other int) bool { return other == column })
}

// A count is a combination's number of distinct rows.
type count struct {
	distinct int
	exact    bool
}

// sketchMargin is the relative error that no estimate is expected to pass.
const sketchMargin = 5 * sketch.StandardError

// counts remembers the distinct counts of combinations of the folded columns.
type counts struct {
	columns  []codes.Vector
	rows     int
	threads  int
	sketches *sketch.Counter
	cells    []cells // for each worker
	known    map[string]count
}

func newCounts(columns []codes.Vector, rows, threads int, sketches *sketch.Counter) *counts {
	k := &counts{columns: columns, rows: rows, threads: threads, sketches: sketches, cells: make([]cells, max(1, threads)), known: map[string]count{}}
	k.known[""] = count{min(rows, 1), true}
	for i := range columns {
		k.known[combination{i}.key()] = count{columns[i].Distinct, true}
	}
	return k
}

// of returns what is known of a combination, or the zero count.
func (k *counts) of(c combination) count { return k.known[c.key()] }

// estimate sketches the combinations that have no count yet, and returns how many those were.
func (k *counts) estimate(batch []combination) int {
	var missing [][]int
	for _, c := range batch {
		if _, ok := k.known[c.key()]; !ok {
			k.known[c.key()] = count{}
			missing = append(missing, c)
		}
	}
	for i, distinct := range k.sketches.Estimate(missing) {
		least, most := 0, 1
		for _, column := range missing[i] {
			least, most = max(least, k.columns[column].Distinct), min(most*k.columns[column].Distinct, k.rows)
		}
		k.known[combination(missing[i]).key()] = count{min(max(distinct, least), most), least == most}
	}
	return len(missing)
}

// settle makes the counts of the combinations exact.
func (k *counts) settle(batch []combination) {
	var open []combination
	var distinct []int
	for _, c := range batch {
		if known := k.of(c); !known.exact {
			k.known[c.key()] = count{exact: true} // so that a repeat is skipped
			open, distinct = append(open, c), append(distinct, known.distinct)
		}
	}
	parallel.For(k.threads, len(open), func(worker, i int) { distinct[i] = k.cells[worker].count(k.vectors(open[i]), distinct[i]) })
	for i, c := range open {
		k.known[c.key()] = count{distinct[i], true}
	}
}

func (k *counts) vectors(c combination) []*codes.Vector {
	vectors := make([]*codes.Vector, len(c))
	for i, column := range c {
		vectors[i] = &k.columns[column]
	}
	return vectors
}
