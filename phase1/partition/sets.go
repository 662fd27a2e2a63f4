package partition

import (
	"math"
	"math/bits"
	"slices"

	"hitucc/internal/core/diffset"
)

// A node keeps its sets as plain words, end to end.

// keepWithout returns the sets that hold none of the lanes.
func keepWithout(sets *diffset.List, lanes []int) *diffset.List {
	kept := diffset.New(sets.Columns)
	for i, pair := range sets.Pairs {
		if !slices.ContainsFunc(lanes, func(lane int) bool { return diffset.Has(sets.Set(i), lane) }) {
			kept.Append(sets.Set(i), pair)
		}
	}
	return kept
}

// without returns, in dst's memory, the sets of so many words that lack a lane.
func without(dst, sets []uint64, words, lane int) []uint64 {
	dst = slices.Grow(dst[:0], len(sets))[:len(sets)]
	kept := 0
	for at := 0; at < len(sets); at += words {
		for i := range words {
			dst[kept+i] = sets[at+i]
		}
		kept += words & (int(sets[at+lane>>6]>>(lane&63)&1) - 1)
	}
	return dst[:kept]
}

// cheapest finds the set whose lanes outside closed weigh least, where each weighs
// 1 or more. It returns the lightest of those lanes, their number, and the sum of
// their chances. Without sets the number is -1.
func cheapest(sets, closed []uint64, weights, chances []float32) (lightest, open int, chance float32) {
	best, least := -1, float32(math.Inf(1))
	for at := 0; at < len(sets) && least > 0; at += len(closed) {
		count := 0
		for w, word := range closed {
			count += bits.OnesCount64(sets[at+w] &^ word)
		}
		if float32(count) >= least {
			continue
		}
		var weight float32
		for w, word := range closed {
			for word = sets[at+w] &^ word; word != 0 && weight < least; word &= word - 1 {
				weight += weights[w<<6+bits.TrailingZeros64(word)]
			}
		}
		if weight < least {
			best, least = at, weight
		}
	}
	if best < 0 {
		return 0, -1, 0
	}
	for w, word := range closed {
		for word = sets[best+w] &^ word; word != 0; word &= word - 1 {
			lane := w<<6 + bits.TrailingZeros64(word)
			if open++; open == 1 || weights[lane] < weights[lightest] {
				lightest = lane
			}
			chance += chances[lane]
		}
	}
	return lightest, open, chance
}

// covers reports whether one of the sets is a subset of set. It moves that one
// halfway to the front, where the next pair will find it sooner.
func covers(sets, set []uint64) bool {
	if len(set) == 1 {
		for i, known := range sets {
			if known&^set[0] == 0 {
				sets[i], sets[i/2] = sets[i/2], known
				return true
			}
		}
		return false
	}
	for i, at := 0, 0; at < len(sets); i, at = i+1, at+len(set) {
		if sets[at]&^set[0] == 0 && diffset.Subset(sets[at:at+len(set)], set) {
			for w, front := 0, i/2*len(set); w < len(set); w++ {
				sets[at+w], sets[front+w] = sets[front+w], sets[at+w]
			}
			return true
		}
	}
	return false
}
