package kernel

import (
	"slices"

	"hitucc/internal/diffset"
)

const recentBits = 12

// known is a worker's minimal sets. Sets that often cover a pair drift to the
// front, where searches start.
type known struct {
	words  int // a set takes
	bits   []uint64
	pairs  []diffset.Pair
	vector bool
	mask   []uint64
	recent []uint64 // by hash, sets of pairs that were lately covered
}

func newKnown(sets *diffset.List, vector bool) known {
	words := sets.Words
	if words == 3 {
		words = 4 // one vector
	}
	k := known{
		words: words, vector: vector, bits: make([]uint64, words*sets.Len()), pairs: slices.Clone(sets.Pairs),
		mask: make([]uint64, words), recent: make([]uint64, words<<recentBits),
	}
	for i := range k.pairs {
		copy(k.set(i), sets.Set(i))
	}
	return k
}

// seenBefore may report true if it was given the same set before. The caller
// must cover the set if it reports false.
func (k *known) seenBefore(set []uint64) bool {
	var hash, changed uint64
	for _, word := range set {
		hash = (hash ^ hash>>32 ^ word) * 0x9e3779b97f4a7c15
	}
	entry := k.recent[int(hash>>(64-recentBits))*len(set):][:len(set)]
	for i, word := range set {
		changed |= entry[i] ^ word
		entry[i] = word
	}
	return changed == 0 && hash != 0 // an unused entry looks like the empty set
}

func (k *known) set(i int) []uint64 { return k.bits[i*k.words:][:k.words] }

// subset returns the first of the sets from..to that is a subset of set, or -1.
func (k *known) subset(set []uint64, from, to int) int {
	for i, word := range set {
		k.mask[i] = ^word
	}
	i := k.find(k.bits[from*k.words:min(to*k.words, len(k.bits))], k.mask, 0)
	if i < 0 {
		return i
	}
	return from + i
}

// promote moves a set halfway to the front and returns its new place.
func (k *known) promote(i int) int {
	j := i / 2
	a, b := k.set(i), k.set(j)
	for w := range a {
		a[w], b[w] = b[w], a[w]
	}
	k.pairs[i], k.pairs[j] = k.pairs[j], k.pairs[i]
	return j
}

// insert adds a set that has no known subset, drops its supersets, and returns its place.
func (k *known) insert(set []uint64, pair diffset.Pair) int {
	place := -1
	for from := 0; ; {
		i := k.find(k.bits[from*k.words:], set, ^uint64(0))
		if i < 0 {
			break
		}
		if from += i; place < 0 {
			place = from // it serves wherever its superset did
			from++
			continue
		}
		last := len(k.pairs) - 1
		copy(k.set(from), k.set(last))
		k.pairs[from] = k.pairs[last]
		k.bits, k.pairs = k.bits[:last*k.words], k.pairs[:last]
	}
	if place < 0 {
		k.bits, k.pairs = append(k.bits, set...), append(k.pairs, pair)
		return len(k.pairs) - 1
	}
	copy(k.set(place), set)
	k.pairs[place] = pair
	return place
}
