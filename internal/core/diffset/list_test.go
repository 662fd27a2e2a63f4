package diffset

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func randomList(r *rand.Rand, columns int) *List {
	l := New(columns)
	pool := r.Perm(columns)[:min(columns, 7)]
	for range r.IntN(30) {
		set := make([]uint64, l.Words)
		for range 1 + r.IntN(4) {
			Add(set, pool[r.IntN(len(pool))])
		}
		l.Append(set, Pair{r.Uint32N(5), 5 + r.Uint32N(5)})
	}
	return l
}

func merged(a, b *List) *List {
	both := Decode(a.Encode())
	both.Merge(Decode(b.Encode()))
	return both
}

func TestMinimiseAndInsertKeepJustTheMinimalSets(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		all := randomList(r, []int{3, 64, 65, 128, 200}[r.IntN(5)])
		minimal, inserted := all.Clone(), New(all.Columns)
		minimal.Minimise()
		for i, pair := range all.Pairs {
			inserted.Insert(all.Set(i), pair)
			isMinimal, kept := true, 0
			for j := range all.Len() {
				isMinimal = isMinimal && (!Subset(all.Set(j), all.Set(i)) || slices.Equal(all.Set(j), all.Set(i)))
			}
			for j := range minimal.Len() {
				if slices.Equal(minimal.Set(j), all.Set(i)) {
					kept++
				}
			}
			if kept > 1 || isMinimal != (kept == 1) {
				t.Fatalf("%b is minimal: %t, but kept %d times", all.Set(i), isMinimal, kept)
			}
		}
		sets := inserted.Len()
		if inserted.Minimise(); sets != minimal.Len() || !slices.Equal(inserted.Bits, minimal.Bits) {
			t.Fatalf("inserting gave %d sets %b, minimising %b", sets, inserted.Bits, minimal.Bits)
		}
	}
}

func TestMergeDoesNotDependOnOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 300 {
		a, b, c := randomList(r, 8), randomList(r, 8), randomList(r, 8)
		want := merged(merged(a, b), c)
		for _, got := range []*List{merged(a, merged(b, c)), merged(c, merged(b, a)), merged(want, want)} {
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("got %+v, want %+v", got, want)
			}
		}
	}
}

func TestDamagedListsAreRefused(t *testing.T) {
	l := New(3)
	l.Append([]uint64{0b101}, Pair{0, 1})
	data := l.Encode()
	stray := slices.Clone(data)
	stray[8] |= 0b1000
	for _, damaged := range [][]byte{nil, data[:7], data[:len(data)-1], append(slices.Clone(data), 0), stray} {
		if err := new(List).UnmarshalBinary(damaged); err == nil {
			t.Errorf("%v was accepted", damaged)
		}
	}
}

func TestAStoppedMergeLosesNoMinimalSet(t *testing.T) {
	r, unfinished := rand.New(rand.NewPCG(2, 2)), 0
	for range 300 {
		a, b, polls := randomList(r, 70), randomList(r, 70), r.IntN(20)
		want := merged(a, b)
		a.MergeUntil(func() bool { polls--; return polls < 0 }, b)
		unfinished += min(1, a.Len()-want.Len())
		if a.Minimise(); !slices.Equal(a.Encode(), want.Encode()) {
			t.Fatalf("got %v, want %v", a, want)
		}
	}
	if unfinished == 0 {
		t.Error("no merge gave up")
	}
}
