package profile

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"sync"

	"hitucc/encode"
)

// Kind is what a column's values look like. It never changes how they compare.
type Kind string

// The kinds that have no pattern.
const (
	KindEmpty Kind = "empty" // nulls only
	KindText  Kind = "text"
)

const (
	datePattern = `\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])`
	timePattern = `([01]\d|2[0-4]):[0-5]\d(:[0-6]\d(\.\d+)?)?`
)

// A shape is a kind's test, and its order if it has one.
type shape struct {
	kind    Kind
	fits    func([]byte) bool
	compare func(a, b []byte) int
}

// shapes are tried in order, narrowest first.
var shapes = []shape{
	{"boolean", whole(`(?i)true|false|yes|no|t|f|y|n`), nil},
	{"integer", isInteger, compareIntegers},
	{"digits", allDigits, nil}, // some with leading zeros, as codes have
	{"decimal", whole(`[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`), compareDecimals},
	{"date", whole(datePattern), bytes.Compare},
	{"timestamp", whole(datePattern + `([T ]` + timePattern + ` ?(Z|UTC|[-+]\d\d(:?\d\d)?)?)?`), bytes.Compare},
	{"time", whole(timePattern), bytes.Compare},
	{"uuid", whole(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`), nil},
}

// valuesForException is how many distinct values must fit a kind before one that doesn't is excused.
const valuesForException = 5

// classify sets the kind, its exception and its range.
func classify(c *encode.Column, facts *Column) {
	values := c.Codes.Distinct
	if c.Null != encode.NoNull {
		values--
	}
	if values == 0 {
		facts.Kind = KindEmpty
		return
	}
	for _, s := range shapes {
		if s.apply(c, false, facts) {
			return
		}
	}
	for _, s := range shapes {
		if values > valuesForException && s.apply(c, true, facts) {
			return
		}
	}
	facts.Kind = KindText
}

// apply reports whether the column has the shape, and if so records it.
func (s shape) apply(c *encode.Column, excuseOne bool, facts *Column) bool {
	var odd, least, most []byte
	for code := range c.Codes.Distinct {
		switch value := c.Text(code); {
		case code == c.Null:
		case !s.fits(value):
			if !excuseOne || len(value) == 0 {
				return false
			}
			odd, excuseOne = value, false
		case s.compare == nil:
		case least == nil:
			least, most = value, value
		case s.compare(value, least) < 0:
			least = value
		case s.compare(value, most) > 0:
			most = value
		}
	}
	facts.Kind, facts.Except, facts.Min, facts.Max = s.kind, Excerpt(odd), Excerpt(least), Excerpt(most)
	return true
}

// whole compiles its pattern on first use, so that other commands start sooner.
func whole(pattern string) func([]byte) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) })
	return func(value []byte) bool { return compiled().Match(value) }
}

func allDigits(value []byte) bool {
	return len(value) > 0 && !bytes.ContainsFunc(value, func(r rune) bool { return r < '0' || r > '9' })
}

func isInteger(value []byte) bool {
	digits := bytes.TrimPrefix(value, []byte("-"))
	return allDigits(digits) && (digits[0] != '0' || len(value) == 1)
}

// compareIntegers orders integers of any length.
func compareIntegers(a, b []byte) int {
	switch {
	case a[0] == '-' && b[0] == '-':
		return compareIntegers(b[1:], a[1:])
	case a[0] == '-' || b[0] == '-':
		return bytes.Compare(a, b) // the sign sorts before the digits
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), bytes.Compare(a, b))
}

func compareDecimals(a, b []byte) int {
	// The one possible error is overflow, which gives an infinity of the right sign.
	x, _ := strconv.ParseFloat(string(a), 64)
	y, _ := strconv.ParseFloat(string(b), 64)
	return cmp.Compare(x, y)
}
