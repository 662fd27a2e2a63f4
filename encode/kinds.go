package encode

// In JSON the string "7" is not the number 7, so a value's bytes must give its kind.
// A value that is no string stands as its JSON text. A string stands as its content,
// behind a mark if it starts as JSON text might. The bytes thus depend on the value
// alone, and tables that were read apart can be compared by them. Prepared tables
// store them, so the rule for the mark must never change.

import (
	"bytes"
	"iter"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Spelling says whether a column's values carry their kind, and how to show them.
// Of two parts of a column, the greater spelling serves for both.
type Spelling uint8

const (
	// Plain values are their text.
	Plain Spelling = iota
	// Marked values are JSON values. A string is shown without quotes.
	Marked
	// Quoted values have the bytes of Marked ones, but some text occurs as two kinds.
	// So a string that is valid JSON is shown in quotes.
	Quoted
)

// stringMark is in no UTF-8 text.
const stringMark = 0xff

// AppendString appends the value of a JSON string with the given content.
func AppendString(dst, content []byte) []byte {
	if needsMark(content) {
		dst = append(dst, stringMark)
	}
	return append(dst, content...)
}

func needsMark(text []byte) bool {
	if len(text) == 0 {
		return false
	}
	switch first := text[0]; first {
	case stringMark, '"', '[', '{', '-', ' ', '\t', '\r', '\n':
		return true
	case 't', 'f', 'n':
		return bytes.HasPrefix(text, []byte("true")) || bytes.HasPrefix(text, []byte("false")) || bytes.HasPrefix(text, []byte("null"))
	default:
		return '0' <= first && first <= '9'
	}
}

func hasMark(value []byte) bool { return len(value) > 0 && value[0] == stringMark }

// IsString tells the values of a column that is not Plain apart by kind.
func IsString(value []byte) bool { return hasMark(value) || !needsMark(value) }

// Text returns what people see of a value's bytes. The caller must not change it.
// Different values may have one text, so only the bytes serve for comparing.
func (s Spelling) Text(value []byte) []byte {
	if s == Plain || !hasMark(value) {
		return value
	}
	if s == Quoted && jsontext.Value(value[1:]).IsValid(jsontext.AllowInvalidUTF8(true)) {
		return strconv.AppendQuote(nil, string(value[1:]))
	}
	return value[1:]
}

// Text returns what people see of a code's value. The caller must not change it.
func (c *Column) Text(code int) []byte { return c.Spelling.Text(c.Values.At(code)) }

// QuoteIfMixed makes a Marked column Quoted if some text occurs in it both as a
// string and as another kind, and returns that text. Otherwise it returns nil.
func (c *Column) QuoteIfMixed() []byte {
	if c.Spelling != Marked {
		return nil
	}
	var strings, others int
	for code := range c.Values.Len() {
		switch {
		case code == c.Null:
		case IsString(c.Values.At(code)):
			strings++
		default:
			others++
		}
	}
	if strings == 0 || others == 0 {
		return nil
	}
	texts := func(ofStrings bool) iter.Seq[[]byte] {
		return func(yield func([]byte) bool) {
			for code := range c.Values.Len() {
				if value := c.Values.At(code); code != c.Null && IsString(value) == ofStrings && !yield(Marked.Text(value)) {
					return
				}
			}
		}
	}
	fewer := make(map[string]bool, min(strings, others))
	for text := range texts(strings <= others) {
		fewer[string(text)] = true
	}
	for text := range texts(strings > others) {
		if fewer[string(text)] {
			c.Spelling = Quoted
			return text
		}
	}
	return nil
}

// valuesOf returns the values of every kind that have a text.
func (s Spelling) valuesOf(text []byte) []string {
	switch {
	case s == Plain || !needsMark(text):
		return []string{string(text)}
	case hasMark(text):
		return []string{string(AppendString(nil, text))}
	default:
		return []string{string(text), string(AppendString(nil, text))}
	}
}

// valueNormaliser gives the normal form of a value: that of its text, with its kind kept.
type valueNormaliser struct {
	normaliser
	spelling Spelling
	marked   []byte
}

// value returns the value itself, a part of it, or memory that the next call reuses.
func (s *valueNormaliser) value(value []byte) []byte {
	if s.spelling == Plain || !IsString(value) {
		return s.normalise(value)
	}
	s.marked = AppendString(s.marked[:0], s.normalise(Marked.Text(value)))
	return s.marked
}
