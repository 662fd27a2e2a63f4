package kernel

// Which set to sieve by next. A few surviving pairs are drawn at random, and of
// the known sets that rule out the last of them, the one is taken that rules
// out most of the others for its number of columns. Every sieve thus drops at
// least one pair. Costs are counted in the time to sieve one row by one column.

import (
	"math/bits"

	"hitucc/internal/core/diffset"
)

const (
	pairsDrawn = 8
	// Candidates come from so many sets at the front of the list, and so many are weighed.
	frontSets, mostCandidates = 64, 12

	rowCost  = 3  // of sieving a row, besides its columns
	pairCost = 12 // of comparing a pair in full
	// fewPairs are quicker to compare in full than to choose a set for.
	fewPairs = 32
)

// worth is about -100 ln(the share of pairs left) for a set that rules out so many of those drawn.
var worth = [pairsDrawn + 1]int{0, 8, 20, 36, 55, 80, 115, 170, 280}

// choose returns a set to sieve by, or nil if comparing the survivors in full is quicker.
func (w *Worker) choose() []uint64 {
	k := &w.known
	var rows [pairsDrawn]int
	survivors := 0 // of those rows
	for i := range rows {
		rows[i] = int(w.alive[w.draw(len(w.alive))])
		for _, word := range &w.before[rows[i]*w.step] {
			survivors += bits.OnesCount64(word)
		}
	}
	if survivors*len(w.alive) <= fewPairs*pairsDrawn {
		return nil
	}

	// A sieve sees only the low 16 bits of codes, and so do the drawn sets.
	var last []uint64
	other := 0
	for i, row := range rows {
		other, last = w.drawSurvivor(&w.before[row*w.step]), w.drawn[i*k.words:][:k.words]
		a, b := w.lanes(row, other)
		w.differ(last, a[:w.tile.laneBytes], b)
	}
	w.difference(rows[pairsDrawn-1], other)
	i := w.cover(rows[pairsDrawn-1], other)
	if i < 0 || !diffset.Subset(k.set(i), last) {
		return nil
	}

	best, bestCost, bestHits := i, 1, 0
	for tried := 0; i >= 0 && tried < mostCandidates; tried++ {
		if cost, hits := w.weigh(k.set(i)); worth[hits]*bestCost > worth[bestHits]*cost {
			best, bestCost, bestHits = i, cost, hits
		}
		i = k.subset(last, i+1, max(i+1, frontSets))
	}
	// The hit that every candidate has by construction counts for a third.
	if survivors*(3*bestHits-2)*pairCost < 3*pairsDrawn*pairsDrawn*bestCost {
		return nil
	}
	return k.set(k.promote(best))
}

// weigh returns the cost of sieving a row by a set, and how many of the drawn pairs it rules out.
func (w *Worker) weigh(set []uint64) (cost, hits int) {
	var misses uint
	for i, word := range set {
		cost += bits.OnesCount64(word &^ w.apart[i])
		for pair := range pairsDrawn {
			agreeing := word &^ w.drawn[pair*len(set)+i]
			misses |= uint((agreeing|-agreeing)>>63) << pair
		}
	}
	return rowCost + cost, pairsDrawn - bits.OnesCount(misses)
}

// draw returns a number below n, from Knuth's linear congruential generator.
func (w *Worker) draw(n int) int {
	w.random = w.random*6364136223846793005 + 1442695040888963407
	return int(w.random >> 32 * uint64(n) >> 32)
}

// drawSurvivor returns a row of a bitmap that is not empty.
func (w *Worker) drawSurvivor(b *bitmap) int {
	start := w.draw(64 * len(b))
	i, turn := start/64, start%64
	for b[i] == 0 {
		i = (i + 1) % len(b)
	}
	return 64*i + (turn+bits.TrailingZeros64(bits.RotateLeft64(b[i], -turn)))%64
}
