package output

import (
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hitucc/encode"
	"hitucc/internal/base/names"
)

// CSV writes rows of a table so that a spreadsheet takes every field as text.
// All of the table's columns must be coded.
type CSV struct {
	// Marked counts the fields that got an apostrophe.
	Marked int

	out    *csv.Writer
	table  *encode.Table
	record []string
}

// NewCSV writes the header, which starts with the names of any leading fields.
func NewCSV(w io.Writer, t *encode.Table, leading ...string) *CSV {
	c := &CSV{out: csv.NewWriter(w), table: t, record: slices.Concat(leading, t.Names)}
	c.write()
	return c
}

// Row writes a row of the table after its leading fields.
func (c *CSV) Row(row int, leading ...string) {
	c.record = append(c.record[:0], leading...)
	for i := range c.table.Columns {
		c.record = append(c.record, string(c.table.Columns[i].Value(row)))
	}
	c.write()
}

func (c *CSV) write() {
	for i, field := range c.record {
		if c.record[i] = InertField(field); c.record[i] != field {
			c.Marked++
		}
	}
	_ = c.out.Write(c.record) // the writer keeps its error
}

// Flush ends the file, and returns the first error of writing it.
func (c *CSV) Flush() error {
	c.out.Flush()
	return c.out.Error()
}

// cellEnds end a cell in a spreadsheet that splits at semicolons or tabs, as in much
// of Europe. A field's quotes do not help, since there they stand inside a cell.
const cellEnds = ";\t\r\n"

// notProse tells a formula within a value from a list item or a phone number, which
// must stay as they are. Without these a formula can call or fetch nothing.
const notProse = "=＝(（|!"

var cell = regexp.MustCompile("[^" + cellEnds + "]+")

// InertField puts an apostrophe before each part of a CSV field that a spreadsheet
// could run as a formula.
func InertField(field string) string {
	marked := field
	if end := strings.IndexAny(field, cellEnds); end >= 0 {
		marked = field[:end] + cell.ReplaceAllStringFunc(field[end:], func(part string) string {
			if isFormula(strings.TrimLeft(part, `"`)) && strings.ContainsAny(part, notProse) {
				return "'" + part
			}
			return part
		})
	}
	if isFormula(field) {
		return "'" + marked
	}
	return marked
}

// isFormula reports whether a spreadsheet could run a cell. A negative number is no formula.
func isFormula(text string) bool {
	start := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	first, _ := utf8.DecodeRuneInString(start)
	formula := strings.ContainsRune(names.FormulaSigns, first) || strings.HasPrefix(text, "\t") || strings.HasPrefix(text, "\r")
	return formula && !isNegativeNumber(text)
}

func isNegativeNumber(field string) bool {
	digits, negative := strings.CutPrefix(field, "-")
	digits = strings.Replace(digits, ".", "", 1)
	return negative && digits != "" && strings.Trim(digits, "0123456789") == ""
}
