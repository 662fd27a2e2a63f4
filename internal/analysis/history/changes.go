package history

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math/big"

	"github.com/dustin/go-humanize"

	"hitucc/encode"
	"hitucc/internal/analysis/history/keydiff"
	"hitucc/internal/base/names"
	"hitucc/internal/core/diffset"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/source"
	"hitucc/internal/source/prepared"
)

// changes is the report of an update. It is written a key at a time, as there may be millions.
type changes struct {
	version   *prepared.Version
	diff      *keydiff.Diff
	subject   keyreport.Subject
	names     []string
	explainer *keydiff.Explainer
	// firstNull has a row for each column that the null rule leaves out.
	firstNull map[int]uint32
}

func newChanges(v *prepared.Version, diff *keydiff.Diff, sets *diffset.List, t *encode.Table, rules prepared.Rules) *changes {
	c := &changes{version: v, diff: diff, names: keyreport.ValidNames(t.Names), explainer: keydiff.NewExplainer(sets), firstNull: map[int]uint32{},
		subject: keyreport.Subject{Table: t, Sources: []source.File{{Format: rules.Format}}}}
	for _, column := range t.Columns {
		if rules.Nulls == encode.NullsForbid && column.Null != encode.NoNull {
			row := 0
			for !column.IsNull(row) {
				row++
			}
			c.firstNull[column.Position] = uint32(row)
		}
	}
	return c
}

// entry is a key that was gained or lost. A lost one has one of the reasons.
type entry struct {
	Key []string `json:"key"`

	Rows       []place  `json:"colliding_rows,omitempty"`
	ReplacedBy []string `json:"replaced_by,omitzero"`
	Null       *null    `json:"null,omitempty"`
}

type place struct {
	row  uint32
	File string `json:"file"`
	Line int    `json:"line"`
}

type null struct {
	Column string `json:"column"`
	place
}

func (c *changes) place(row uint32) place {
	origins := &c.subject.Table.Origins
	file, line := origins.Of(int(row))
	return place{row, origins.Files[file], line}
}

func (c *changes) named(key []int) []string {
	list := make([]string, len(key))
	for i, position := range key {
		list[i] = c.names[position]
	}
	return list
}

func (c *changes) gained(key []int) entry { return entry{Key: c.named(key)} }

func (c *changes) lost(key []int) entry {
	e := entry{Key: c.named(key)}
	rows, collide, smaller := c.explainer.Explain(key)
	if !collide {
		e.ReplacedBy = c.named(smaller)
		return e
	}
	// The two rows are known to agree only in the columns that are still in use.
	for _, position := range key {
		if row, forbidden := c.firstNull[position]; forbidden {
			e.Null = &null{c.names[position], c.place(row)}
			return e
		}
	}
	e.Rows = []place{c.place(rows[0]), c.place(rows[1])}
	return e
}

// list writes the stored keys of one kind, and returns how many they were.
func list(w io.Writer, keys keydiff.Keys, line func(key []int, first bool) string) (listed int64, err error) {
	listErr := keys.Each(func(key []int) bool {
		_, err = io.WriteString(w, line(key, listed == 0))
		listed++
		return err == nil
	})
	return listed, cmp.Or(err, listErr)
}

func (c *changes) counts() string {
	text := fmt.Sprintf("keys gained: %s, lost: %s", humanize.BigComma(c.diff.Gained.Total()), humanize.BigComma(c.diff.Lost.Total()))
	if !c.diff.Complete {
		text += " so far; the report is incomplete"
	}
	return text
}

func (c *changes) writeText(w io.Writer) error {
	v := c.version
	fmt.Fprintf(w, "version %d: %s deleted, %s appended, %s in all\n%s\n", v.Number,
		keyreport.Plural(v.Deleted, "row"), humanize.Comma(int64(v.Appended)), humanize.Comma(int64(v.Rows)), c.counts())
	for _, kind := range []struct {
		word  string
		keys  keydiff.Keys
		entry func([]int) entry
	}{{"gained", c.diff.Gained, c.gained}, {"lost", c.diff.Lost, c.lost}} {
		listed, err := list(w, kind.keys, func(key []int, _ bool) string { return kind.word + "\t" + c.sentence(kind.entry(key)) + "\n" })
		if err != nil {
			return err
		}
		if rest := new(big.Int).Sub(kind.keys.Total(), big.NewInt(listed)); rest.Sign() > 0 {
			fmt.Fprintf(w, "and %s more %s; an update with -o FILE lists all\n", humanize.BigComma(rest), kind.word)
		}
	}
	return nil
}

func (c *changes) sentence(e entry) string {
	record := func(key []string) string { return cmp.Or(names.Record(key), "(the empty key)") }
	where := func(p place) string { return c.subject.PlaceOf(int(p.row)) }
	switch {
	case e.ReplacedBy != nil:
		return record(e.Key) + "\treplaced by " + record(e.ReplacedBy)
	case e.Null != nil:
		return record(e.Key) + "\t" + record([]string{e.Null.Column}) + " is null in " + where(e.Null.place)
	case e.Rows != nil:
		return record(e.Key) + "\t" + where(e.Rows[0]) + " and " + where(e.Rows[1]) + " collide"
	default:
		return record(e.Key)
	}
}

// marshal returns JSON that is safe on a terminal, on one line if there is no indent.
func marshal[Value entry | versionDocument | logDocument](value Value, indent string) string {
	data, _ := json.Marshal(value) // each of these types can be encoded
	if indent != "" {
		data, _ = json.MarshalIndent(value, "", indent)
	}
	return keyreport.PrintableJSON(string(data))
}

func (c *changes) writeJSON(w io.Writer) error {
	fmt.Fprintf(w, `{
  "format": "hitucc-update",
  "format_version": 1,
  "version": %s,
  "complete": %t,
  "gained_count": %d,
  "lost_count": %d,
  "gained": [`, marshal(describe(c.version), ""), c.diff.Complete, c.diff.Gained.Total(), c.diff.Lost.Total())
	elements := func(keys keydiff.Keys, entryOf func([]int) entry, end string) error {
		_, err := list(w, keys, func(key []int, first bool) string {
			element := "\n    " + marshal(entryOf(key), "")
			if first {
				return element
			}
			return "," + element
		})
		fmt.Fprint(w, end)
		return err
	}
	if err := elements(c.diff.Gained, c.gained, "\n  ],\n  \"lost\": ["); err != nil {
		return err
	}
	return elements(c.diff.Lost, c.lost, "\n  ]\n}\n")
}
