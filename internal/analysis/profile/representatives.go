package profile

import (
	"slices"

	"hitucc/encode"
	"hitucc/internal/analysis/profile/kcenter"
	"hitucc/internal/core/codes"
)

const (
	// MaxRepresentatives is more than anyone reads. Each costs a pass over the table.
	MaxRepresentatives = 1000
	// A column is nearly unique if its distinct count is over NearlyUniquePercent of the rows.
	NearlyUniquePercent = 90

	farthestRows = 5
)

// Representatives are rows such that every row is near one of them. The distance of two rows is the
// number of columns in which they differ, apart from those left out. All figures are exact.
type Representatives struct {
	// LeftOut are the nearly unique columns, unless all but the constants are: then AllNearlyUnique is set.
	LeftOut         []string `json:"left_out_columns"`
	AllNearlyUnique bool     `json:"-"`
	// Radius is the greatest distance of any row to its representative, and AtRadius how many rows are that far.
	Radius   int `json:"radius"`
	AtRadius int `json:"rows_at_radius"`
	// LimitReached says that more were asked for and could be had, but for MaxRepresentatives.
	LimitReached bool `json:"limit_reached"`
	// Stopped says that a stop has left them fewer than were asked for.
	Stopped bool             `json:"-"`
	Rows    []Representative `json:"rows"`
	// Farthest has the first few of the rows that are farthest from their representatives.
	Farthest []FarRow `json:"farthest"`
}

// Row is a row of the table, and where it stands in the input.
type Row struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Place says the same in words.
	Place string `json:"-"`
	// Values has an element for each of Report.Columns, which is nil for null.
	Values []*string `json:"values"`

	index int
}

// Representative is a row that stands for those to which it is the nearest, itself among them.
type Representative struct {
	Row
	StandsFor int `json:"stands_for_rows"`
	Radius    int `json:"radius"`
}

// FarRow is a row, and how it differs from its representative.
type FarRow struct {
	Row
	// Nearest is an index into Representatives.Rows.
	Nearest   int      `json:"nearest"`
	DiffersIn []string `json:"differs_in"`
}

// pickRepresentatives runs while the other ranks serve kcenter, and so even if none are asked for.
// It leaves the rows to be placed.
func (d described) pickRepresentatives(k *counts, own []codes.Vector, asked int) *Representatives {
	r := &Representatives{LeftOut: []string{}, Rows: []Representative{}, Farthest: []FarRow{}}
	all := d.report.Columns
	compared := slices.DeleteFunc(slices.Clone(all), d.nearlyUnique)
	if len(compared) < len(all) && !slices.ContainsFunc(compared, func(c Column) bool { return !c.Constant }) {
		r.AllNearlyUnique, compared = true, all
	}
	p := d.problem(compared, min(asked, MaxRepresentatives))
	found := kcenter.Find(k.comm, d.folded.columns, own, p, k.threads, k.overdue)
	if asked == 0 {
		return nil
	}

	for _, c := range all {
		if d.nearlyUnique(c) && !r.AllNearlyUnique {
			r.LeftOut = append(r.LeftOut, c.Name)
		}
	}
	r.Radius, r.AtRadius = found.Radius(), found.AtRadius
	if r.Radius > 0 {
		r.Stopped = len(found.Centres) < p.K
		r.LimitReached = !r.Stopped && asked > p.K
	}
	for _, centre := range found.Centres {
		r.Rows = append(r.Rows, Representative{Row: d.row(centre.Row), StandsFor: centre.Rows, Radius: centre.Radius})
	}
	for _, far := range found.Farthest {
		row := FarRow{Row: d.row(far.Row), Nearest: far.Centre}
		for _, c := range compared {
			if v := &d.table.Column(c.Position).Codes; v.At(far.Row) != v.At(found.Centres[far.Centre].Row) {
				row.DiffersIn = append(row.DiffersIn, c.Name)
			}
		}
		r.Farthest = append(r.Farthest, row)
	}
	return r
}

func (d described) nearlyUnique(c Column) bool {
	return !c.Constant && 100*c.Distinct > NearlyUniquePercent*d.table.Rows
}

// problem is over the folded columns, where one counts for all its twins. Twins have the same codes.
func (d described) problem(compared []Column, k int) kcenter.Problem {
	n := len(d.folded.columns)
	p := kcenter.Problem{Rows: d.table.Rows, Weights: make([]int, n), Ideal: make([]uint32, n), K: k, Farthest: farthestRows}
	for _, c := range compared {
		if i, ok := d.folded.of[c.Position]; ok {
			p.Weights[i]++
			if c.TwinOf == "" { // a twin may have null where this has a value
				p.Ideal[i] = c.typicalCode
			}
		}
	}
	return p
}

func (d described) row(index int) Row {
	row := Row{Values: make([]*string, len(d.report.Columns)), index: index}
	for i, c := range d.report.Columns {
		if column := d.table.Column(c.Position); !column.IsNull(index) {
			row.Values[i] = new(string(column.Value(index)))
		}
	}
	return row
}

// place says where each row stands in the input.
func (r *Representatives) place(origins *encode.Origins, inWords func(*encode.Origins, uint32) string) {
	set := func(row *Row) {
		file, line := origins.Of(row.index)
		row.File, row.Line, row.Place = origins.Files[file], line, inWords(origins, uint32(row.index))
	}
	for i := range r.Rows {
		set(&r.Rows[i].Row)
	}
	for i := range r.Farthest {
		set(&r.Farthest[i].Row)
	}
}
