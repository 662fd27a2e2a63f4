package encode

import (
	"bytes"

	"github.com/zeebo/xxh3"
)

// Dictionary numbers texts, and null apart from them, in order of first appearance.
// It is an open-addressed table without pointers, so the collector never scans it.
type Dictionary struct {
	values Values
	null   int
	slots  []uint64 // 32 bits of hash above the code plus one, or 0 if free
}

// NewDictionary returns an empty dictionary.
func NewDictionary() Dictionary {
	return Dictionary{null: NoNull, slots: make([]uint64, 16)}
}

// Values returns the texts so far, by code.
func (d *Dictionary) Values() *Values { return &d.values }

// Reset empties the dictionary, and keeps its memory.
func (d *Dictionary) Reset() {
	d.values, d.null = Values{text: d.values.text[:0], ends: d.values.ends[:0]}, NoNull
	clear(d.slots)
}

// Code returns the code of a text, which is the next one if the text is new. Calls
// for texts that are not new may overlap.
func (d *Dictionary) Code(text []byte) uint32 {
	hash := xxh3.Hash(text) >> 32
	mask := uint64(len(d.slots) - 1)
	at := hash & mask
	for ; d.slots[at] != 0; at = (at + 1) & mask {
		code := uint32(d.slots[at]) - 1
		if d.slots[at]>>32 == hash && bytes.Equal(d.values.at(int(code)), text) {
			return code
		}
	}
	d.values.Append(text)
	d.slots[at] = hash<<32 | uint64(d.values.Len())
	if 2*d.values.Len() > len(d.slots) {
		d.grow()
	}
	return uint32(d.values.Len() - 1)
}

// nullCode returns the code of null. The first call gives it its text.
func (d *Dictionary) nullCode(text []byte) uint32 {
	if d.null == NoNull {
		d.null = d.values.Len()
		d.values.Append(text)
	}
	return uint32(d.null)
}

func (d *Dictionary) grow() {
	slots := make([]uint64, 2*len(d.slots))
	mask := uint64(len(slots) - 1)
	for _, slot := range d.slots {
		if slot == 0 {
			continue
		}
		at := slot >> 32 & mask
		for slots[at] != 0 {
			at = (at + 1) & mask
		}
		slots[at] = slot
	}
	d.slots = slots
}
