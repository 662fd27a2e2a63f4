package page

import (
	"html/template"
	"io"
	"slices"

	"hitucc/internal/analysis/schemadoc"
	"hitucc/internal/output/schematext"
)

// schemaView is what the templates of a schema see.
type schemaView struct {
	*schemadoc.Schema
	Words      *schematext.Words
	Totals     schematext.Totals
	HasRows    bool
	Cards      []*card
	Diagrams   []diagram
	Widest     int // of those
	Unlinked   []*card
	Compared   []comparisons
	Inclusions listed[schemadoc.Inclusion]
}

// card is a table, and what leads to it.
type card struct {
	*schemadoc.Table
	Position  int
	Referrers []link
}

// link is a foreign key, or a near one, with its two tables.
type link struct {
	schemadoc.ForeignKey
	Child, Parent *card
	Near          bool
}

// comparisons are those of one status.
type comparisons struct {
	Status, Meaning string
	Keys            []schematext.Declared
}

// Schema writes the page of a schema document.
func Schema(w io.Writer, s *schemadoc.Schema) error {
	v := schemaView{
		Schema: s, Words: schematext.NewWords(s), Totals: schematext.Count(s),
		HasRows: schematext.HasRows(s), Inclusions: list(s.Inclusions),
	}
	cards := map[string]*card{}
	for i := range s.Tables {
		v.Cards = append(v.Cards, &card{Table: &s.Tables[i], Position: i})
		cards[s.Tables[i].Name] = v.Cards[i]
	}
	var links []link
	for _, c := range v.Cards {
		for i, key := range slices.Concat(c.ForeignKeys, c.NearLinks) {
			if parent := cards[key.Table]; parent != nil {
				l := link{key, c, parent, i >= len(c.ForeignKeys)}
				links, parent.Referrers = append(links, l), append(parent.Referrers, l)
			}
		}
	}
	v.Diagrams, v.Unlinked = draw(v.Words, v.Cards, links)
	for _, d := range v.Diagrams {
		v.Widest = max(v.Widest, d.Width)
	}
	for _, status := range schematext.Statuses {
		if keys := schematext.Compared(s, status); keys != nil {
			v.Compared = append(v.Compared, comparisons{status, schematext.Meanings[status], keys})
		}
	}

	// side is some columns of a table, which has no card if a document names it in vain.
	type side struct {
		Table   string
		Columns []string
		Card    *card
	}
	t, err := frame("schema.html", "schema.css").Funcs(template.FuncMap{
		"table":  v.Words.Table,
		"column": v.Words.Column,
		"side": func(table string, columns ...[]string) side {
			return side{table, slices.Concat(columns...), cards[table]}
		},
		"confidence": schematext.Confidence,
		"isDoubt":    schematext.IsDoubt,
		"orphans":    schematext.Orphans,
		"coverage":   schematext.Coverage,
		"split":      schematext.Split,
	}).ParseFS(files, "templates/frame.html", "templates/search.html", "templates/schema/*.html")
	if err != nil {
		return err
	}
	return t.Execute(w, v)
}
