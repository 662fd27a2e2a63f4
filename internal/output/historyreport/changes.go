// Package historyreport writes what an update changed, and the log of a prepared table.
package historyreport

import (
	"cmp"
	"fmt"
	"io"
	"math/big"

	"github.com/dustin/go-humanize"

	"hitucc/internal/analysis/history"
	"hitucc/internal/analysis/history/keydiff"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/output"
)

// style is that of the released documents.
var style = output.JSON{EscapeHTML: true}

// entry is a key that was gained or lost. A lost one has one of the reasons.
type entry struct {
	Key []string `json:"key"`

	Rows       []output.Place `json:"colliding_rows,omitempty"`
	ReplacedBy []string       `json:"replaced_by,omitzero"`
	Null       *null          `json:"null,omitempty"`
}

type null struct {
	Column string `json:"column"`
	output.Place
}

// Counts says how many keys were gained and lost.
func Counts(c *history.Changes) string {
	text := fmt.Sprintf("keys gained: %s, lost: %s", humanize.BigComma(c.Gained.Total()), humanize.BigComma(c.Lost.Total()))
	if !c.Complete {
		text += " so far; the report is incomplete"
	}
	return text
}

// WriteChanges writes the report as text.
func WriteChanges(w io.Writer, c *history.Changes) error {
	v, all := c.Version, names.Printed(c.Rows.Table.Names)
	fmt.Fprintf(w, "version %d: %s deleted, %s appended, %s in all\n%s\n", v.Number,
		names.Plural(v.Deleted, "row"), humanize.Comma(int64(v.Appended)), humanize.Comma(int64(v.Rows)), Counts(c))
	record := func(key ...int) string { return cmp.Or(names.Record(names.At(all, key)), "(the empty key)") }
	reason := func(key []int) string {
		switch loss := c.Explain(key); len(loss.Rows) {
		case 0:
			return "\treplaced by " + record(loss.Smaller...)
		case 1:
			return "\t" + record(loss.NullColumn) + " is null in " + c.Rows.Place(loss.Rows[0])
		default:
			return "\t" + c.Rows.Place(loss.Rows[0]) + " and " + c.Rows.Place(loss.Rows[1]) + " collide"
		}
	}
	section := func(word string, keys keydiff.Keys, more func(key []int) string) error {
		listed, err := list(w, keys, "", func(key []int) string { return word + "\t" + record(key...) + more(key) + "\n" })
		if rest := new(big.Int).Sub(keys.Total(), big.NewInt(listed)); err == nil && rest.Sign() > 0 {
			fmt.Fprintf(w, "and %s more %s; an update with %s FILE lists all\n", humanize.BigComma(rest), word, option.Output)
		}
		return err
	}
	if err := section("gained", c.Gained, func([]int) string { return "" }); err != nil {
		return err
	}
	return section("lost", c.Lost, reason)
}

// WriteChangesJSON writes the report as JSON. Its names are a promise.
func WriteChangesJSON(w io.Writer, c *history.Changes) error {
	t, all := c.Rows.Table, names.AllValid(c.Rows.Table.Names)
	fmt.Fprintf(w, `{
  "format": "hitucc-update",
  "format_version": 1,
  "version": %s,
  "complete": %t,
  "gained_count": %d,
  "lost_count": %d,
  "gained": [`, style.Text(describe(c.Version)), c.Complete, c.Gained.Total(), c.Lost.Total())
	if _, err := list(w, c.Gained, ",", func(key []int) string { return "\n    " + style.Text(entry{Key: names.At(all, key)}) }); err != nil {
		return err
	}
	fmt.Fprint(w, "\n  ],\n  \"lost\": [")
	_, err := list(w, c.Lost, ",", func(key []int) string {
		e := entry{Key: names.At(all, key)}
		switch loss := c.Explain(key); len(loss.Rows) {
		case 0:
			e.ReplacedBy = names.At(all, loss.Smaller)
		case 1:
			e.Null = &null{all[loss.NullColumn], output.PlaceOf(t, loss.Rows[0])}
		default:
			e.Rows = []output.Place{output.PlaceOf(t, loss.Rows[0]), output.PlaceOf(t, loss.Rows[1])}
		}
		return "\n    " + style.Text(e)
	})
	fmt.Fprint(w, "\n  ]\n}\n")
	return err
}

// list writes the stored keys one at a time, as there may be millions, and returns how many they were.
func list(w io.Writer, keys keydiff.Keys, separator string, text func(key []int) string) (listed int64, err error) {
	var before string
	listErr := keys.Each(func(key []int) bool {
		_, err = io.WriteString(w, before+text(key))
		listed, before = listed+1, separator
		return err == nil
	})
	return listed, cmp.Or(err, listErr)
}
