package verify

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"hitucc/encode"
	"hitucc/internal/core/groups"
	"hitucc/internal/output/keyreport"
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
	Rows   int     `json:"rows"`
	Places []place `json:"places"`
}

type place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// describer shows at most so many groups of a finding, and as many variants and
// rows of a group, though never fewer of those than by default.
type describer struct {
	table *encode.Table
	shown int
}

func writeJSON(w io.Writer, t *encode.Table, findings []Finding, shown int) error {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(describe(t, findings, shown)); err != nil {
		return err
	}
	_, err := io.WriteString(w, keyreport.PrintableJSON(encoded.String()))
	return err
}

func describe(t *encode.Table, findings []Finding, shown int) document {
	d := describer{t, shown}
	doc := document{Version: documentVersion, Rows: t.Rows, Holds: Verdict(findings) == nil}
	for i := range findings {
		doc.Checks = append(doc.Checks, d.check(&findings[i]))
	}
	return doc
}

func (d describer) check(f *Finding) check {
	c := check{
		Kind: "key", Columns: namesOf(d.table, f.Columns), Dependents: namesOf(d.table, f.Dependents), Holds: f.Holds(), Minimal: f.Minimal(),
		Remove: f.Remove, Offending: len(f.Groups.Rows) + len(f.NullRows), GroupCount: f.Groups.Len(), Groups: []group{},
	}
	if f.dependent != nil {
		c.Kind = "fd"
	}
	if f.Holds() {
		c.Enough = namesOf(d.table, f.Enough)
	}
	if len(f.NullRows) > 0 {
		c.Nulls = &nulls{namesOf(d.table, f.NullColumns), d.sample(f.NullRows)}
	}
	for _, rows := range largest(f.Groups, d.shown) {
		g := d.group(rows, f.Columns)
		if f.dependent != nil {
			variants := f.variants(rows)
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
			g.Values[i] = new(keyreport.ValidText(string(column.Value(int(rows[0])))))
		}
	}
	return g
}

func (d describer) sample(rows []uint32) sample {
	s := sample{Rows: len(rows)}
	for _, row := range rows[:min(len(rows), max(d.shown, DefaultShown))] {
		s.Places = append(s.Places, placeOf(d.table, row))
	}
	return s
}

func placeOf(t *encode.Table, row uint32) place {
	file, line := t.Origins.Of(int(row))
	return place{t.Origins.Files[file], line}
}

func namesOf(t *encode.Table, positions []int) []string {
	list := make([]string, len(positions))
	for i, position := range positions {
		list[i] = keyreport.ValidText(t.Names[position])
	}
	return list
}

// largerFirst orders sets of ascending rows by size, and then by their first row.
func largerFirst(a, b []uint32) int {
	return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a[0], b[0]))
}

// largest returns the first n groups by largerFirst, without sorting all.
func largest(g *groups.Groups, n int) [][]uint32 {
	var best [][]uint32
	var bar []uint32 // the best group that has been dropped
	for i := range g.Len() {
		if rows := g.Group(i); bar == nil || largerFirst(rows, bar) < 0 {
			best = append(best, rows)
		}
		if len(best)/2 > n {
			slices.SortFunc(best, largerFirst)
			best, bar = best[:n], best[n]
		}
	}
	slices.SortFunc(best, largerFirst)
	return best[:min(n, len(best))]
}

// variants splits a dependency's group by the values of the dependents.
func (f *Finding) variants(rows []uint32) [][]uint32 {
	byCode := map[uint32][]uint32{}
	for _, row := range rows {
		code := f.dependent.At(int(row))
		byCode[code] = append(byCode[code], row)
	}
	return slices.SortedFunc(maps.Values(byCode), largerFirst)
}
