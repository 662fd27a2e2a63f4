package prepared

// Format 1 stores JSON values without their kinds. A string stands as its content,
// but in quotes if it is valid JSON and the rows read with it held some text as
// two kinds. So a stored 7 may be the number or the string.

import (
	"bytes"
	"slices"
	"strconv"

	"hitucc/encode"
	"hitucc/internal/base/fault"
)

// spellingsOf returns what a version of these columns records: nil if none has kinds.
func spellingsOf(columns []encode.Column) []encode.Spelling {
	if !slices.ContainsFunc(columns, func(c encode.Column) bool { return c.Spelling != encode.Plain }) {
		return nil
	}
	spellings := make([]encode.Spelling, len(columns))
	for i := range columns {
		spellings[i] = max(encode.Marked, columns[i].Spelling)
	}
	return spellings
}

// HasKinds reports whether the file tells JSON strings from other values.
func (f *File) HasKinds() bool { return f.spelling == formatWithKinds }

// checkKinds refuses values without kinds for a file that has them.
func (f *File) checkKinds(t *encode.Table) error {
	lacksKinds := func(c encode.Column) bool {
		return c.Spelling == encode.Plain && (c.Codes.Distinct > 1 || c.Codes.Distinct == 1 && c.Null == encode.NoNull)
	}
	if f.HasKinds() && slices.ContainsFunc(t.Columns, lacksKinds) {
		return fault.Inputf("the rows come from a prepared table of format 1, which does not tell strings from numbers as %s does; give them as JSON Lines", f.name)
	}
	return nil
}

// spellLike returns a column whose values can be compared with stored ones. If those
// have no kinds, a string gets quotes only on a sign that it needs them: the stored
// column has it in quotes, this one has its text as another kind too, or both mix kinds.
func spellLike(stored, c *encode.Column) encode.Column {
	if stored.Spelling != encode.Plain || c.Spelling == encode.Plain {
		return *c
	}
	needsQuotes := quotedStrings(stored)
	if len(needsQuotes) > 0 && c.Spelling == encode.Quoted {
		return respell(c, encode.Quoted.Text)
	}
	for code := range c.Values.Len() {
		value := c.Values.At(code)
		// A string that starts with a quote must not pass for another that gets quotes.
		if text := encode.Marked.Text(value); c.Spelling == encode.Quoted && (len(text) == len(value) || bytes.HasPrefix(text, []byte(`"`))) {
			needsQuotes[string(text)] = true
		}
	}
	return respell(c, func(value []byte) []byte {
		if text := encode.Marked.Text(value); !needsQuotes[string(text)] {
			return text
		}
		return encode.Quoted.Text(value)
	})
}

// quotedStrings returns the strings that a column without kinds has in quotes. If no
// text stands both with and without quotes, the quotes are the strings' own content.
func quotedStrings(stored *encode.Column) map[string]bool {
	quoted := map[string]bool{}
	for code := range stored.Values.Len() {
		if value := stored.Values.At(code); bytes.HasPrefix(value, []byte(`"`)) {
			if text, err := strconv.Unquote(string(value)); err == nil && bytes.Equal(value, encode.Quoted.Text(encode.AppendString(nil, []byte(text)))) {
				quoted[text] = true
			}
		}
	}
	for code := range stored.Values.Len() {
		if quoted[string(stored.Values.At(code))] {
			return quoted
		}
	}
	return map[string]bool{}
}

// respell returns the plain column of the texts that a function gives the values.
func respell(c *encode.Column, textOf func(value []byte) []byte) encode.Column {
	b := encode.NewColumnBuilder(c.Position)
	var recoded []uint32 // codes come in order of first appearance
	for row := range c.Codes.Len() {
		switch code := int(c.Codes.At(row)); {
		case code < len(recoded):
			b.AddCode(recoded[code])
			continue
		case code == c.Null:
			b.AddNull()
		default:
			b.Add(textOf(c.Values.At(code)))
		}
		recoded = append(recoded, b.Last())
	}
	return b.Column()
}
