package diffset

import (
	"encoding/binary"
	"errors"

	"hitucc/internal/base/fault"
)

// MarshalBinary returns the column count and the set count as uint32, then the
// words of all sets, then all pairs, each little-endian. Stored files hold this
// form, so it must not change.
func (l *List) MarshalBinary() ([]byte, error) { return l.Encode(), nil }

// Encode is MarshalBinary without the error, which is always nil.
func (l *List) Encode() []byte {
	data := make([]byte, 0, 8+8*len(l.Bits)+8*len(l.Pairs))
	data = binary.LittleEndian.AppendUint32(data, uint32(l.Columns))
	data = binary.LittleEndian.AppendUint32(data, uint32(l.Len()))
	for _, word := range l.Bits {
		data = binary.LittleEndian.AppendUint64(data, word)
	}
	for _, pair := range l.Pairs {
		data = binary.LittleEndian.AppendUint32(data, pair[0])
		data = binary.LittleEndian.AppendUint32(data, pair[1])
	}
	return data
}

var errDamaged = errors.New("the list of difference sets is damaged")

// UnmarshalBinary replaces the list by the one that MarshalBinary wrote.
func (l *List) UnmarshalBinary(data []byte) error {
	if len(data) < 8 {
		return errDamaged
	}
	list := New(int(binary.LittleEndian.Uint32(data)))
	sets := int(binary.LittleEndian.Uint32(data[4:]))
	data = data[8:]
	if len(data) != 8*sets*(list.Words+1) {
		return errDamaged
	}
	list.Bits, list.Pairs = make([]uint64, sets*list.Words), make([]Pair, sets)
	for i := range list.Bits {
		list.Bits[i], data = binary.LittleEndian.Uint64(data), data[8:]
	}
	for i := range list.Pairs {
		list.Pairs[i], data = Pair{binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[4:])}, data[8:]
		if list.Set(i)[list.Words-1]>>(list.Columns-64*(list.Words-1)) != 0 {
			return errDamaged
		}
	}
	*l = *list
	return nil
}

// Decode reads a list that another rank of this program encoded, and so cannot be damaged.
func Decode(data []byte) *List {
	list := new(List)
	return fault.Must(list, list.UnmarshalBinary(data))
}
