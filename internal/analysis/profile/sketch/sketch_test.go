package sketch

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"hitucc/collective"
	"hitucc/internal/analysis/profile/share"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/stopping"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/groups"
	"hitucc/internal/source"
	"hitucc/internal/testing/mpitest"
)

func estimateOn(t *testing.T, ranks, threads int, columns []codes.Vector, combinations [][]int) (counts []int) {
	t.Helper()
	err := collective.Local(ranks, collective.LocalOptions{Seed: 1, MaxDelay: 200 * time.Microsecond}, func(c *collective.Comm) error {
		if c.Rank() != 0 {
			Serve(c, share.Receive(c), threads, stopping.Never)
			return nil
		}
		counter := NewCounter(c, share.Deal(c, columns, threads), threads, stopping.Never)
		defer counter.Close()
		half := len(combinations) / 2
		counts = slices.Concat(counter.Estimate(combinations[:half]), counter.Estimate(nil), counter.Estimate(combinations[half:]))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return counts
}

func randomColumns(r *rand.Rand, rows int, distinct ...int) []codes.Vector {
	var columns []codes.Vector
	for _, n := range distinct {
		v := codes.New(rows, n)
		for row := range rows {
			v.Set(row, uint32(r.IntN(n)))
		}
		columns = append(columns, v)
	}
	return columns
}

func randomCombinations(r *rand.Rand, columns, n int) [][]int {
	combinations := make([][]int, n)
	for i := range combinations {
		combinations[i] = slices.Sorted(slices.Values(r.Perm(columns)[:min(columns, 2+r.IntN(3))]))
	}
	return combinations
}

// The row counts lie on both sides of where a sparse sketch would turn dense,
// and below the number of ranks.
func TestEstimatesIgnoreRanksAndThreads(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, rows := range []int{0, 1, 5, 900, blockRows + 1, 3000, 20_000} {
		columns := randomColumns(r, rows, 2, 7, 40, 300, 70_000)
		combinations := randomCombinations(r, len(columns), 12)
		want := estimateOn(t, 1, 1, columns, combinations)
		for _, ranks := range []int{2, 3, 7} {
			if got := estimateOn(t, ranks, 1+ranks%3, columns, combinations); !slices.Equal(got, want) {
				t.Errorf("%d rows on %d ranks: %v, but alone %v", rows, ranks, got, want)
			}
		}
	}
}

// checkError holds each estimate to five standard errors, and returns the
// squares of the relative errors. Among a few values, two may share a register.
func checkError(t *testing.T, columns []codes.Vector, combinations [][]int) (squares []float64) {
	t.Helper()
	for i, estimate := range estimateOn(t, 1, 2, columns, combinations) {
		var vectors []*codes.Vector
		for _, column := range combinations[i] {
			vectors = append(vectors, &columns[column])
		}
		rows := columns[0].Len()
		exact := float64(rows - groups.Of(rows, vectors...).Excess())
		miss := math.Abs(float64(estimate) - exact)
		if miss > 5*StandardError*exact+1 {
			t.Errorf("columns %v: estimated %d, exactly %v", combinations[i], estimate, exact)
		}
		squares = append(squares, miss*miss/exact/exact)
	}
	return squares
}

// checkSpread allows the measured standard error its own sampling error.
func checkSpread(t *testing.T, squares []float64) {
	t.Helper()
	sum := 0.0
	for _, square := range squares {
		sum += square
	}
	spread := math.Sqrt(sum / float64(len(squares)))
	t.Logf("%d estimates: root mean square error %.2f%%, worst %.2f%%, stated %.2f%%",
		len(squares), 100*spread, 100*math.Sqrt(slices.Max(squares)), 100*StandardError)
	if spread > StandardError*(1+3/math.Sqrt(2*float64(len(squares)))) {
		t.Error("the error is above the stated one")
	}
}

func TestErrorOnGeneratedTable(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	columns := randomColumns(r, 50_000, 2, 3, 5, 12, 31, 50, 100, 256, 257, 1000, 5000, 70_000)
	checkSpread(t, checkError(t, columns, randomCombinations(r, len(columns), 200)))
}

func TestErrorOnRealTables(t *testing.T) {
	if testing.Short() {
		t.Skip("the real tables are too slow for -short")
	}
	pattern := filepath.Join(mpitest.Root(t), "..", "shared", "tables", "*.csv.zst")
	paths := fault.Must(filepath.Glob(pattern))
	if len(paths) == 0 {
		t.Skip("the real tables are missing: no file matches", pattern)
	}
	var squares []float64
	for _, path := range paths {
		loaded, err := source.Files{Paths: []string{path}}.Load(t.Context(), source.Reading{Threads: 2})
		if err != nil {
			t.Fatal(err)
		}
		var columns []codes.Vector
		for _, column := range loaded.Table.Columns {
			columns = append(columns, column.Codes)
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			squares = append(squares, checkError(t, columns, randomCombinations(rand.New(rand.NewPCG(5, 6)), len(columns), 12))...)
		})
	}
	checkSpread(t, squares)
}

func TestSievingLeavesTheSameSketch(t *testing.T) {
	for _, rows := range []int{0, 3, blockRows + 7, 60_000} {
		columns := randomColumns(rand.New(rand.NewPCG(7, 8)), rows, 9, 300, 70_000)
		plain := empty()
		for row := range rows {
			var sum uint64
			for i := range columns {
				sum += uint64(columns[i].At(row)) * factorOf(i)
			}
			plain.InsertHash(mix(sum))
		}
		if !slices.Equal(fault.Must(of(columns, []int{0, 1, 2}).MarshalBinary()), fault.Must(plain.MarshalBinary())) {
			t.Errorf("%d rows: the sketches differ", rows)
		}
	}
}

func BenchmarkSketch(b *testing.B) {
	const rows = 300_000
	columns := randomColumns(rand.New(rand.NewPCG(9, 10)), rows, 12, 300, 4000)
	for b.Loop() {
		of(columns, []int{0, 1, 2})
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/rows, "ns/row")
}
