package kcenter

import (
	"cmp"
	"math"
	"slices"

	"hitucc/collective"
	"hitucc/internal/analysis/profile/share"
	"hitucc/internal/base/parallel"
	"hitucc/internal/core/codes"
)

const (
	// blockRows links stay in the first-level cache while the columns go by.
	blockRows = 2048
	// taskRows are enough to be worth waking a worker for.
	taskRows = 8 * blockRows
)

// A link is a row's distance to a centre, above the centre's index. The least is to the earliest of the nearest.
type link uint32

const oneColumn link = 1 << 16

func (l link) distance() int { return int(l / oneColumn) }
func (l link) centre() int   { return int(l % oneColumn) }

// A bid is a row with a score. The greatest is the earliest row with the highest score, and 0 is no row.
type bid uint64

func newBid(score, row int) bid { return bid(score)<<32 | bid(^uint32(row)) }

func (b bid) score() int { return int(b >> 32) }
func (b bid) row() int   { return int(^uint32(b)) }

// traversal is one rank's state. Its nearestTo, add and result are collective, and answer on rank 0.
type traversal struct {
	Problem
	comm    *collective.Comm
	own     []codes.Vector
	first   int    // the table's row that is the first of own
	nearest []link // for each row of own
	centres int
	scratch [][blockRows]link // for each worker
}

func newTraversal(c *collective.Comm, own []codes.Vector, p Problem, threads int) *traversal {
	from, to := share.Range(p.Rows, c.Rank(), c.Size())
	return &traversal{Problem: p, comm: c, own: own, first: from, nearest: make([]link, to-from), scratch: make([][blockRows]link, max(1, threads))}
}

// nearestTo returns the row that is nearest to some codes.
func (t *traversal) nearestTo(ideal []uint32) bid {
	const equal = math.MaxUint16 // the score at distance 0
	return t.pass(func(links []link, from int, best bid) bid {
		if best.score() == equal {
			return best
		}
		t.measure(links, from, ideal)
		if least := slices.Min(links); equal-least.distance() > best.score() {
			return newBid(equal-least.distance(), t.first+from+slices.Index(links, least))
		}
		return best
	})
}

// add takes the codes of one more centre, and returns the farthest row with its distance
// as the score, or no row if all are at distance 0.
func (t *traversal) add(centre []uint32) bid {
	farthest := t.pass(func(links []link, from int, best bid) bid {
		t.measure(links, from, centre)
		nearest := t.nearest[from:][:len(links)]
		if t.centres == 0 {
			copy(nearest, links)
		}
		if most := keepLeast(nearest, links, link(t.centres)).distance(); most > best.score() {
			return newBid(most, t.first+from+slices.IndexFunc(nearest, func(l link) bool { return l.distance() == most }))
		}
		return best
	})
	t.centres++
	return farthest
}

// pass calls outbid for each block of rows, and returns the greatest bid of all ranks. The arguments are
// room for the block's links, its first row, and the worker's best bid so far, which is for an earlier
// row. So outbid returns that bid, unless a row of the block has a higher score.
func (t *traversal) pass(outbid func(links []link, from int, best bid) bid) bid {
	rows, best := len(t.nearest), make([]bid, len(t.scratch))
	t.comm.Work(func() {
		parallel.For(len(t.scratch), (rows+taskRows-1)/taskRows, func(worker, task int) {
			own := best[worker]
			for from := task * taskRows; from < min(rows, (task+1)*taskRows); from += blockRows {
				own = outbid(t.scratch[worker][:min(blockRows, rows-from)], from, own)
			}
			best[worker] = own
		})
	})
	return collective.ReduceValue(t.comm, slices.Max(best), func(a, b bid) bid { return max(a, b) })
}

// measure sets links to the distances from some codes, for the rows from some row on.
func (t *traversal) measure(links []link, from int, to []uint32) {
	clear(links)
	for i, weight := range t.Weights {
		if weight > 0 {
			addWhereOther(links, &t.own[i], from, to[i], link(weight)*oneColumn)
		}
	}
}

// result leaves each Centre.Row for the caller to set.
func (t *traversal) result() Result {
	rows := len(t.nearest)
	parts := make([]Result, min(len(t.scratch), 1+rows/taskRows))
	t.comm.Work(func() {
		parallel.For(len(parts), len(parts), func(_, i int) { parts[i] = t.tally(share.Range(rows, i, len(parts))) })
	})
	r := parts[0]
	for _, part := range parts[1:] {
		r = t.merge(r, part)
	}
	return collective.ReduceValue(t.comm, r, t.merge)
}

// tally is the result for a stretch of this rank's rows.
func (t *traversal) tally(from, to int) Result {
	var farthest []Far
	centres, atDistance := make([]Centre, t.centres), make([]int, t.greatest()+1)
	bar := 0 // a row must be beyond it to be among the farthest
	for i, l := range t.nearest[from:to] {
		centre, distance := &centres[l.centre()], l.distance()
		centre.Rows++
		atDistance[distance]++
		if distance > centre.Radius { // seldom true, so quicker than max
			centre.Radius = distance
		}
		if distance > bar {
			if farthest = t.farthestOf(append(farthest, Far{t.first + from + i, l.centre(), distance})); len(farthest) == t.Farthest {
				bar = farthest[t.Farthest-1].Distance
			}
		}
	}
	r := Result{Centres: centres, Farthest: farthest}
	r.AtRadius = atDistance[r.Radius()]
	return r
}

// merge returns the result for the rows of both, in the memory of a.
func (t *traversal) merge(a, b Result) Result {
	switch cmp.Compare(b.Radius(), a.Radius()) {
	case 0:
		a.AtRadius += b.AtRadius
	case 1:
		a.AtRadius = b.AtRadius
	}
	for i, centre := range b.Centres {
		a.Centres[i].Rows += centre.Rows
		a.Centres[i].Radius = max(a.Centres[i].Radius, centre.Radius)
	}
	a.Farthest = t.farthestOf(append(a.Farthest, b.Farthest...))
	return a
}

func (t *traversal) farthestOf(rows []Far) []Far {
	slices.SortFunc(rows, func(a, b Far) int { return cmp.Or(cmp.Compare(b.Distance, a.Distance), cmp.Compare(a.Row, b.Row)) })
	return rows[:min(len(rows), t.Farthest)]
}
