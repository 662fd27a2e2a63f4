// Package keyset counts, stores, expands and orders keys.
//
// The search finds folded keys: sets of folded columns, each of which stands
// for any one of its twins. A folded key is diffset.WordsFor(len(Twins)) flat
// words, and a chunk is many of them end to end. The usual order of keys is
// smallest first, then lexicographic by ascending positions.
package keyset

import (
	"cmp"
	"slices"

	"hitucc/internal/core/diffset"
)

// Shape says which keys a folded key stands for. No position appears twice in it.
type Shape struct {
	Columns  int     // positions in the input
	Twins    [][]int // the positions of each folded column, one or more, in any order
	Required []int   // added to every key
}

// words returns the length of a folded key.
func (s *Shape) words() int { return diffset.WordsFor(len(s.Twins)) }

// firsts returns the lowest position of each folded column.
func (s *Shape) firsts() []int {
	firsts := make([]int, len(s.Twins))
	for column, twins := range s.Twins {
		firsts[column] = slices.Min(twins)
	}
	return firsts
}

// twinned returns the set of folded columns with more than one position.
func (s *Shape) twinned() []uint64 {
	set := make([]uint64, s.words())
	for column, twins := range s.Twins {
		if len(twins) > 1 {
			diffset.Add(set, column)
		}
	}
	return set
}

// Expand yields the keys that a folded key stands for, as ascending positions
// and in the usual order, until yield returns false. It reports whether it
// came to the end. A key is valid during the call only.
func (s *Shape) Expand(folded []uint64, yield func(key []int) bool) bool {
	var columns [32]int
	var room [32][]int
	choices := room[:0]
	for _, column := range diffset.AppendColumns(columns[:0], folded) {
		twins := s.Twins[column]
		if !slices.IsSorted(twins) {
			twins = slices.Sorted(slices.Values(twins))
		}
		choices = append(choices, twins)
	}
	for i := range s.Required {
		choices = append(choices, s.Required[i:i+1])
	}
	slices.SortFunc(choices, func(a, b []int) int { return a[0] - b[0] })
	return choose(make([]int, 0, len(choices)), choices, yield)
}

// choose yields key extended by one position from each of the choices, which
// are ordered by their first position. The lowest of all those positions is
// either the key's next or not in it at all, and the keys that have it come first.
func choose(key []int, choices [][]int, yield func(key []int) bool) bool {
	for len(choices) > 0 && len(choices[0]) == 1 {
		key, choices = append(key, choices[0][0]), choices[1:]
	}
	if len(choices) == 0 {
		return yield(key)
	}
	var room [16][]int
	own := append(room[:0], choices...)
	for choose(append(key, own[0][0]), own[1:], yield) {
		if own[0] = own[0][1:]; len(own[0]) == 0 {
			return true
		}
		for i := 1; i < len(own) && own[i][0] < own[i-1][0]; i++ {
			own[i-1], own[i] = own[i], own[i-1]
		}
	}
	return false
}

// Compare orders two keys, given as ascending positions, in the usual way.
func Compare(a, b []int) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), slices.Compare(a, b))
}
