package profile

import (
	"context"
	"encoding/binary"
	"slices"

	"hitucc/collective"
	"hitucc/internal/analysis/profile/sketch"
	"hitucc/internal/base/parallel"
	"hitucc/internal/base/stopping"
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

	comm *collective.Comm
	// A stop ends the sketching at once. Exact work on what was sketched may go on until it is overdue.
	stop, overdue func() bool
	lost          bool // a stop on some rank has cost a batch of sketches
}

// newCounts takes the columns, and rank 0's share of their rows. The caller closes the sketches.
func newCounts(ctx context.Context, c *collective.Comm, columns, own []codes.Vector, rows, threads int) *counts {
	stop := stopping.With(ctx)
	k := &counts{
		columns: columns, rows: rows, threads: threads, sketches: sketch.NewCounter(c, own, threads, stop),
		cells: make([]cells, max(1, threads)), known: map[string]count{}, comm: c, stop: stop, overdue: stopping.After(ctx),
	}
	k.known[""] = count{min(rows, 1), true}
	for i := range columns {
		k.known[combination{i}.key()] = count{columns[i].Distinct, true}
	}
	return k
}

func (k *counts) stopped() bool { return k.lost || k.stop() }

// each gives items to the workers, but none once a stop is overdue.
func (k *counts) each(items int, do func(worker, item int)) {
	k.comm.Work(func() { parallel.Until(k.overdue, k.threads, items, do) })
}

// of returns what is known of a combination, or the zero count.
func (k *counts) of(c combination) count { return k.known[c.key()] }

// estimate sketches the combinations that have no count yet, and reports false if a stop came first.
func (k *counts) estimate(batch []combination) bool {
	var missing [][]int
	for _, c := range batch {
		if _, ok := k.known[c.key()]; !ok {
			k.known[c.key()] = count{}
			missing = append(missing, c)
		}
	}
	estimates := k.sketches.Estimate(missing)
	k.lost = k.lost || len(estimates) < len(missing)
	for i, distinct := range estimates {
		least, most := 0, 1
		for _, column := range missing[i] {
			least, most = max(least, k.columns[column].Distinct), min(most*k.columns[column].Distinct, k.rows)
		}
		k.known[combination(missing[i]).key()] = count{min(max(distinct, least), most), least == most}
	}
	return !k.lost
}

// settle makes the counts of the combinations exact, and reports false if a stop has left some as they were.
func (k *counts) settle(batch []combination) bool {
	var open []combination
	var found []count
	for _, c := range batch {
		if known := k.of(c); !known.exact {
			k.known[c.key()] = count{exact: true} // so that a repeat is skipped
			open, found = append(open, c), append(found, known)
		}
	}
	k.each(len(open), func(worker, i int) {
		found[i] = count{k.cells[worker].count(k.vectors(open[i]), found[i].distinct), true}
	})
	for i, c := range open {
		k.known[c.key()] = found[i]
	}
	return !slices.ContainsFunc(found, func(c count) bool { return !c.exact })
}

func (k *counts) vectors(c combination) []*codes.Vector {
	vectors := make([]*codes.Vector, len(c))
	for i, column := range c {
		vectors[i] = &k.columns[column]
	}
	return vectors
}
