package keyset

import "slices"

// sorter is one worker's scratch space for sorting records.
type sorter struct {
	spare []uint64
}

func (s *sorter) sort(records []uint64, l layout, size int) {
	stride := l.stride(size)
	if stride == 1 {
		slices.Sort(records)
		return
	}
	s.spare = append(s.spare[:0], records...)
	for i, record := range slices.SortedFunc(slices.Chunk(s.spare, stride), slices.Compare) {
		copy(records[i*stride:], record)
	}
}
