package phase1

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"hitucc/internal/base/stopping"
	"hitucc/internal/core/groups"
)

func wholeTriangle(rows, wanted int, threads []int) *triangle {
	batches := batchCount(wanted, rows, threads, usualGrain)
	return newTriangle(usualGrain, evenBounds(0, rows, batches), batches)
}

func (t *triangle) pairsIn(tasks []task) (pairs int64) {
	for _, k := range tasks {
		for _, p := range t.appendOpen(nil, k) {
			pairs += p.pairs
		}
	}
	return pairs
}

func TestGreedyScheduleIsWholeAndEven(t *testing.T) {
	for _, threads := range [][]int{{1, 1}, {4, 1, 2}, slices.Repeat([]int{2}, 7), slices.Repeat([]int{1}, 128), slices.Repeat([]int{1}, 1024)} {
		triangle := wholeTriangle(336_776, 0, threads)
		seen := map[task]bool{}
		for rank, tasks := range greedySchedule(newOpenTasks(triangle), threads, 0) {
			for _, k := range tasks {
				if seen[k] {
					t.Fatalf("task %v was handed out twice", k)
				}
				seen[k] = true
			}
			due := float64(triangle.pairs()) * float64(threads[rank]) / float64(sum(threads))
			if share := float64(triangle.pairsIn(tasks)) / due; share > 1.1 {
				t.Errorf("rank %d of %d has %.2f times its share", rank, len(threads), share)
			}
		}
		if k := triangle.batches(); len(seen) != k*(k+1)/2 {
			t.Errorf("%d batches gave %d tasks", k, len(seen))
		}
	}
}

func TestRankZeroIsSparedForPacking(t *testing.T) {
	for _, c := range []struct {
		ranks       int
		least, most float64
	}{{2, 0.42, 0.48}, {64, 0, 0.002}} {
		threads := slices.Repeat([]int{1}, c.ranks)
		triangle := wholeTriangle(336_776, 0, threads)
		tasks := greedySchedule(newOpenTasks(triangle), threads, triangle.pairs()/10)
		if share := float64(triangle.pairsIn(tasks[0])) / float64(triangle.pairs()); share < c.least || share > c.most {
			t.Errorf("rank 0 of %d has %.3f of the pairs", c.ranks, share)
		}
	}
}

func TestGreedyScheduleMovesFewerBatches(t *testing.T) {
	threads := slices.Repeat([]int{1}, 128)
	triangle := wholeTriangle(336_776, 0, threads)
	moved := func(schedule [][]task) (batches int) {
		for _, tasks := range schedule[1:] {
			_, copies := orderTasks(tasks, bandBatches)
			batches += len(copies)
		}
		return batches
	}
	greedy, plain := moved(greedySchedule(newOpenTasks(triangle), threads, 0)), moved(plainSchedule(newOpenTasks(triangle), len(threads)))
	if 2*greedy > plain {
		t.Errorf("the greedy schedule moves %d batches and the plain one %d", greedy, plain)
	}
}

// Checkpoints store these numbers, so they must never change.
func TestPiecesKeepTheirNumbers(t *testing.T) {
	triangle := wholeTriangle(80_000, 2, []int{1})
	between, within := triangle.appendOpen(nil, task{0, 1}), triangle.appendOpen(nil, task{1, 1})
	got := []piece{between[0], between[79], within[0], within[len(within)-1]}
	want := []piece{{80, 0, 0, 128, 1024 * 32768}, {159, 39, 128, 157, 64 * 7232}, {160, 0, 0, 128, 1024*1023/2 + 1024*31744}, {239, 39, 156, 157, 64 * 63 / 2}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDealKeepsBlocksTogether(t *testing.T) {
	g, bounds := grain{2, 1}, evenBounds(0, 100, 3)
	order := deal(groups.Range(0, 100), bounds, g)
	if !slices.Equal(slices.Sorted(slices.Values(order)), groups.Range(0, 100)) {
		t.Fatalf("not every row was dealt once: %v", order)
	}
	for b := range 3 {
		turn := 0
		for block := range slices.Chunk(order[bounds[b]:bounds[b+1]], g.blockRows()) {
			if first := int(block[0]); !slices.Equal(block, groups.Range(first, first+len(block))) || first/(3*g.blockRows()) != turn {
				t.Errorf("batch %d got %v in turn %d", b, block, turn)
			}
			turn++
		}
	}
}

func TestSortingSomeBlocksGivesTheirRows(t *testing.T) {
	columns := noise(rand.New(rand.NewPCG(1, 1)), 3000, 3, 5, 40, 300)
	g, known := grain{8, 1}, seed(columns, nil, 2, 2, stopping.Never)
	all, some := sortRows(columns, known, groups.Range(0, 3000), g, stopping.Never), sortRows(columns, known, groups.Range(0, 3000), g, stopping.Never, 7, 50)
	for _, block := range []int{7, 50} {
		if from, to := block*g.blockRows(), (block+1)*g.blockRows(); !slices.Equal(all[from:to], some[from:to]) {
			t.Errorf("block %d has rows %v, want %v", block, some[from:to], all[from:to])
		}
	}
}

func BenchmarkGreedySchedule(b *testing.B) {
	for _, ranks := range []int{128, 1024} {
		threads := slices.Repeat([]int{1}, ranks)
		triangle := wholeTriangle(10_000_000, 0, threads)
		b.Run(fmt.Sprint(ranks, "ranks"), func(b *testing.B) {
			for b.Loop() {
				greedySchedule(newOpenTasks(triangle), threads, 0)
			}
		})
	}
}
