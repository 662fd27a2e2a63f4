package encode

// Values is the text of a column's codes. The zero value is empty.
type Values struct {
	text []byte
	ends []int
}

// Len returns the number of values.
func (v *Values) Len() int { return len(v.ends) }

// At returns the text of a code. The caller must not change it.
func (v *Values) At(code int) []byte {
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
