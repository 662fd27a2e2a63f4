package keyset

import (
	"encoding/binary"
	"math/bits"
	"strconv"
)

// numerals holds each position's digits and a space in the low bytes of a
// word, and their length in the top byte, so that one store writes them.
type numerals []uint64

// wordText has room for the text of one word of a record, which is at most 128 bytes.
// An offset of one byte into it needs no bounds check.
type wordText [256 + 8]byte

func numeralsBelow(columns int) numerals {
	n := make(numerals, columns)
	for position := range n {
		var text [8]byte
		text[7] = byte(copy(text[:], strconv.Itoa(position)+" "))
		n[position] = binary.LittleEndian.Uint64(text[:])
	}
	return n
}

// render sets the text of an ordered range.
func (n numerals) render(r *keyRange) {
	if len(r.prefix)+r.size == 0 {
		r.text = append(r.text[:0], '\n')
		return
	}
	longest := int(n[len(n)-1] >> 56)
	text := resized(r.text, r.wanted*(len(r.prefix)+r.size)*longest+len(wordText{}))
	var prefix []byte
	for _, position := range r.prefix {
		prefix = append(strconv.AppendInt(prefix, int64(position), 10), ' ')
	}
	end, radix, stride := 0, r.radix(), r.stride(r.size)
	inLast := r.size - (stride-1)*r.perWord
	for records := r.records; len(records) > 0; records = records[stride:] {
		end += copy(text[end:], prefix)
		for _, word := range records[:stride-1] {
			end += n.put((*wordText)(text[end:]), word, radix, r.perWord)
		}
		end += n.put((*wordText)(text[end:]), records[stride-1], radix, inLast)
		text[end-1] = '\n'
	}
	r.text = text[:end]
}

// put writes the first so many positions of a word, and returns the length of
// their text. Inlined, its loop would no longer keep its values in registers.
//
//go:noinline
func (n numerals) put(text *wordText, word, radix uint64, positions int) int {
	var end uint8
	for ; positions > 0; positions-- {
		var position uint64
		position, word = bits.Mul64(word, radix)
		numeral := n[position]
		binary.LittleEndian.PutUint64(text[int(end):int(end)+8], numeral)
		end += uint8(numeral >> 56)
	}
	return int(end)
}
