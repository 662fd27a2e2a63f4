package profile

import (
	"math/rand/v2"
	"testing"

	"hitucc/internal/core/codes"
)

// Random columns have cells without a majority. A guess of 0 makes the table
// grow, and giving columns many times makes their digits overflow a word.
func TestCellsAgainstBruteForce(t *testing.T) {
	var scratch cells
	for seed := range seeds(200) {
		r := rand.New(rand.NewPCG(6, uint64(seed)))
		n := related(r, 1+r.IntN(4000), 5)
		table, from := n.table(n.names()), r.Perm(4)[:1+r.IntN(4)]
		var vectors []*codes.Vector
		for range 1 + seed%2*40 {
			for _, column := range from {
				vectors = append(vectors, &table.Columns[column].Codes)
			}
		}
		wantBroken, wantDistinct, to := n.broken(from, 4), n.distinct(from), &table.Columns[4].Codes
		guess := r.IntN(2) * wantDistinct
		if got := scratch.count(vectors, guess); got != wantDistinct {
			t.Errorf("seed %d: %d distinct, want %d", seed, got, wantDistinct)
		}
		if broken, distinct := scratch.broken(vectors, to, guess, wantBroken); broken != wantBroken || distinct != wantDistinct {
			t.Errorf("seed %d: %d broken of %d distinct, want %d of %d", seed, broken, distinct, wantBroken, wantDistinct)
		}
		limit := r.IntN(wantBroken + 1)
		if broken, _ := scratch.broken(vectors, to, guess, limit); broken > wantBroken || (broken > limit) != (wantBroken > limit) {
			t.Errorf("seed %d: %d broken under limit %d, of %d", seed, broken, limit, wantBroken)
		}
	}
}
