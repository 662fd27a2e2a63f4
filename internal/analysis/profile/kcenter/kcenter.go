// Package kcenter picks a few rows, the centres, such that every row is near one of them.
//
// The method is farthest-first traversal (Gonzalez, 1985): each centre after the first is the row
// farthest from those before. If a row is left at distance r, then it and the k centres are all at
// least r apart. Any k centres must serve two of these k+1 rows with one, so by the triangle
// inequality none do better than r/2. That holds for any first centre.
//
// The distance of two rows is the weight of the columns in which they differ. A centre costs one
// pass over the table, and a rank needs 4 bytes for each of its rows.
//
// Rank 0 holds the table and leads, and every rank works on its own share of the rows:
//
//  1. Rank 0 broadcasts an ideal row. A reduction finds the row nearest to it: the first centre.
//  2. Rank 0 broadcasts the centre. Each row notes it, if it is nearer than all before, and a
//     reduction finds the row that is now the farthest. That is the next centre, and step 2 repeats.
//  3. A last reduction counts the rows of each centre, and collects the farthest.
//
// Of equal rows the earliest wins, and of equally near centres too. So ranks and threads cannot matter.
package kcenter

import (
	"hitucc/collective"
	"hitucc/internal/core/codes"
)

// Rank 0 takes a table below leastSharedCells alone, since a pass over it is quicker than a message.
var leastSharedCells = 1 << 18

// Problem is what rank 0 asks. With no rows, or a K of 0, its result is empty.
type Problem struct {
	Rows int
	// Weights says how much a difference counts in each column. Their sum is below 2¹⁶.
	Weights []int
	// Ideal has a code for each column. The row nearest to it is the first centre.
	Ideal []uint32
	// K is the most centres, below 2¹⁶. There are fewer if they leave every row at distance 0.
	K int
	// Farthest is the most rows in Result.Farthest, and at least 1.
	Farthest int
}

// Result is true of the centres that it has, even if a stop has left them too few.
type Result struct {
	Centres []Centre // in the order in which they were picked
	// Farthest has rows at a distance above 0, the farthest first.
	Farthest []Far
	// AtRadius is how many rows are as far from their centres as any.
	AtRadius int
}

// Radius returns the greatest distance of any row to its nearest centre.
func (r Result) Radius() (radius int) {
	for _, centre := range r.Centres {
		radius = max(radius, centre.Radius)
	}
	return radius
}

// Centre describes the rows to which a centre is the nearest. It is one of them.
type Centre struct {
	Row    int
	Rows   int
	Radius int // their greatest distance
}

// Far is a row, the index of its nearest centre, and the distance between them.
type Far struct{ Row, Centre, Distance int }

// Find is rank 0's part. It has all rows of the columns, and own is its share of them.
// A stop ends it between two centres.
func Find(c *collective.Comm, columns, own []codes.Vector, p Problem, threads int, stop func() bool) Result {
	if c.Size() > 1 && p.Rows*len(columns) < leastSharedCells {
		collective.BroadcastValue(c, Problem{})
		c, own = collective.Solo(), columns
	}
	if collective.BroadcastValue(c, p).empty() {
		return Result{}
	}
	t := newTraversal(c, own, p, threads)
	var centres []int
	for next := t.nearestTo(p.Ideal); ; {
		centres = append(centres, next.row())
		centre := make([]uint32, len(columns))
		for i := range columns {
			centre[i] = columns[i].At(next.row())
		}
		collective.BroadcastValue(c, order{Centre: centre})
		if next = t.add(centre); next.score() == 0 || len(centres) == p.K || stop() {
			break
		}
	}
	collective.BroadcastValue(c, order{Done: true})
	r := t.result()
	for i, row := range centres {
		r.Centres[i].Row = row
	}
	return r
}

// Serve is the part of every rank but 0.
func Serve(c *collective.Comm, own []codes.Vector, threads int) {
	p := collective.BroadcastValue(c, Problem{})
	if p.empty() {
		return
	}
	t := newTraversal(c, own, p, threads)
	t.nearestTo(p.Ideal)
	for {
		o := collective.BroadcastValue(c, order{})
		if o.Done {
			t.result()
			return
		}
		t.add(o.Centre)
	}
}

func (p Problem) empty() bool { return p.Rows == 0 || p.K == 0 }

// greatest returns the distance of rows that differ in every column.
func (p Problem) greatest() (distance int) {
	for _, weight := range p.Weights {
		distance += weight
	}
	return distance
}

// An order gives the ranks the codes of the next centre, or says that there is none.
type order struct {
	Centre []uint32
	Done   bool
}
