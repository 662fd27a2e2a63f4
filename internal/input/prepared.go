package input

import (
	"cmp"
	"slices"

	"hitucc/encode"
	"hitucc/internal/diffset"
	"hitucc/internal/fault"
	"hitucc/internal/prepared"
)

// readPrepared decodes a version of a prepared table. The text rules are the
// file's, but --null replaces its null texts, and --trim and --ignore-case add to them.
func (l *loader) readPrepared(c *content, source *Source) error {
	name := c.file.name
	if l.files > 1 {
		return fault.Inputf("%s is a prepared table, which cannot be read together with other files; add their rows to it with hitucc update --append", name)
	}
	data, err := c.whole()
	if err != nil {
		return err
	}
	f, err := prepared.Open(data, name)
	if err != nil {
		return err
	}
	version, err := f.AsOf(l.AsOf)
	if err != nil {
		return err
	}
	source.Version, source.SHA256 = version.Number, version.ID()

	l.Loaded.Rules = f.Rules
	text := &l.Loaded.Rules.Text
	text.Trim, text.IgnoreCase = text.Trim || l.Trim, text.IgnoreCase || l.IgnoreCase
	if l.Nulls != nil {
		text.Nulls = l.Nulls
	}
	selection := prepared.Selection{Text: *text, Threads: l.Threads}
	if l.Select != nil {
		if selection.Positions, err = l.Select(f.Names); err != nil {
			return err
		}
	}
	tables, err := f.Tables(version, selection)
	if err != nil {
		return err
	}
	l.Exact, l.Table = tables.Exact, tables.Ruled
	if text.Equal(f.Rules.Text) {
		l.sets, err = f.Sets(version)
	}
	return err
}

// NullRule returns the given rule, or if that is empty the one that the table
// was prepared with, or else the default.
func (l *Loaded) NullRule(given encode.NullRule) encode.NullRule {
	return cmp.Or(given, l.Rules.Nulls, encode.NullsEqual)
}

// StoredSets returns all minimal difference sets of a prepared table, over all
// columns, if it has them stored and they hold for the coded columns under the
// null rule. Otherwise it returns nil.
func (l *Loaded) StoredSets(rule encode.NullRule) *diffset.List {
	if prepared.SetsRule(rule) != prepared.SetsRule(l.Rules.Nulls) &&
		slices.ContainsFunc(l.Table.Columns, func(c encode.Column) bool { return c.Null != encode.NoNull }) {
		return nil
	}
	return l.sets
}
