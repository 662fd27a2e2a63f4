// Package profilereport writes a profile as text and as JSON, and holds the
// sentences that the text shares with the page.
package profilereport

import (
	"io"
	"slices"

	"hitucc/internal/analysis/profile"
	"hitucc/internal/base/names"
	"hitucc/internal/output"
)

// WriteJSON writes the whole report.
func WriteJSON(w io.Writer, r *profile.Report) error {
	valid := *r // JSON would make one value of all that are not UTF-8
	valid.Columns = slices.Clone(r.Columns)
	for i := range valid.Columns {
		c := &valid.Columns[i]
		c.Except, c.Commonest = names.Valid(c.Except), slices.Clone(c.Commonest)
		for j := range c.Commonest {
			c.Commonest[j].Text = names.Valid(c.Commonest[j].Text)
		}
	}
	if r.Representatives != nil {
		valid.Representatives = validRepresentatives(*r.Representatives)
	}
	return output.JSON{Indent: true, EscapeHTML: true}.Write(w, valid)
}
