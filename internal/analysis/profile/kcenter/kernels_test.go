package kcenter

import (
	"math/rand/v2"
	"slices"
	"testing"

	"hitucc/internal/core/codes"
)

// The lengths lie on both sides of a vector's, and a link beyond them must stay as it is.
func TestKernelsAgainstPlainLoops(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for _, distinct := range []int{1 << 8, 1 << 16, 1<<31 - 1} {
		for rows := range 40 {
			from, code, step, centre := r.IntN(9), uint32(distinct-1), link(1+r.IntN(100))*oneColumn, link(r.IntN(1000))
			column := codes.New(from+rows, distinct)
			links, nearest := make([]link, rows+1), make([]link, rows+1)
			for i := range rows {
				column.Set(from+i, code>>r.IntN(2))
				links[i], nearest[i] = link(r.IntN(60_000))*oneColumn, link(r.Uint32())
			}
			wantLinks, wantNearest := slices.Clone(links), slices.Clone(nearest)
			for i := range rows {
				if column.At(from+i) != code {
					wantLinks[i] += step
				}
				wantNearest[i] = min(nearest[i], wantLinks[i]+centre)
			}

			addWhereOther(links[:rows], &column, from, code, step)
			most := keepLeast(nearest[:rows], links[:rows], centre)
			if !slices.Equal(links, wantLinks) || !slices.Equal(nearest, wantNearest) || most != slices.Max(wantNearest) {
				t.Errorf("%d rows of width %d: got %x, %x and %x, want %x and %x", rows, column.Width(), links, nearest, most, wantLinks, wantNearest)
			}
		}
	}
}
