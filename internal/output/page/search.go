package page

import (
	"encoding/json"
	"slices"

	"github.com/dustin/go-humanize/english"

	"hitucc/internal/analysis/profile"
	"hitucc/internal/base/names"
)

// A searchName tells a search box of one of the table's columns, whether or not its list has it.
// It is the Column of query.js.
type searchName struct {
	Name string `json:"name"`
	// StandIn is the twin under which the list has the column.
	StandIn string `json:"standIn,omitempty"`
	// Note is said whenever the column is asked for, and Absent if no item has it.
	Note   string `json:"note,omitempty"`
	Absent string `json:"absent,omitempty"`
}

func (v view) shown(name string) string { return names.Printable(v.Spelling.Of(name)) }

// searchNames returns all columns of the table as JSON. Those in use pass through describe.
func (v view) searchNames(describe func(column string, n *searchName)) (string, error) {
	inUse := map[string]bool{}
	for _, column := range v.Keys.InUse {
		inUse[column] = true
	}
	all := make([]searchName, len(v.Keys.Header))
	for i, column := range v.Keys.Header {
		all[i].Name = v.shown(column)
		if inUse[column] {
			describe(column, &all[i])
		} else {
			all[i].Absent = "was left out of this run"
		}
	}
	text, err := json.Marshal(all)
	return string(text), err
}

// A listedKey is an item of the list of keys.
type listedKey struct {
	Columns      []string
	RowsToRemove int
}

// KeysInParts returns the listed keys in parts, of which a browser lays out only those in view.
func (v view) KeysInParts() [][]listedKey {
	const keysInPart = 20
	all := make([]listedKey, len(v.Keys.First))
	for i, columns := range v.Keys.First {
		all[i].Columns = columns
	}
	for i, rows := range v.Keys.RowsToRemove {
		all[i].RowsToRemove = rows
	}
	return slices.Collect(slices.Chunk(all, keysInPart))
}

// NamesInKeys returns the searchNames of the list of keys.
func (v view) NamesInKeys() (string, error) {
	holding := map[string]int{}
	for _, share := range v.Keys.Shares {
		holding[share.Column] = share.Keys
	}
	return v.searchNames(func(column string, n *searchName) {
		switch {
		case holding[column] > 0 && len(v.Keys.First) < v.Keys.Count:
			n.Note, n.Absent = "is in "+names.Plural(holding[column], "key")+" of the whole list", "is in none of those listed here"
		case holding[column] > 0:
		case slices.Contains(v.Keys.Forbidden, column):
			n.Absent = "was left out for holding a null"
		case v.lacksKeys() || v.Options.MaxSize > 0:
			n.Absent = "is in none of the keys found, but may be in others"
		default:
			n.Absent = "is in no minimal key"
		}
	})
}

// NamesInDependencies returns the searchNames of the lists of dependencies.
func (v view) NamesInDependencies() (string, error) {
	facts, twins := map[string]profile.Column{}, map[string][]string{}
	for _, c := range v.Profile.Columns {
		facts[c.Name], twins[c.TwinOf] = c, append(twins[c.TwinOf], v.shown(c.Name))
	}
	return v.searchNames(func(column string, n *searchName) {
		c := facts[column]
		if c.TwinOf != "" {
			n.StandIn = v.shown(c.TwinOf)
		}
		switch {
		case c.Constant:
			n.Note = "is constant, so anything determines it"
		case c.Unique:
			n.Note = "is unique, so it determines every column"
		case twins[column] != nil:
			n.Note = "determines, and is determined by, its " + english.PluralWord(len(twins[column]), "twin", "") + " " + names.Brief(twins[column])
		}
		n.Absent = "is in no listed dependency"
	})
}
