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
	facts.typicalCode = typicalCode(c, counts, t.Rows)
	classify(c, &facts)
	return facts
}

// typicalCode returns null's code if most rows are null, and otherwise the first of the commonest values.
// Among many rare values even a few nulls outnumber each, and would make an empty row seem typical.
func typicalCode(c *encode.Column, counts []uint32, rows int) uint32 {
	if c.Null != encode.NoNull && 2*int(counts[c.Null]) > rows {
		return uint32(c.Null)
	}
	var typical, most uint32
	for code, count := range counts {
		if count > most && code != c.Null {
			typical, most = uint32(code), count
		}
	}
	return typical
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
		values[i] = Value{Text: Excerpt(c.Text(code)), Rows: int(counts[code])}
	}
	return values
}

// Excerpt returns a value, or its start and an ellipsis if it is long.
func Excerpt(value []byte) string {
	if len(value) <= maxValueBytes {
		return string(value)
	}
	end := maxValueBytes
	for end > maxValueBytes-utf8.UTFMax && !utf8.RuneStart(value[end]) {
		end--
	}
	return string(value[:end]) + "…"
}
