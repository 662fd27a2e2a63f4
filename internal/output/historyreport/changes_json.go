package historyreport

import (
	"fmt"
	"io"
	"math/big"

	"hitucc/internal/analysis/history"
	"hitucc/internal/base/names"
	"hitucc/internal/output"
	"hitucc/internal/output/verifyreport"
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

type recommended struct {
	Key      []string `json:"key"`
	Reasons  []string `json:"reasons"`
	ByChance bool     `json:"by_chance"`
	Among    int      `json:"among,omitempty"`
}

// WriteChangesJSON writes the report as JSON. Its names are a promise.
func WriteChangesJSON(w io.Writer, c *history.Changes) error {
	all := names.AllValid(c.Names)
	member := func(name, value string) { fmt.Fprintf(w, "  %q: %s,\n", name, value) }
	fmt.Fprint(w, "{\n")
	member("format", `"hitucc-update"`)
	member("format_version", "1")
	if member("outcome", style.Text(c.Verdict)); c.DryRun {
		member("dry_run", "true")
	}
	if c.Rules != nil {
		member("checks", verifyreport.Checks(c.Rules, style))
	}
	if b := c.Best; b != nil && b.Candidate != nil {
		member("recommended", style.Text(recommended{names.At(all, b.Key), names.Map(b.Reasons, names.Valid), b.ByChance, b.Among}))
	}
	member("version", style.Text(describe(c.Version, all)))
	complete, gained, lost := true, new(big.Int), new(big.Int)
	if c.Keys != nil {
		complete, gained, lost = c.Keys.Complete, c.Keys.Gained.Total(), c.Keys.Lost.Total()
	}
	member("complete", fmt.Sprint(complete))
	member("gained_count", gained.String())
	member("lost_count", lost.String())
	if c.Keys == nil {
		_, err := fmt.Fprint(w, "  \"gained\": [],\n  \"lost\": []\n}\n")
		return err
	}
	return writeKeysJSON(w, c, all)
}

func writeKeysJSON(w io.Writer, c *history.Changes, all []string) error {
	t := c.Rows.Table
	fmt.Fprint(w, `  "gained": [`)
	if _, err := list(w, c.Keys.Gained, ",", func(key []int) string { return "\n    " + style.Text(entry{Key: names.At(all, key)}) }); err != nil {
		return err
	}
	fmt.Fprint(w, "\n  ],\n  \"lost\": [")
	_, err := list(w, c.Keys.Lost, ",", func(key []int) string {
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
