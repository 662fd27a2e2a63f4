package keyset

import "slices"

// A leaf is a stretch of the ordered keys that one worker handles: those that
// are its prefix followed by one of its records.
type leaf struct {
	layout
	prefix  []int
	size    int      // positions in a record
	records []uint64 // folded at first, and after order the keys themselves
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

// expand appends the other keys that each record stands for.
func (l *leaf) expand(c *chains) {
	stride := l.stride(l.size)
	folded := len(l.records)
	records := slices.Grow(l.records, l.count*stride-folded)
	first, key := make([]int, l.size), make([]int, l.size)
	for at := 0; at < folded; at += stride {
		l.unpack(first, records[at:])
		start := len(records)
		for _, position := range first {
			if c.next[position] == 0 {
				continue
			}
			for from, end := start-stride, len(records); from < end; from += stride {
				if from < start {
					copy(key, first)
				} else {
					l.unpack(key, records[from:])
				}
				for i := slices.Index(key, position); c.next[key[i]] != 0; {
					i = c.advance(key, i)
					records = l.pack(records, key)
				}
			}
		}
	}
	l.records = records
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
