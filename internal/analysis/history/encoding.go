package history

import (
	"bytes"
	"unicode/utf8"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/source/charset"
	"hitucc/internal/source/prepared"
)

// checkEncoding refuses rows that look as if their encoding had been forgotten:
// they are not UTF-8, and the stored ones are, with more than ASCII in them.
// The same word would count as two values, in a history that cannot be rewritten.
func (u *Update) checkEncoding(t *encode.Table) error {
	column, code := findValue(t, notUTF8)
	if column == nil {
		return nil
	}
	stored, err := u.file.Tables(u.file.Latest(), prepared.Selection{Threads: u.Threads})
	if err != nil {
		return err
	}
	if !hasValue(stored.Exact, notASCII) || hasValue(stored.Exact, notUTF8) {
		return nil
	}
	file, line := t.Origins.Of(int(firstRow(column, code)))
	return fault.Inputf("%s, line %d: %s is not UTF-8, as the values in %s are; name its %s, or give %[5]s utf-8 to take the bytes as they are",
		names.Printable(t.Origins.Files[file]), line, names.Quote(string(column.Values.At(code))), u.Path, option.Encoding)
}

// notUTF8 passes over the bytes that decoding has kept.
func notUTF8(value []byte) bool {
	if utf8.Valid(value) {
		return false
	}
	blurred := charset.Blur(value)
	return blurred == nil || !utf8.Valid(blurred)
}

func notASCII(value []byte) bool {
	return bytes.ContainsFunc(value, func(r rune) bool { return r >= utf8.RuneSelf })
}

func hasValue(t *encode.Table, test func([]byte) bool) bool {
	column, _ := findValue(t, test)
	return column != nil
}

// findValue returns the column and the code of a value that passes a test, or nil.
func findValue(t *encode.Table, test func([]byte) bool) (*encode.Column, int) {
	for i := range t.Columns {
		c := &t.Columns[i]
		for code := range c.Values.Len() {
			if test(c.Values.At(code)) {
				return c, code
			}
		}
	}
	return nil, 0
}
