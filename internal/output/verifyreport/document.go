// Package verifyreport writes what became of checked rules: as text, as JSON, and
// as a CSV file of the offending rows.
package verifyreport

import (
	"io"

	"hitucc/encode"
	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/names"
	"hitucc/internal/output"
)

// documentVersion changes only if a field's meaning does. Fields may be added.
const documentVersion = 1

// document is the JSON result, and what the text is written from.
type document struct {
	Version int     `json:"version"`
	Rows    int     `json:"rows"`
	Holds   bool    `json:"holds"`
	Checks  []check `json:"checks"`
}

type check struct {
	Kind       string   `json:"kind"` // "key" or "fd"
	Columns    []string `json:"columns"`
	Dependents []string `json:"dependents,omitempty"`
	Holds      bool     `json:"holds"`
	Minimal    bool     `json:"minimal"`
	Enough     []string `json:"minimal_columns,omitzero"`
	Remove     int      `json:"rows_to_remove"`
	Offending  int      `json:"offending_rows"`
	GroupCount int      `json:"group_count"`
	Groups     []group  `json:"groups"`
	Nulls      *nulls   `json:"nulls,omitempty"`
}

// group is rows that share Values.
type group struct {
	Values []*string `json:"values"` // nil for null
	sample
	// The variants of a dependency's group share the values of its dependents.
	VariantCount int     `json:"variant_count,omitempty"`
	Variants     []group `json:"variants,omitempty"`
}

type nulls struct {
	Columns []string `json:"columns"`
	sample
}

// sample counts rows, and places the first few.
type sample struct {
	Rows   int            `json:"rows"`
	Places []output.Place `json:"places"`
}

// describer looks up the rows that a report lists.
type describer struct {
	table *encode.Table
	names []string // of its columns, as the output spells them
}

// WriteJSON writes a report for programs.
func WriteJSON(w io.Writer, r *verify.Report) error {
	return output.JSON{Indent: true}.Write(w, describe(r, names.AllValid(r.Table.Names)))
}

func describe(r *verify.Report, spelt []string) document {
	d := describer{r.Table, spelt}
	doc := document{Version: documentVersion, Rows: r.Rows, Holds: r.Verdict() == nil}
	for i := range r.Summaries {
		doc.Checks = append(doc.Checks, d.check(&r.Summaries[i]))
	}
	return doc
}

func (d describer) check(s *verify.Summary) check {
	c := check{
		Kind: "key", Columns: names.At(d.names, s.Columns), Dependents: names.At(d.names, s.Dependents), Holds: s.Holds(), Minimal: s.Minimal(),
		Remove: s.Remove, Offending: s.Offending, GroupCount: s.GroupCount, Groups: []group{},
	}
	if len(s.Dependents) > 0 {
		c.Kind = "fd"
	}
	if s.Holds() {
		c.Enough = names.At(d.names, s.Enough)
	}
	if s.Nulls.Rows > 0 {
		c.Nulls = &nulls{names.At(d.names, s.NullColumns), d.sample(s.Nulls)}
	}
	for _, shown := range s.Groups {
		g := d.group(shown.Sample, s.Columns)
		g.VariantCount = shown.VariantCount
		for _, variant := range shown.Variants {
			g.Variants = append(g.Variants, d.group(variant, s.Dependents))
		}
		c.Groups = append(c.Groups, g)
	}
	return c
}

func (d describer) group(rows verify.Sample, columns []int) group {
	g := group{Values: make([]*string, len(columns)), sample: d.sample(rows)}
	for i, position := range columns {
		if column := d.table.Column(position); !column.IsNull(rows.First[0]) {
			g.Values[i] = new(names.Valid(string(column.Value(rows.First[0]))))
		}
	}
	return g
}

func (d describer) sample(rows verify.Sample) sample {
	s := sample{Rows: rows.Rows}
	for _, row := range rows.First {
		s.Places = append(s.Places, output.PlaceOf(d.table, uint32(row)))
	}
	return s
}
