package keyset

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestExpandIsInOrder(t *testing.T) {
	forSeeds(t, 100, func(t *testing.T, r *rand.Rand) {
		shape := randomShape(r)
		for folded := range slices.Chunk(randomChunk(r, shape), shape.words()) {
			want, most := naiveKeys(shape, folded), 1+r.IntN(30)
			var got [][]int
			ended := shape.Expand(folded, func(key []int) bool {
				got = append(got, slices.Clone(key))
				return len(got) < most
			})
			sameKeys(t, "Expand", got, want[:min(len(want), most)])
			if ended != (len(want) < most) {
				t.Fatalf("Expand returned %v for %d of %d keys", ended, most, len(want))
			}
		}
	})
}

func TestTallySumsAsNaive(t *testing.T) {
	forSeeds(t, 300, func(t *testing.T, r *rand.Rand) {
		shape := randomShape(r)
		chunk := randomChunk(r, shape)
		tally := NewTally(shape)
		for part := range slices.Chunk(chunk, (1+r.IntN(100))*shape.words()) {
			if r.IntN(2) == 0 {
				tally.Add(part)
				continue
			}
			other := NewTally(shape)
			other.Add(part)
			tally.Merge(other)
		}
		tally, err := DecodeTally(shape, tally.Encode())
		must(t, err)

		keys := naiveKeys(shape, chunk)
		var bySize, inAll []int
		if len(keys) > 0 {
			bySize, inAll = make([]int, len(keys[len(keys)-1])+1), slices.Clone(keys[0])
		}
		for _, key := range keys {
			bySize[len(key)]++
			inAll = slices.DeleteFunc(inAll, func(position int) bool { return !slices.Contains(key, position) })
		}
		got := fmt.Sprint(tally.Total(), tally.Approx(), tally.BySize(), tally.InAll())
		if want := fmt.Sprint(len(keys), len(keys), bySize, inAll); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		sameKeys(t, "Smallest", tally.Smallest(), keys[:min(len(keys), smallestKept)])
	})
}

func TestTallyCountsPast64Bits(t *testing.T) {
	// At 64 each key's weight fits a word but their sum does not; at 1100 not even a float holds it.
	for _, folded := range []int{64, 65, 100, 1100} {
		shape, all := pairedShape(folded)
		tally := NewTally(shape)
		for left := range 7 {
			key := slices.Clone(all)
			key[0] &^= 1 << left
			tally.Add(key)
		}
		want := new(big.Int).Lsh(big.NewInt(7), uint(folded-1))
		if tally.Total().Cmp(want) != 0 || len(tally.Smallest()) != smallestKept {
			t.Errorf("%d columns: counted %v, want %v; smallest %v", folded, tally.Total(), want, tally.Smallest())
		}
	}
}

func TestDecodeTallyRefusesDamage(t *testing.T) {
	shape := plainShape(10)
	tally := NewTally(shape)
	tally.Add([]uint64{0b11, 0b1000000100})
	data := tally.Encode()
	for length := range data {
		if _, err := DecodeTally(shape, data[:length]); err == nil {
			t.Errorf("accepted the first %d of %d bytes", length, len(data))
		}
	}
	for _, columns := range []int{5, 70} {
		if _, err := DecodeTally(plainShape(columns), data); err == nil {
			t.Errorf("accepted a tally of 10 columns for %d", columns)
		}
	}
}
