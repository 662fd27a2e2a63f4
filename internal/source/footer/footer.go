// Package footer tells the totals and notes that end an export from the rows of its
// table. That is a guess, so it drops no line that no option asks to drop.
package footer

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/option"
)

// MostLines is the length of the longest footer that is pointed out.
const MostLines = 100

// Kind is what a row looks like.
type Kind int

// A Note is a total or a remark.
const (
	Data Kind = iota
	Empty
	Note
)

// KindOf judges a row by its cells. Of most rows it looks at two.
func KindOf(cells iter.Seq[[]byte]) Kind {
	var first []byte // that is filled
	columns, filled, indented := 0, 0, false
	for cell := range cells {
		columns++
		if cell = bytes.TrimSpace(cell); len(cell) == 0 {
			continue
		}
		if filled++; filled == 1 {
			first, indented = cell, columns > 1
		}
		if filled == 1 && isLabel(cell) || filled == 2 && isCount(first, cell) {
			return Note
		}
		if filled > 1 && (!indented || !IsAmount(first) || !IsAmount(cell)) {
			return Data
		}
	}
	switch {
	case filled == 0:
		return Empty
	case columns > 2 && indented && IsAmount(first), columns > 1 && bytes.ContainsAny(first, " :") && !isTime(first):
		return Note
	}
	return Data
}

// KindOfRow is KindOf for a row of a table.
func KindOfRow(t *encode.Table, row int) Kind {
	return KindOf(func(yield func([]byte) bool) {
		for i := 0; i < len(t.Columns) && yield(t.Columns[i].Value(row)); i++ {
		}
	})
}

var labels = []string{"total", "totals", "subtotal", "grand total", "sum", "totale", "totaal", "gesamt", "summe", "trailer", "*", "**"}

// isLabel reports whether a cell starts with a word for a total, with SAP's stars for one, or with a count of rows.
func isLabel(cell []byte) bool {
	if number, rest, _ := bytes.Cut(cell, []byte(" ")); isCount(number, rest) {
		return true
	}
	return slices.ContainsFunc(labels, func(label string) bool {
		n := len(label)
		return len(cell) >= n && bytes.EqualFold(cell[:n], []byte(label)) && (len(cell) == n || cell[n] == ' ' || cell[n] == ':')
	})
}

// isCount reports whether a number and the text after it count rows, as in "(5 rows)" and "5 rows selected".
func isCount(number, rest []byte) bool {
	rest, ok := bytes.CutPrefix(rest, []byte("row"))
	rest = bytes.TrimPrefix(rest, []byte("s"))
	return ok && (len(rest) == 0 || bytes.IndexAny(rest, " ()") == 0) && IsAmount(bytes.TrimPrefix(number, []byte("(")))
}

// isTime reports whether a cell is like 2024-05-01 12:00, which alone in a row is a reading that lacks its values.
func isTime(cell []byte) bool {
	before, _, found := bytes.Cut(cell, []byte(":"))
	return found && len(before) > 0 && len(bytes.Trim(before, "0123456789-/. T")) == 0
}

// IsAmount reports whether a cell has digits, and else only the signs that go with numbers.
func IsAmount(cell []byte) bool {
	return bytes.ContainsAny(cell, "0123456789") && len(bytes.Trim(cell, "0123456789.,+-% $€£")) == 0
}

// NotesAreUsual reports whether data follows a note among the first rows of a table.
// Its last rows then tell nothing by looking like notes.
func NotesAreUsual(first []Kind) bool {
	note := slices.Index(first, Note)
	return note >= 0 && slices.Contains(first[note:], Data)
}

// Notice points out a footer that starts at a place, and how many lines to skip.
func Notice(place string, lines int) string {
	return fmt.Sprintf("%s looks like a total or a note below the table, and counts as a row; if it is one, drop the footer with %s %d", place, option.SkipFooter, lines)
}
