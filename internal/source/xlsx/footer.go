package xlsx

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"slices"

	"hitucc/encode"
	"hitucc/internal/source/footer"
)

// findFooter sets the first row that SkipFooter drops. That takes a pass of its own, so
// that a footer's cells neither widen the table nor fail for a formula without a result.
func (s *scanner) findFooter(sheet string) error {
	var filled []int
	left := s.book.left
	err := s.walk(sheet, func(cell xml.StartElement) error {
		if !slices.Contains(filled[max(0, len(filled)-1):], s.row) && !s.isBlank(attribute(cell, "t")) {
			filled = append(filled, s.row)
		}
		return nil
	})
	if err == nil && len(filled) > 0 {
		s.footer = filled[max(0, len(filled)-s.grid.SkipFooter)]
		s.row, s.book.left = 0, left
	}
	return err
}

// isBlank reports whether the cell that was read holds only spaces.
func (s *scanner) isBlank(kind string) bool {
	text := s.cell.stored(kind)
	if kind == "s" {
		_, text, _ = s.shared(text) // the second pass reports a missing text
	}
	return len(text) > 0 && len(bytes.TrimSpace(text)) == 0
}

// footerNotice points out a table's last rows if they look like totals or notes.
func (g *grid) footerNotice(t *encode.Table) []string {
	const sampleRows = 200
	notes, first, row := 0, 0, t.Rows-1
	for ; row >= 0 && notes <= footer.MostLines && footer.KindOfRow(t, row) != footer.Data; row-- {
		if footer.KindOfRow(t, row) == footer.Note {
			notes, first = notes+1, row
		}
	}
	if notes == 0 || notes > footer.MostLines || row < 0 {
		return nil
	}
	kinds := make([]footer.Kind, min(t.Rows, sampleRows))
	for row := range kinds {
		kinds[row] = footer.KindOfRow(t, row)
	}
	if footer.NotesAreUsual(kinds) {
		return nil
	}
	_, number := t.Origins.Of(first)
	return []string{footer.Notice(fmt.Sprintf("%s: row %d", g.place, number), g.SkipFooter+notes)}
}
