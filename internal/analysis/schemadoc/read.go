package schemadoc

import (
	"io"
	"slices"

	"hitucc/internal/base/jsonfile"
	"hitucc/internal/base/names"
)

// Read reads the document at a path, of which "-" means stdin, for an export. It is Parse, but also sees to it
// that all links name listed tables and columns. A table that lists no columns is given those that its rules name.
func Read(path string, stdin io.Reader, warn func(string)) (*Schema, error) {
	f, err := jsonfile.Open(path, stdin)
	if err != nil {
		return nil, err
	}
	s, err := Parse(f, warn)
	if err != nil {
		return nil, err
	}
	for i, mentions := range s.Mentions() {
		if err := s.Tables[i].listColumns(f, mentions); err != nil {
			return nil, err
		}
	}
	for i := range s.Tables {
		t := &s.Tables[i]
		for k, c := range t.Columns {
			if ParseType(c.Type).Kind == Text && names.Letters(c.Type) != string(Text) {
				warn(f.Where(TablePlace(i).Member("columns").Item(k).Member("type")) + ": the type " + names.Quote(c.Type) + " is not known; write one such as integer, numeric(9,2) or date")
			}
		}
		stale := func(link ForeignKey) bool { return s.isStale(t, link) }
		t.NearLinks, t.OtherLinks = slices.DeleteFunc(t.NearLinks, stale), slices.DeleteFunc(t.OtherLinks, stale)
	}
	return s, nil
}

func (t *Table) listColumns(f *jsonfile.File, mentions []Mention) error {
	listed := t.ColumnNames()
	for _, m := range mentions {
		switch {
		case t.ColumnIndex(m.Name) >= 0:
		case len(listed) > 0:
			return f.Errorf(m.Place, `the table %s has no %s in its "columns"; %s`, names.Quote(t.Name), names.Quote(m.Name), names.Suggest(listed, m.Name, "columns"))
		default:
			t.Columns = append(t.Columns, Column{Name: m.Name})
		}
	}
	return nil
}

// isStale reports whether a link that is no rule has lost its table or a column to an edit.
func (s *Schema) isStale(t *Table, link ForeignKey) bool {
	lacks := func(t *Table, columns []string) bool {
		distinct := slices.Compact(slices.Sorted(slices.Values(columns)))
		return len(distinct) != max(1, len(link.Columns), len(link.References)) || slices.ContainsFunc(columns, func(name string) bool { return t.ColumnIndex(name) < 0 })
	}
	parent := s.TableIndex(link.Table)
	return parent < 0 || lacks(t, link.Columns) || lacks(&s.Tables[parent], link.References)
}

// Parse validates a document that people may have edited, or written from nothing, and fills
// in what they may leave out. A key may name a column that its table does not list, and a foreign key may
// refer to columns that are no key. It warns of the unknown fields that it passes over.
func Parse(f *jsonfile.File, warn func(string)) (*Schema, error) {
	head, err := ReadHead(f)
	if err != nil {
		return nil, err
	}
	if head.Format != "" && head.Format != Format {
		return nil, f.Errorf("/format", "this is no schema: its format is %s, not %q; name a document that hitucc schema or hitucc split wrote", names.Quote(head.Format), Format)
	}
	if err := head.CheckVersion(f, Version); err != nil {
		return nil, err
	}
	s, err := jsonfile.Decode[Schema](f)
	if err != nil {
		return nil, err
	}
	ignored, err := judgeUnknowns(f)
	if err == nil {
		err = validate(f, &s)
	}
	if err != nil {
		return nil, err
	}
	for _, text := range ignored {
		warn(text)
	}
	s.Format, s.Version = Format, Version
	return &s, nil
}

// Mention is a name in a document.
type Mention struct {
	Name  string
	Place jsonfile.Place
}

// TablePlace returns where a document has a table.
func TablePlace(table int) jsonfile.Place { return jsonfile.Place("/tables").Item(table) }

// TableIndex returns the index of the table with a name, or -1.
func (s *Schema) TableIndex(name string) int {
	return slices.IndexFunc(s.Tables, func(t Table) bool { return t.Name == name })
}

// Mentions returns for each table of a valid document where rules name its columns.
func (s *Schema) Mentions() [][]Mention {
	all := make([][]Mention, len(s.Tables))
	add := func(table int, list jsonfile.Place, columns []string) {
		for i, name := range columns {
			all[table] = append(all[table], Mention{name, list.Item(i)})
		}
	}
	for i, t := range s.Tables {
		for _, rule := range t.OwnRules() {
			if at := TablePlace(i) + rule.Place; rule.Kind == KindNotNull {
				all[i] = append(all[i], Mention{rule.Columns[0], at})
			} else {
				add(i, at, rule.Columns)
			}
		}
	}
	for i, t := range s.Tables {
		for k, link := range t.ForeignKeys {
			at := TablePlace(i).Member("foreign_keys").Item(k)
			add(i, at.Member("columns"), link.Columns)
			add(s.TableIndex(link.Table), at.Member("references"), link.References)
		}
	}
	return all
}
