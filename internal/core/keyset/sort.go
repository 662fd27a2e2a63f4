package keyset

// A keyRange's records are sorted by least-significant-digit radix sort (Knuth,
// vol. 3, section 5.2.5), which has no branch to mispredict and works in the
// cache: at most six passes a word. Records of over two words are sorted by
// their first word alone, and ties by the next.

import (
	"cmp"
	"math/bits"
	"slices"
	"unsafe"
)

const (
	digitBits = 11
	digitMask = 1<<digitBits - 1
	// fewRecords is where comparing starts to cost more than going through all digit values.
	fewRecords = 128
)

// double is a record of two words, or one word of a longer record and that record's index.
type double = [2]uint64

// sorter is one worker's scratch space for sorting records.
type sorter struct {
	spare   []uint64
	indexed []double
	// Each pass counts the next digit while it moves records to the starts of the present one.
	starts, counts [1 << digitBits]uint32
}

func (s *sorter) sort(records []uint64, stride int) {
	s.spare = resized(s.spare, len(records))
	switch stride {
	case 1:
		s.sortSingles(records)
	case 2:
		s.sortDoubles(doublesOf(records), 2)
	default:
		s.indexed = resized(s.indexed, len(records)/stride)
		for i := range s.indexed {
			s.indexed[i][1] = uint64(i * stride)
		}
		s.sortIndexed(s.indexed, records, stride)
		copy(s.spare, records)
		for i, entry := range s.indexed {
			copy(records[i*stride:][:stride], s.spare[entry[1]:])
		}
	}
}

// sortIndexed orders entries by so many words, from their index in records on.
func (s *sorter) sortIndexed(entries []double, records []uint64, words int) {
	for i := range entries {
		entries[i][0] = records[entries[i][1]]
	}
	s.sortDoubles(entries, 1)
	for words > 1 && len(entries) > 1 {
		tied := 1
		for tied < len(entries) && entries[tied][0] == entries[0][0] {
			tied++
		}
		if tied > 1 {
			s.sortIndexed(entries[:tied], records[1:], words-1)
		}
		entries = entries[tied:]
	}
}

func (s *sorter) sortSingles(records []uint64) {
	if len(records) <= fewRecords {
		slices.Sort(records)
		return
	}
	var varying uint64
	for _, record := range records {
		varying |= record ^ records[0]
	}
	from, to := records, s.spare[:len(records)]
	shift := nextDigit(&varying)
	clear(s.counts[:])
	for _, record := range from {
		s.counts[record>>(shift&63)&digitMask]++
	}
	for ; shift < 64; from, to = to, from {
		next := nextDigit(&varying)
		s.passSingles(to, from, shift, next)
		shift = next
	}
	copy(records, from)
}

// nextDigit takes the lowest digit out of the varying bits, and returns its shift, or 64 if there is none.
func nextDigit(varying *uint64) int {
	shift := bits.TrailingZeros64(*varying)
	*varying &^= digitMask << shift
	return shift
}

func (s *sorter) passSingles(to, from []uint64, shift, next int) {
	s.accumulate()
	for _, record := range from {
		at := &s.starts[record>>(shift&63)&digitMask]
		to[*at] = record
		*at++
		s.counts[record>>(next&63)&digitMask]++
	}
}

// sortDoubles orders records by their first one or two words.
func (s *sorter) sortDoubles(records []double, words int) {
	if len(records) <= fewRecords {
		slices.SortFunc(records, func(a, b double) int {
			if a[0] != b[0] {
				return cmp.Compare(a[0], b[0])
			}
			return cmp.Compare(a[1], b[1])
		})
		return
	}
	from, to := records, doublesOf(s.spare)[:len(records)]
	for word := words - 1; word >= 0; word-- {
		var varying uint64
		for i := range from {
			varying |= from[i][word] ^ from[0][word]
		}
		shift := nextDigit(&varying)
		clear(s.counts[:])
		for i := range from {
			s.counts[from[i][word]>>(shift&63)&digitMask]++
		}
		for ; shift < 64; from, to = to, from {
			next := nextDigit(&varying)
			s.passDoubles(to, from, word, shift, next)
			shift = next
		}
	}
	copy(records, from)
}

func (s *sorter) passDoubles(to, from []double, word, shift, next int) {
	s.accumulate()
	for i := range from {
		digits := from[i][word&1]
		at := &s.starts[digits>>(shift&63)&digitMask]
		to[*at] = from[i]
		*at++
		s.counts[digits>>(next&63)&digitMask]++
	}
}

// accumulate turns the counts into the index of each digit's first record, and clears them.
func (s *sorter) accumulate() {
	var total uint32
	for digit, count := range &s.counts {
		s.starts[digit] = total
		total += count
	}
	clear(s.counts[:])
}

func doublesOf(words []uint64) []double {
	return unsafe.Slice((*double)(unsafe.Pointer(unsafe.SliceData(words))), len(words)/2)
}
