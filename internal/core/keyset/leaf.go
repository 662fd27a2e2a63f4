package keyset

import "slices"

// A leaf is a stretch of the ordered keys that one worker handles: those that
// are its prefix followed by one of its records.
type leaf struct {
	layout
	prefix  []int
	size    int      // positions in a record
	records []uint64 // folded at first, and after order the keys themselves
	plain   int      // how many records, at the start, have no twins
	count   int      // of keys
	wanted  int      // of those, the ones within the limit

	text  []byte
	ready chan struct{} // a worker is done with it
}

// order expands and sorts the records, and cuts them at the limit.
func (l *leaf) order(c *chains, s *sorter) {
	stride := l.stride(l.size)
	if l.count*stride > len(l.records) {
		l.expand(c)
	}
	s.sort(l.records, stride)
	l.records = l.records[:l.wanted*stride]
}

// expand appends the other keys that each twinned record stands for.
func (l *leaf) expand(c *chains) {
	stride, end := l.stride(l.size), len(l.records)
	l.records = slices.Grow(l.records, l.count*stride-end)[:l.count*stride]
	records, key, m := l.records, make([]int, l.size), l.moverFor(l.size)
	for first := range slices.Chunk(records[l.plain*stride:end], stride) {
		l.unpack(key, first)
		start := end
		for _, position := range key {
			others := records[start:end]
			for twin := c.next[position]; twin != 0; twin = c.next[twin] {
				m.move(records[end:], first, position, twin)
				m.move(records[end+stride:], others, position, twin)
				end += stride + len(others)
			}
		}
	}
}

// keys yields the keys of an ordered leaf, each valid during the call only.
func (l *leaf) keys(yield func(key []int) bool) {
	key, stride := make([]int, len(l.prefix)+l.size), l.stride(l.size)
	for records := l.records; len(records) > 0; records = records[stride:] {
		copy(key, l.prefix)
		l.unpack(key[len(l.prefix):], records)
		if !yield(key) {
			return
		}
	}
}
