package keydiff

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"hitucc/internal/core/diffset"
	"hitucc/internal/core/keyset"
)

// spread places up to 10 columns on both sides of a word boundary.
const spread, wide = 9, 10 * 9

func toList(sets []uint) *diffset.List {
	list := diffset.New(wide)
	for i, set := range sets {
		words := make([]uint64, list.Words)
		for ; set != 0; set &= set - 1 {
			diffset.Add(words, spread*bits.TrailingZeros(set))
		}
		list.Append(words, diffset.Pair{uint32(i), uint32(i + 1)})
	}
	list.Minimise()
	return list
}

func toMask(key []int) (mask uint) {
	for _, column := range key {
		mask |= 1 << (column / spread)
	}
	return mask
}

func isKey(sets []uint, key uint) bool {
	hits := func(key uint) bool { return !slices.ContainsFunc(sets, func(set uint) bool { return set&key == 0 }) }
	for rest := key; rest != 0; rest &= rest - 1 {
		if hits(key &^ (rest & -rest)) {
			return false
		}
	}
	return hits(key)
}

func listed(t *testing.T, keys Keys) (masks []uint) {
	t.Helper()
	if err := keys.Each(func(key []int) bool { masks = append(masks, toMask(key)); return true }); err != nil {
		t.Fatal(err)
	}
	if keys.Total().Int64() != int64(len(masks)) {
		t.Fatalf("counted %v keys and listed %d", keys.Total(), len(masks))
	}
	slices.Sort(masks)
	return masks
}

func TestAgainstBruteForce(t *testing.T) {
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 1))
		columns := 1 + r.IntN(10)
		random := func(n int) (sets []uint) {
			for range n {
				sets = append(sets, r.UintN(1<<columns)|r.UintN(1<<columns)&^r.UintN(1<<columns))
			}
			return sets
		}
		shared := random(r.IntN(1 << r.IntN(9)))
		before, after := append(random(r.IntN(4)), shared...), append(random(r.IntN(4)), shared...)
		var lost, gained []uint
		for key := range uint(1) << columns {
			if was, is := isKey(before, key), isKey(after, key); was && !is {
				lost = append(lost, key)
			} else if is && !was {
				gained = append(gained, key)
			}
		}
		d, err := Compare(t.Context(), toList(before), toList(after), keyset.StoreOptions{Threads: 1 + r.IntN(3)})
		if err != nil || !d.Complete {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if gotLost, gotGained := listed(t, d.Lost), listed(t, d.Gained); !slices.Equal(gotLost, lost) || !slices.Equal(gotGained, gained) {
			t.Fatalf("seed %d: lost %b and gained %b, want %b and %b", seed, gotLost, gotGained, lost, gained)
		}
		explainer := NewExplainer(toList(after))
		err = d.Lost.Each(func(key []int) bool {
			rows, collide, smaller := explainer.Explain(key)
			if collide && after[rows[0]]&toMask(key) != 0 ||
				!collide && (!isKey(after, toMask(smaller)) || toMask(smaller)&^toMask(key) != 0) {
				t.Errorf("seed %d: key %v is explained by rows %v or key %v", seed, key, rows, smaller)
			}
			return true
		})
		if err != nil || d.Close() != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

// disjoint returns sets of two columns, no two of which meet, so there are 2ⁿ keys.
func disjoint(n, columns int) *diffset.List {
	list := diffset.New(columns)
	for i := range n {
		set := make([]uint64, list.Words)
		diffset.Add(set, i)
		diffset.Add(set, n+i)
		list.Append(set, diffset.Pair{0, 1})
	}
	return list
}

func TestManyKeysAreSharedAmongWorkers(t *testing.T) {
	before := disjoint(12, 24)
	for i := range 12 { // supersets that only keep the columns from being folded
		before.Append([]uint64{1<<i | 1<<((i+1)%12) | 1<<(12+(i+1)%12)}, diffset.Pair{0, 1})
	}
	after := before.Clone()
	after.Append([]uint64{1}, diffset.Pair{0, 2})
	d, err := Compare(t.Context(), before, after, keyset.StoreOptions{Threads: 2, Limit: 1})
	if err != nil || d.Lost.Total().Int64() != 1<<11 || d.Gained.Total().Sign() != 0 {
		t.Fatalf("lost %v and gained %v (%v), want 2048 and 0", d.Lost.Total(), d.Gained.Total(), err)
	}
}

func TestEndedContextStopsTheSearch(t *testing.T) {
	before := disjoint(60, 120)
	for i := range 60 {
		set := slices.Clone(before.Set((i + 1) % 60))
		diffset.Add(set, i)
		before.Append(set, diffset.Pair{0, 1})
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	d, err := Compare(ctx, before, diffset.New(120), keyset.StoreOptions{Limit: 1})
	if err != nil || d.Complete {
		t.Fatalf("a search for 2^60 keys ended with %+v, %v", d, err)
	}
}

// An id column is a key, beside very many others, until a row repeats its
// value. Columns a and b fold into one, and the widths then put the extra column
// of the search on both sides of a word boundary.
func TestSharedKeysAreNotListed(t *testing.T) {
	for _, columns := range []int{64, 65, 66, 129} {
		id, a, b := columns-1, columns-2, columns-3
		list := func(first ...int) *diffset.List {
			sets := diffset.New(columns)
			add := func(members ...int) {
				set := make([]uint64, sets.Words)
				for _, column := range members {
					diffset.Add(set, column)
				}
				sets.Append(set, diffset.Pair{0, 1})
			}
			add(first...)
			for i := range b { // triples around a circle, so that no two of them fold
				add(id, i, (i+1)%b, (i+2)%b)
			}
			return sets
		}
		d, err := Compare(t.Context(), list(id, a, b), list(a, b), keyset.StoreOptions{Threads: 2})
		if err != nil || d.Lost.Total().Int64() != 1 || d.Gained.Total().Int64() != 2 {
			t.Fatalf("%d columns: lost %v and gained %v (%v), want 1 and 2", columns, d.Lost.Total(), d.Gained.Total(), err)
		}
	}
}
