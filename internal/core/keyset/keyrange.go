package keyset

import "slices"

// A keyRange is consecutive keys of the listing, few enough for one worker to
// expand, sort and format in its cache. Each is the prefix followed by a record.
type keyRange struct {
	layout
	prefix  []int
	size    int      // positions in a record
	records []uint64 // folded until order is called, and then one for each key
	plain   int      // how many records, at the start, have no twins
	count   int      // of keys
	wanted  int      // of those, the ones within the limit

	text  []byte
	ready chan struct{} // delivers when a worker has ordered and rendered it
}

// order expands and sorts the records, and cuts them at the limit.
func (r *keyRange) order(c *chains, s *sorter) {
	stride := r.stride(r.size)
	if r.count*stride > len(r.records) {
		r.expand(c)
	}
	s.sort(r.records, stride)
	r.records = r.records[:r.wanted*stride]
}

// expand appends the other keys that each twinned record stands for.
func (r *keyRange) expand(c *chains) {
	stride, end := r.stride(r.size), len(r.records)
	r.records = slices.Grow(r.records, r.count*stride-end)[:r.count*stride]
	records, key, replacer := r.records, make([]int, r.size), r.replacerFor(r.size)
	for first := range slices.Chunk(records[r.plain*stride:end], stride) {
		r.unpack(key, first)
		start := end
		for _, position := range key {
			others := records[start:end]
			for twin := c.next[position]; twin != 0; twin = c.next[twin] {
				replacer.replace(records[end:], first, position, twin)
				replacer.replace(records[end+stride:], others, position, twin)
				end += stride + len(others)
			}
		}
	}
}

// keys yields the keys of an ordered range, each valid during the call only.
func (r *keyRange) keys(yield func(key []int) bool) {
	key, stride := make([]int, len(r.prefix)+r.size), r.stride(r.size)
	for records := r.records; len(records) > 0; records = records[stride:] {
		copy(key, r.prefix)
		r.unpack(key[len(r.prefix):], records)
		if !yield(key) {
			return
		}
	}
}
