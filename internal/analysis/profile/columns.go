package profile

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"hitucc/encode"
)

const (
	commonestValues = 5
	maxValueBytes   = 120
)

// describe returns the facts that a column gives by itself.
func describe(t *encode.Table, c *encode.Column) Column {
	facts := Column{
		Name:     t.Names[c.Position],
		Position: c.Position,
		Distinct: c.Codes.Distinct,
		Constant: c.Codes.Distinct <= 1,
		Unique:   c.Codes.Distinct == t.Rows && t.Rows > 1,
	}
	counts := c.Codes.Counts()
	if c.Null != encode.NoNull {
		facts.Nulls = int(counts[c.Null])
	}
	facts.Commonest = commonest(c, counts)
	classify(c, &facts)
	return facts
}

// commonest breaks ties by the values' text, so that the order of rows cannot matter.
func commonest(c *encode.Column, counts []uint32) []Value {
	before := func(a, b int) bool {
		return counts[a] > counts[b] || counts[a] == counts[b] && bytes.Compare(c.Text(a), c.Text(b)) < 0
	}
	var top []int
	for code := range counts {
		at := len(top)
		for at > 0 && before(code, top[at-1]) {
			at--
		}
		if at < commonestValues && code != c.Null {
			top = slices.Insert(top[:min(len(top), commonestValues-1)], at, code)
		}
	}
	values := make([]Value, len(top))
	for i, code := range top {
		values[i] = Value{Text: excerpt(c.Text(code)), Rows: int(counts[code])}
	}
	return values
}

func excerpt(value []byte) string {
	if len(value) <= maxValueBytes {
		return string(value)
	}
	end := maxValueBytes
	for end > maxValueBytes-utf8.UTFMax && !utf8.RuneStart(value[end]) {
		end--
	}
	return string(value[:end]) + "…"
}
