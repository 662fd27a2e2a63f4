// Package verifyreport writes what became of checked rules: as text, as JSON, and
// as a CSV file of the offending rows.
package verifyreport

import (
	"cmp"
	"io"
	"slices"

	"hitucc/encode"
	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/names"
	"hitucc/internal/output"
)

// documentVersion changes only if a field's meaning does. Fields may be added.
const documentVersion = 1

// document is the JSON result, and what the text is written from.
type document struct {
	Version int `json:"version"`
	Rows    int `json:"rows"`
	// DistinctRows is set if repeated rows were dropped, and Tables for a schema.
	DistinctRows int     `json:"distinct_rows,omitempty"`
	Tables       []table `json:"tables,omitempty"`
	Holds        bool    `json:"holds"`
	Checks       []check `json:"checks"`
}

type table struct {
	Name string `json:"name"`
	Rows int    `json:"rows"`
}

// The kinds of a check, beside those of a schema's rules.
const (
	kindKey        = "key"
	kindDependency = "fd"
)

type check struct {
	Table      string   `json:"table,omitempty"`
	Kind       string   `json:"kind"`
	Columns    []string `json:"columns"`
	Dependents []string `json:"dependents,omitempty"`
	Parent     string   `json:"parent,omitempty"`
	References []string `json:"references,omitempty"`
	Holds      bool     `json:"holds"`
	Minimal    *bool    `json:"minimal,omitempty"` // nil if it was not tested
	Enough     []string `json:"minimal_columns,omitzero"`
	Remove     int      `json:"rows_to_remove"`
	Tolerance  int      `json:"tolerance_rows,omitempty"`
	Offending  int      `json:"offending_rows"`
	GroupCount int      `json:"group_count"`
	Groups     []group  `json:"groups"`
	Nulls      *nulls   `json:"nulls,omitempty"`

	report *verify.Report
}

func (c *check) fromFile() bool { return c.Minimal == nil }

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

// WriteJSON writes reports for programs: that of one table, or those of a schema's tables.
func WriteJSON(w io.Writer, reports ...*verify.Report) error {
	return output.JSON{Indent: true}.Write(w, describe(reports, names.AllValid))
}

func describe(reports []*verify.Report, spell func(header []string) []string) document {
	doc := document{Version: documentVersion, Holds: verify.Verdict(reports...) == nil}
	for _, r := range reports {
		if doc.Rows += r.Rows + r.Repeats; r.Repeats > 0 {
			doc.DistinctRows = r.Rows
		}
		if r.Name != "" {
			doc.Tables = append(doc.Tables, table{r.Name, r.Rows})
		}
		d := describer{r.Table, spell(r.Table.Names)}
		doc.Checks = slices.Grow(doc.Checks, len(r.Summaries))
		for i := range r.Summaries {
			c := d.check(&r.Summaries[i])
			c.Table, c.report = r.Name, r
			doc.Checks = append(doc.Checks, c)
		}
	}
	return doc
}

// rule returns a check that says only what was checked.
func rule(o *verify.Outcome, spelt []string) check {
	c := check{
		Kind: cmp.Or(o.Kind, kindKey), Columns: names.At(spelt, o.Columns), Dependents: names.At(spelt, o.Dependents),
		Parent: o.Parent, References: o.References,
	}
	if len(o.Dependents) > 0 {
		c.Kind = kindDependency
	}
	return c
}

func (d describer) check(s *verify.Summary) check {
	c := rule(&s.Outcome, d.names)
	c.Holds, c.Remove, c.Tolerance, c.Offending, c.GroupCount, c.Groups = s.Holds(), s.Remove, s.Tolerance, s.Offending, s.GroupCount, []group{}
	if !s.FromFile {
		if c.Minimal = new(s.Minimal()); s.Holds() {
			c.Enough = names.At(d.names, s.Enough)
		}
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
