package keyset

import "math/bits"

// A record is a list of ascending positions, packed into words from the top
// bit down, with no position split between words and all spare bits zero.
// Records of one size therefore compare word by word as their keys do.
//
// A stored record stands for every key made by moving its positions on to
// later twins, so a folded key is stored as its first expansion.

// layout packs the positions of one table.
type layout struct {
	width   uint // bits a position
	perWord int
}

func layoutFor(columns int) layout {
	width := bits.Len(uint(max(columns, 2) - 1))
	return layout{width: uint(width), perWord: 64 / width}
}

// stride returns the words in a record of so many positions: at least one.
func (l layout) stride(size int) int {
	return max(1, int(uint32(size+l.perWord-1)/uint32(l.perWord))) // a 64-bit division is several times slower
}

// radix shifts a word by one position when multiplied with it, which on amd64
// is cheaper than a shift by a variable count.
func (l layout) radix() uint64 { return 1 << (l.width & 63) }

// align moves so many positions from the bottom of a word to its top.
func (l layout) align(word uint64, positions int) uint64 {
	return word << ((64 - l.width*uint(positions)) & 63)
}

// pack appends the record of a key.
func (l layout) pack(dst []uint64, key []int) []uint64 {
	for radix := l.radix(); ; {
		part := key[:min(len(key), l.perWord)]
		var word uint64
		for _, position := range part {
			word = word*radix + uint64(position)
		}
		dst = append(dst, l.align(word, len(part)))
		if key = key[len(part):]; len(key) == 0 {
			return dst
		}
	}
}

// unpack fills key from the record at the start of records.
func (l layout) unpack(key []int, records []uint64) {
	for i, radix := 0, l.radix(); len(key) > 0; i++ {
		part, word := key[:min(len(key), l.perWord)], records[i]
		for j := range part {
			var position uint64
			position, word = bits.Mul64(word, radix)
			part[j] = int(position)
		}
		key = key[len(part):]
	}
}

// head returns the first position in a word.
func (l layout) head(word uint64) uint64 { return word >> ((64 - l.width) & 63) }

// slide returns a word moved up by one position, and filled from the word after it.
func (l layout) slide(word, after uint64) uint64 {
	return word*l.radix() | l.align(l.head(after), l.perWord)
}

// dropHead fills rest with the record less its first position.
func (l layout) dropHead(rest, record []uint64) {
	for i := range rest {
		var after uint64
		if i+1 < len(record) {
			after = record[i+1]
		}
		rest[i] = l.slide(record[i], after)
	}
}
