package keyset

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSorterAgreesWithComparing(t *testing.T) {
	var s sorter
	forSeeds(t, 100, func(t *testing.T, r *rand.Rand) {
		stride := 1 + r.IntN(5)
		// Few varying bits make long ties, and digits that can be skipped.
		varying := make([]uint64, stride)
		for i := range varying {
			for range r.IntN(1 << r.IntN(9)) {
				varying[i] |= 1 << r.IntN(64)
			}
		}
		records := make([]uint64, stride*r.IntN(12*fewRecords))
		for i := range records {
			records[i] = r.Uint64() | ^varying[i%stride]
		}
		want := slices.Concat(slices.SortedFunc(slices.Chunk(records, stride), slices.Compare)...)
		s.sort(records, stride)
		if !slices.Equal(records, want) {
			t.Fatalf("%d records of %d words are out of order", len(records)/stride, stride)
		}
	})
}
