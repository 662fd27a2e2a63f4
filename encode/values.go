package encode

import "sync"

// Values is the text of a column's codes. The zero value is empty.
type Values struct {
	text []byte
	ends []int
	// later, if set, gives the values in place of text and ends, and count their number.
	later     func() *Values
	count     int
	laterText int64 // about the length of their text
}

// Deferred returns count values, with about so much text, that load makes when the first is asked for.
// They are safe for concurrent use, and cannot be appended to.
func Deferred(count int, text int64, load func() *Values) Values {
	return Values{later: sync.OnceValue(load), count: count, laterText: text}
}

// ValuesOf returns the values that stand end to end in text, without copying.
func ValuesOf(text []byte, ends []int) Values { return Values{text: text, ends: ends} }

// Parts returns what ValuesOf takes. The caller must not change them.
func (v *Values) Parts() (text []byte, ends []int) {
	for v.later != nil {
		v = v.later()
	}
	return v.text, v.ends
}

// Len returns the number of values.
func (v *Values) Len() int { return len(v.ends) + v.count }

// At returns the bytes of a code, for comparing; Column.Text is for showing. The caller must not change them.
func (v *Values) At(code int) []byte {
	for v.later != nil {
		v = v.later()
	}
	return v.at(code)
}

// at is At for values that are not deferred, and small enough to be inlined.
func (v *Values) at(code int) []byte {
	start := 0
	if code > 0 {
		start = v.ends[code-1]
	}
	return v.text[start:v.ends[code]:v.ends[code]]
}

// Append gives a copy of the text the next code.
func (v *Values) Append(text []byte) {
	v.text = append(v.text, text...)
	v.ends = append(v.ends, len(v.text))
}

// take returns the values of the given codes, deferred if these are.
func (v Values) take(codes []uint32) Values {
	load := func() *Values {
		taken := new(Values)
		for _, code := range codes {
			taken.Append(v.At(int(code)))
		}
		return taken
	}
	if v.later != nil {
		return Deferred(len(codes), v.laterText, load)
	}
	return *load()
}
