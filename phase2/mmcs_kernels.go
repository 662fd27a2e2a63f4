package phase2

// The loops over sets in which MMCS spends its time. Go compiles each once for
// every width and then drops the tests of len, so sets of one or two words take
// the narrow loops, which keep them in registers and do not branch on the data.
// There a set is its first and its last word, which for one word are the same.

import (
	"math/bits"
	"unsafe"
)

// set is a column set at one of the widths that the search is compiled for.
// The widest holds encode.MaxColumns.
type set interface {
	[1]uint64 | [2]uint64 | [4]uint64 | [8]uint64 | [16]uint64 | [64]uint64 | [256]uint64
}

func wordsIn[S set](s *S) []uint64 { return unsafe.Slice(&(*s)[0], len(*s)) }

func shared[S set](a, b *S) (columns int) {
	for w := 0; w < len(*a); w++ {
		columns += bits.OnesCount64((*a)[w] & (*b)[w])
	}
	return columns
}

// intersect reports whether a keeps a column.
func intersect[S set](a, b *S) bool {
	var left uint64
	for w := 0; w < len(*a); w++ {
		(*a)[w] &= (*b)[w]
		left |= (*a)[w]
	}
	return left != 0
}

func subtract[S set](a, b *S) {
	for w := 0; w < len(*a); w++ {
		(*a)[w] &^= (*b)[w]
	}
}

// completable reports whether an allowed column is in all sets that miss the given one.
func completable[S set](sets []S, column int, allowed S) bool {
	for i := range sets {
		if sets[i][column>>6]>>(column&63)&1 == 0 && !intersect(&allowed, &sets[i]) {
			return false
		}
	}
	return true
}

// partition copies the sets that miss the column to missing and the others to
// hit, and disallows the columns that are in all of the latter. It returns how
// many miss, and false if one of those is left without an allowed column.
func partition[S set](missing, hit, sets []S, column int, allowed *S) (missed int, alive bool) {
	w, shift := column>>6, column&63
	if len(*allowed) > 2 {
		common := *allowed
		for i := range sets {
			if sets[i][w]>>shift&1 == 0 {
				missing[missed] = sets[i]
				missed++
			} else {
				hit[i-missed] = sets[i]
				intersect(&common, &sets[i])
			}
		}
		subtract(allowed, &common)
		return missed, true
	}
	top := len(*allowed) - 1
	low, high := (*allowed)[0], (*allowed)[top]
	commonLow, commonHigh, dead := low, high, 0
	for i := range sets {
		a, b := sets[i][0], sets[i][top]
		miss := ^sets[i][w&top] >> shift & 1
		missing[missed][0], missing[missed][top] = a, b
		hit[i-missed][0], hit[i-missed][top] = a, b
		missed += int(miss)
		commonLow &= a | -miss
		commonHigh &= b | -miss
		dead |= int(miss) & bit(a&low|b&high == 0)
	}
	(*allowed)[0], (*allowed)[top] = low&^commonLow, high&^commonHigh
	return missed, dead == 0
}

// sift copies to dst, after a first run that ends at kept, the sets of each run
// that miss the column, and disallows the columns that are in all that remain of
// a run. A run with a set that no allowed column can hit is safe for good, and is
// dropped. It returns the numbers of runs and sets in dst.
func sift[S set](dst []S, dstEnds []int32, kept int, sets []S, ends []int32, column int, allowed *S) (int, int) {
	w, shift := column>>6, column&63
	dstEnds[0] = int32(kept)
	runs, i := 1, 0
	if len(*allowed) > 2 {
		for _, end := range ends {
			common, before, safe := *allowed, kept, false
			for ; i < int(end) && !safe; i++ {
				if sets[i][w]>>shift&1 == 0 {
					dst[kept] = sets[i]
					kept++
					intersect(&common, &sets[i])
					safe = shared(&sets[i], allowed) == 0
				}
			}
			if i = int(end); safe {
				kept = before
				continue
			}
			subtract(allowed, &common)
			dstEnds[runs] = int32(kept)
			runs++
		}
		return runs, kept
	}
	top := len(*allowed) - 1
	low, high := (*allowed)[0], (*allowed)[top]
	for _, end := range ends {
		commonLow, commonHigh, before := low, high, kept
		for ; i < int(end); i++ {
			a, b := sets[i][0], sets[i][top]
			hit := sets[i][w&top] >> shift & 1
			dst[kept][0], dst[kept][top] = a, b
			kept += int(hit ^ 1)
			commonLow &= a | -hit
			commonHigh &= b | -hit
		}
		low, high = low&^commonLow, high&^commonHigh
		// A lone set has just lost its allowed columns. Looking for other safe runs costs more than it saves.
		if kept == before+1 {
			kept = before
		}
		dstEnds[runs] = int32(kept)
		runs += bit(kept != before)
	}
	(*allowed)[0], (*allowed)[top] = low, high
	return runs, kept
}

// choose sets branch to the allowed columns of the set that has the fewest, and
// last to the allowed columns that are in all sets.
func choose[S set](branch, last *S, sets []S, allowed *S) {
	best := ^uint64(0) // the count above the index, so that min finds both
	if len(*allowed) > 2 {
		*last = *allowed
		for i := range sets {
			intersect(last, &sets[i])
			best = min(best, uint64(shared(&sets[i], allowed))<<32|uint64(i))
		}
		*branch = sets[uint32(best)]
		intersect(branch, allowed)
		return
	}
	top := len(*allowed) - 1
	low, high := (*allowed)[0], (*allowed)[top]
	lastLow, lastHigh := low, high
	for i := range sets {
		a, b := sets[i][0]&low, sets[i][top]&high
		lastLow, lastHigh = lastLow&a, lastHigh&b
		count := bits.OnesCount64(a)
		if top > 0 {
			count += bits.OnesCount64(b)
		}
		best = min(best, uint64(count)<<32|uint64(i))
	}
	(*last)[0], (*last)[top] = lastLow, lastHigh
	(*branch)[0], (*branch)[top] = sets[uint32(best)][0]&low, sets[uint32(best)][top]&high
}
