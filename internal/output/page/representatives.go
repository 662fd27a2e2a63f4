package page

import (
	"fmt"
	"slices"

	"hitucc/internal/analysis/profile"
	"hitucc/internal/output/profilereport"
)

// rowsAcross is the most rows that stand side by side, which is what fits a printed page.
const rowsAcross = 5

// representatives is the section on the rows that show the table.
type representatives struct {
	About         []string
	AboutFarthest string
	// Each element of Tables, and Farthest, is a few rows side by side.
	Tables   []rowTable
	Farthest rowTable
}

// A rowTable is turned on its side: each column of the input has a line.
type rowTable struct {
	Columns []shownColumn
	Rows    []shownRow
}

type shownColumn struct {
	Name    string
	LeftOut bool
}

type shownRow struct {
	Title, About string
	Values       []shownValue
}

type shownValue struct {
	Text string
	Null bool
	// Nearest is set in a far row, if its representative has this other value.
	Nearest *shownValue
}

// newRepresentatives returns nil if none were asked for.
func newRepresentatives(report *profile.Report) *representatives {
	r := report.Representatives
	if r == nil {
		return nil
	}
	columns, index := make([]shownColumn, len(report.Columns)), map[string]int{}
	for i, c := range report.Columns {
		columns[i].Name, index[c.Name] = c.Name, i
	}
	for _, name := range r.LeftOut {
		columns[index[name]].LeftOut = true
	}
	section := &representatives{
		About: profilereport.AboutRepresentatives(report), AboutFarthest: profilereport.AboutFarthest(r), Farthest: rowTable{Columns: columns},
	}
	rows := make([]shownRow, len(r.Rows))
	for i, row := range r.Rows {
		rows[i] = shownRow{fmt.Sprintf("%d. %s", i+1, row.Place), profilereport.StandsFor(row, report.Rows), showValues(row.Row)}
	}
	for some := range slices.Chunk(rows, rowsAcross) {
		section.Tables = append(section.Tables, rowTable{columns, some})
	}
	for _, far := range r.Farthest {
		values := showValues(far.Row)
		for _, name := range far.DiffersIn {
			values[index[name]].Nearest = &rows[far.Nearest].Values[index[name]]
		}
		section.Farthest.Rows = append(section.Farthest.Rows, shownRow{far.Place, profilereport.Differs(far), values})
	}
	return section
}

func showValues(row profile.Row) []shownValue {
	values := make([]shownValue, len(row.Values))
	for i, value := range row.Values {
		if values[i].Null = value == nil; value != nil {
			values[i].Text = profile.Excerpt([]byte(*value))
		}
	}
	return values
}
