package phase1

import (
	"math/rand/v2"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/stopping"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/groups"
	"hitucc/internal/source"
	"hitucc/phase1/internal/kernel"
)

// forTables runs a benchmark on real tables, folded. It skips, and says so, each
// table that is missing from ../shared.
func forTables(b *testing.B, names []string, bench func(*testing.B, []codes.Vector)) {
	for _, name := range names {
		b.Run(name, func(b *testing.B) {
			path := "../../shared/tables/" + name + ".csv.zst"
			if _, err := os.Stat(path); err != nil {
				b.Skipf("the real table is missing: %v", err)
			}
			loaded := fault.Must(source.Files{Paths: []string{path}}.Load(b.Context(), source.Reading{Threads: 2}))
			bench(b, loaded.Table.Fold(encode.Choice{}, 2).Columns)
		})
	}
}

var tallTables = []string{"diabetes130", "cdisc_adlb", "nycflights13_joined"}

func takeRows(columns []codes.Vector, rows []uint32) (taken []codes.Vector) {
	for _, column := range columns {
		taken = append(taken, column.Take(rows))
	}
	return taken
}

func seconds(do func()) float64 {
	start := time.Now()
	do()
	return time.Since(start).Seconds()
}

// thesisLoop compares every two rows of at most 64 columns, and puts their set in a hash set.
func thesisLoop(rows [][]uint32) map[uint64]struct{} {
	sets := map[uint64]struct{}{}
	for i, a := range rows {
		for _, b := range rows[:i] {
			var set uint64
			for c, code := range b[:len(a)] {
				set |= uint64(collective.Vote(a[c] != code)) << (c & 63)
			}
			sets[set] = struct{}{}
		}
	}
	return sets
}

// BenchmarkAgainstThesisLoop times all of Compare on one thread and shuffled rows.
func BenchmarkAgainstThesisLoop(b *testing.B) {
	forTables(b, tallTables[:1], func(b *testing.B, columns []codes.Vector) {
		order := groups.Range(0, columns[0].Len())
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		columns = takeRows(columns, order)
		first := make([][]uint32, 5000)
		for row := range first {
			for _, column := range columns {
				first[row] = append(first[row], column.At(row))
			}
		}
		var ours, theirs float64 // seconds a pair
		for b.Loop() {
			ours += seconds(func() { Compare(collective.Solo(), columns, nil, nil, Options{}) }) / float64(pairsAmong(len(order)))
			theirs += seconds(func() { thesisLoop(first) }) / float64(pairsAmong(len(first)))
		}
		b.ReportMetric(float64(b.N)/ours, "pairs/s")
		b.ReportMetric(float64(b.N)/theirs, "thesis-pairs/s")
		b.ReportMetric(theirs/ours, "times-thesis")
	})
}

// BenchmarkVectorKernel times the two kernels on all pieces of a table, once it
// is seeded, sorted and laid out. times-whole is the ratio for all of Compare.
func BenchmarkVectorKernel(b *testing.B) {
	if !kernel.Vector {
		b.Skip("this build or processor has only the portable kernel")
	}
	forTables(b, tallTables, func(b *testing.B, columns []codes.Vector) {
		rows := columns[0].Len()
		known := seed(columns, nil, seedPasses(rows), 1, stopping.Never)
		s := batchSource{columns, sortRows(columns, known, groups.Range(0, rows), usualGrain, stopping.Never), wholeTriangle(rows, 1, []int{1})}
		batch := s.rows(0)
		compareAll := func(vector bool) float64 {
			return seconds(func() {
				worker, never := kernel.NewWorker(known, uniqueColumns(columns), vector), new(atomic.Bool)
				for _, p := range s.triangle.appendOpen(nil, task{}) {
					worker.Compare(batch, p.block, batch, p.fromTile, p.toTile, never)
				}
			})
		}
		whole := func(vector bool) float64 {
			return seconds(func() { Compare(collective.Solo(), columns, nil, nil, Options{portable: !vector}) })
		}
		var vector, portable, vectorWhole, portableWhole float64
		for b.Loop() {
			vector, portable = vector+compareAll(true), portable+compareAll(false)
			vectorWhole, portableWhole = vectorWhole+whole(true), portableWhole+whole(false)
		}
		b.ReportMetric(portable/vector, "times-portable")
		b.ReportMetric(portableWhole/vectorWhole, "times-whole")
	})
}

// BenchmarkCompare uses two threads. It also reports what Estimate forecasts,
// and what that costs, as shares of one thread's time.
func BenchmarkCompare(b *testing.B) {
	forTables(b, append([]string{"uniprot_120c", "uniprot_130c"}, tallTables...), func(b *testing.B, columns []codes.Vector) {
		for b.Loop() {
			Compare(collective.Solo(), columns, nil, nil, Options{Threads: 2})
		}
		known := Sample(columns, 1, 1, stopping.Never)
		var forecast time.Duration
		cost := seconds(func() { forecast = Estimate(b.Context(), columns, known, 1) })
		alone := seconds(func() { Compare(collective.Solo(), columns, known, nil, Options{}) })
		b.ReportMetric(forecast.Seconds()/alone, "forecast")
		b.ReportMetric(cost/alone, "forecast-cost")
	})
}

// BenchmarkCompareNew appends the last 1% of the rows, on two threads.
func BenchmarkCompareNew(b *testing.B) {
	forTables(b, tallTables, func(b *testing.B, columns []codes.Vector) {
		oldRows := columns[0].Len() * 99 / 100
		known := Compare(collective.Solo(), takeRows(columns, groups.Range(0, oldRows)), nil, nil, Options{Threads: 2}).Sets
		for b.Loop() {
			CompareNew(collective.Solo(), columns, known, oldRows, Options{Threads: 2})
		}
	})
}
