package history

import (
	"math/rand/v2"
)

// Sample returns so many of the rows, or all, ascending, with every choice
// equally likely. It is selection sampling (Knuth, volume 2, algorithm 3.4.2 S).
func Sample(rows, wanted int, seed uint64) []int {
	r := rand.New(rand.NewPCG(seed, 0))
	var chosen []int
	for row := range rows {
		if r.Uint64N(uint64(rows-row)) < uint64(wanted-len(chosen)) {
			chosen = append(chosen, row)
		}
	}
	return chosen
}
