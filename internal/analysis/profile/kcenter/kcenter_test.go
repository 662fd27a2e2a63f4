package kcenter

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"hitucc/collective"
	"hitucc/internal/analysis/profile/share"
	"hitucc/internal/base/stopping"
	"hitucc/internal/core/codes"
)

// instance is a problem with its table, row by row.
type instance struct {
	Problem
	rows    [][]uint32
	columns []codes.Vector
}

// randomInstance has columns of all widths, with few values that differ only in their high bytes.
func randomInstance(r *rand.Rand, rows int) instance {
	in := instance{Problem: Problem{Rows: rows, K: 1 + r.IntN(6), Farthest: 1 + r.IntN(6)}, rows: make([][]uint32, rows)}
	for range r.IntN(8) {
		values, shift := 1+r.IntN(4), 8*r.IntN(3)
		column := codes.New(rows, values<<shift)
		for row := range rows {
			column.Set(row, uint32(min(r.IntN(values), r.IntN(values))<<shift))
			in.rows[row] = append(in.rows[row], column.At(row))
		}
		in.columns, in.Weights, in.Ideal = append(in.columns, column), append(in.Weights, r.IntN(4)), append(in.Ideal, uint32(r.IntN(values)<<shift))
	}
	return in
}

func (in instance) distance(a, b []uint32) (sum int) {
	for i, weight := range in.Weights {
		if a[i] != b[i] {
			sum += weight
		}
	}
	return sum
}

// links returns each row with its nearest centre, the farthest first.
func (in instance) links(centres []int) []Far {
	all := make([]Far, in.Rows)
	for row := range all {
		all[row] = Far{Row: row, Distance: math.MaxInt}
		for i, centre := range centres {
			if d := in.distance(in.rows[row], in.rows[centre]); d < all[row].Distance {
				all[row] = Far{row, i, d}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Far) int { return cmp.Compare(b.Distance, a.Distance) })
	return all
}

// naive works everything out afresh for each centre.
func (in instance) naive() (r Result) {
	if in.Rows == 0 {
		return r
	}
	centres := []int{0}
	for row := range in.rows {
		if in.distance(in.rows[row], in.Ideal) < in.distance(in.rows[centres[0]], in.Ideal) {
			centres[0] = row
		}
	}
	links := in.links(centres)
	for len(centres) < in.K && links[0].Distance > 0 {
		centres = append(centres, links[0].Row)
		links = in.links(centres)
	}
	for _, row := range centres {
		r.Centres = append(r.Centres, Centre{Row: row})
	}
	for i, l := range links {
		r.Centres[l.Centre].Rows++
		r.Centres[l.Centre].Radius = max(r.Centres[l.Centre].Radius, l.Distance)
		if l.Distance == links[0].Distance {
			r.AtRadius++
		}
		if i < in.Farthest && l.Distance > 0 {
			r.Farthest = append(r.Farthest, l)
		}
	}
	return r
}

// bestRadius tries every set of K rows.
func (in instance) bestRadius() int {
	best := math.MaxInt
	for set := range uint(1) << in.Rows {
		if bits.OnesCount(set) != min(in.K, in.Rows) {
			continue
		}
		var centres []int
		for rest := set; rest != 0; rest &= rest - 1 {
			centres = append(centres, bits.TrailingZeros(rest))
		}
		best = min(best, in.links(centres)[0].Distance)
	}
	return best
}

func (in instance) solve(t *testing.T, ranks, threads int, stop func() bool) (r Result) {
	t.Helper()
	defer func(usual int) { leastSharedCells = usual }(leastSharedCells)
	leastSharedCells = 0
	if err := collective.Local(ranks, collective.LocalOptions{}, func(c *collective.Comm) error {
		if c.Rank() == 0 {
			r = Find(c, in.columns, share.Deal(c, in.columns, threads), in.Problem, threads, stop)
		} else {
			Serve(c, share.Receive(c), threads)
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRadiusIsAtMostTwiceTheBest(t *testing.T) {
	tight := 0
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(1, seed))
		in := randomInstance(r, 1+r.IntN(12))
		var centres []int
		for _, centre := range in.solve(t, 1, 1, stopping.Never).Centres {
			centres = append(centres, centre.Row)
		}
		got, best := in.links(centres)[0].Distance, in.bestRadius()
		if len(centres) > in.K || got > 2*best {
			t.Errorf("seed %d: %d of %d centres leave a radius of %d, and the best is %d", seed, len(centres), in.K, got, best)
		}
		if got == 2*best && best > 0 {
			tight++
		}
	}
	if tight == 0 {
		t.Error("no table put the bound to the test")
	}
}

func TestAgainstNaiveOnAnyRanksAndThreads(t *testing.T) {
	heights := []int{0, 1, 2, 3, 7, 40, 300, blockRows, blockRows + 1, 2*taskRows + 9}
	for seed := range 80 {
		r := rand.New(rand.NewPCG(2, uint64(seed)))
		in := randomInstance(r, heights[seed%len(heights)])
		if in.Rows <= 40 && r.IntN(2) == 0 {
			in.K = 1000
		}
		want := fmt.Sprint(in.naive())
		for _, ranks := range []int{1, 2 + r.IntN(5)} {
			if got := fmt.Sprint(in.solve(t, ranks, 1+r.IntN(3), stopping.Never)); got != want {
				t.Errorf("seed %d on %d ranks: got %s, want %s", seed, ranks, got, want)
			}
		}
	}
}

func TestAStopLeavesTheResultOfFewerCentres(t *testing.T) {
	for seed := range uint64(10) {
		in, polls := randomInstance(rand.New(rand.NewPCG(3, seed)), 100), 0
		in.K = 50
		got := in.solve(t, 3, 1, func() bool { polls++; return polls >= 2 })
		if in.K = 2; fmt.Sprint(got) != fmt.Sprint(in.naive()) {
			t.Errorf("seed %d: got %v, want %v", seed, got, in.naive())
		}
	}
}
