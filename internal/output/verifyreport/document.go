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

// DefaultShown is how many groups of a finding are shown unless the user says otherwise.
const DefaultShown = 10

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

// describer shows at most so many groups of a finding, and as many variants and
// rows of a group, though never fewer of those than by default.
type describer struct {
	table *encode.Table
	shown int
}

// WriteJSON writes findings about a table, each with at most so many groups.
func WriteJSON(w io.Writer, t *encode.Table, findings []verify.Finding, shown int) error {
	return output.JSON{Indent: true}.Write(w, describe(t, findings, shown))
}

func describe(t *encode.Table, findings []verify.Finding, shown int) document {
	d := describer{t, shown}
	doc := document{Version: documentVersion, Rows: t.Rows, Holds: verify.Verdict(findings) == nil}
	for i := range findings {
		doc.Checks = append(doc.Checks, d.check(&findings[i]))
	}
	return doc
}

func (d describer) check(f *verify.Finding) check {
	c := check{
		Kind: "key", Columns: namesOf(d.table, f.Columns), Dependents: namesOf(d.table, f.Dependents), Holds: f.Holds(), Minimal: f.Minimal(),
		Remove: f.Remove, Offending: len(f.Groups.Rows) + len(f.NullRows), GroupCount: f.Groups.Len(), Groups: []group{},
	}
	if len(f.Dependents) > 0 {
		c.Kind = "fd"
	}
	if f.Holds() {
		c.Enough = namesOf(d.table, f.Enough)
	}
	if len(f.NullRows) > 0 {
		c.Nulls = &nulls{namesOf(d.table, f.NullColumns), d.sample(f.NullRows)}
	}
	for _, rows := range f.Largest(d.shown) {
		g := d.group(rows, f.Columns)
		if len(f.Dependents) > 0 {
			variants := f.Variants(rows)
			g.VariantCount = len(variants)
			for _, variant := range variants[:min(len(variants), max(d.shown, DefaultShown))] {
				g.Variants = append(g.Variants, d.group(variant, f.Dependents))
			}
		}
		c.Groups = append(c.Groups, g)
	}
	return c
}

func (d describer) group(rows []uint32, columns []int) group {
	g := group{Values: make([]*string, len(columns)), sample: d.sample(rows)}
	for i, position := range columns {
		if column := d.table.Column(position); !column.IsNull(int(rows[0])) {
			g.Values[i] = new(names.Valid(string(column.Value(int(rows[0])))))
		}
	}
	return g
}

func (d describer) sample(rows []uint32) sample {
	s := sample{Rows: len(rows)}
	for _, row := range rows[:min(len(rows), max(d.shown, DefaultShown))] {
		s.Places = append(s.Places, output.PlaceOf(d.table, row))
	}
	return s
}

func namesOf(t *encode.Table, positions []int) []string {
	return names.Map(names.At(t.Names, positions), names.Valid)
}
