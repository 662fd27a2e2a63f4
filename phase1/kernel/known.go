package kernel

import "hitucc/internal/diffset"

// known is a worker's minimal sets. Sets that often cover a pair drift to the
// front, where searches start.
type known struct {
	words  int // a set takes
	bits   []uint64
	pairs  []diffset.Pair
	vector bool
	mask   []uint64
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
