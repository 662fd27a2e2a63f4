package phase1

// The triangle of Feldmann's thesis (section 5.1.2): k batches give k(k+1)/2
// tasks, one for each two batches and one for each batch with itself. Ranks
// share out tasks. A rank's workers share out the pieces of a task, which are
// short enough to be the unit of a checkpoint whatever the batch count.

import (
	"math"

	"github.com/bits-and-blooms/bitset"

	"hitucc/phase1/internal/kernel"
)

// mostBatches keeps the triangle small enough to list.
const mostBatches = 4096

// grain is the size of a piece: one block against pieceTiles tiles.
type grain struct{ TileRows, PieceTiles int }

// usualGrain fixes what the bits of a stored Plan mean, so it must not change.
// Tests use finer ones.
var usualGrain = grain{TileRows: kernel.TileRows, PieceTiles: 128}

func (g grain) blockRows() int { return g.TileRows * kernel.BlockTiles }
func (g grain) spanRows() int  { return g.TileRows * g.PieceTiles }

// task compares every row of batch A with every row of batch B, where A <= B.
type task struct{ A, B int32 }

// piece compares one block of a task's batch A with some tiles of its batch B.
type piece struct {
	id                      uint // its bit in Plan.Finished
	block, fromTile, toTile int
	pairs                   int64
}

// triangle says which rows meet in which task. Every rank has a copy.
type triangle struct {
	Grain  grain
	Bounds []int // batch b is rows Bounds[b] to Bounds[b+1] of the order
	// Leading counts the batches that may be a task's A. The rows of the later
	// ones need not be compared with each other.
	Leading       int
	Blocks, Spans int // of the largest batch
	Finished      *bitset.BitSet
}

func newTriangle(g grain, bounds []int, leading int) *triangle {
	t := &triangle{Grain: g, Bounds: bounds, Leading: leading, Finished: new(bitset.BitSet)}
	for b := range t.batches() {
		t.Blocks = max(t.Blocks, ceilDiv(t.rows(b), g.blockRows()))
		t.Spans = max(t.Spans, ceilDiv(t.rows(b), g.spanRows()))
	}
	return t
}

// evenBounds cuts a range of rows into batches whose sizes differ by at most one.
func evenBounds(from, to, batches int) []int {
	bounds := make([]int, batches+1)
	for b := range bounds {
		bounds[b] = from + (to-from)*b/batches
	}
	return bounds
}

// batchCount returns the batches wanted, within bounds, or if that is 0 a count
// that gives ranks and workers enough to share while it keeps blocks full.
func batchCount(wanted, rows int, threads []int, g grain) int {
	const (
		tasksEachRank    = 8
		piecesEachWorker = 4
	)
	if wanted <= 0 {
		side := func(tasks int) int { return int(math.Sqrt(2 * float64(tasks))) }
		size := g.spanRows()
		if workers := sum(threads); workers > 1 && rows < side(piecesEachWorker*workers)*g.blockRows() {
			size = ceilDiv(rows, side(piecesEachWorker*workers))
		}
		if ranks := len(threads); ranks > 1 {
			size = min(size, ceilDiv(rows, side(tasksEachRank*ranks)))
		}
		if size > g.blockRows() {
			size -= size % g.blockRows()
		}
		wanted = ceilDiv(rows, max(size, g.TileRows/4, 1))
	}
	return min(wanted, rows, mostBatches)
}

func (t *triangle) batches() int       { return len(t.Bounds) - 1 }
func (t *triangle) rows(batch int) int { return t.Bounds[batch+1] - t.Bounds[batch] }

// pairs counts the row pairs of all tasks, finished or not.
func (t *triangle) pairs() int64 {
	all, leading := int64(t.Bounds[t.batches()]), int64(t.Bounds[t.Leading])
	return leading*(leading-1)/2 + leading*(all-leading)
}

// appendOpen appends the unfinished pieces of a task.
func (t *triangle) appendOpen(pieces []piece, k task) []piece {
	a, b, g := int(k.A), int(k.B), t.Grain
	firstID := (b*(b+1)/2 + a) * t.Blocks * t.Spans
	for block := range ceilDiv(t.rows(a), g.blockRows()) {
		first, end := block*g.blockRows(), min((block+1)*g.blockRows(), t.rows(a))
		for span := range ceilDiv(t.rows(b), g.spanRows()) {
			from, to := span*g.spanRows(), min((span+1)*g.spanRows(), t.rows(b))
			pairs := (end - first) * (to - from)
			if a == b { // a row meets only the rows before it
				from = max(from, first)
				before := func(row int) int {
					inside := max(0, min(row, end)-first)
					return inside*(inside-1)/2 + max(0, row-end)*(end-first)
				}
				pairs = before(to) - before(from)
			}
			if id := uint(firstID + block*t.Spans + span); pairs > 0 && !t.Finished.Test(id) {
				pieces = append(pieces, piece{id, block, from / g.TileRows, ceilDiv(to, g.TileRows), int64(pairs)})
			}
		}
	}
	return pieces
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func sum(values []int) (total int) {
	for _, value := range values {
		total += value
	}
	return total
}
