package spill

import (
	"slices"
	"testing"
)

func TestAChainYieldsEachExtentOnceAndHoldsFew(t *testing.T) {
	for _, memory := range []int64{0, 3000, 1 << 20} {
		s := NewStore(memory)
		var chain Chain
		var got, want []uint64
		for i := range uint64(3*linkExtents + 5) {
			e, err := s.Put(Bytes([]uint64{i}))
			if err == nil {
				err = chain.Add(s, e)
			}
			if want = append(want, i); err != nil || len(chain.last) >= linkExtents {
				t.Fatalf("holds %d extents: %v", len(chain.last), err)
			}
		}
		err := chain.Each(s, new([]byte), func(data []byte) { got = append(got, Numbers[uint64](data)...) })
		if slices.Sort(got); err != nil || !slices.Equal(got, want) {
			t.Errorf("memory %d: got %v, %v", memory, got, err)
		}
		s.Close()
	}
}
