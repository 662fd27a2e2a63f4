package input

import (
	"cmp"
	"io"
	"slices"

	"hitucc/encode"
	"hitucc/internal/fault"
	"hitucc/internal/job"
	"hitucc/internal/prepared"
)

// readPrepared decodes a version of a prepared table.
func (l *loader) readPrepared(c *content, source *Source) error {
	name := c.file.name
	if l.files > 1 {
		return fault.Inputf("%s is a prepared table, which cannot be read together with other files; add their rows to it with hitucc update --append", name)
	}
	data, err := c.whole()
	if err != nil {
		return err
	}
	var stored io.ReaderAt = data
	if c.file.regular != nil && !c.changed {
		stored, _, _ = c.file.regular.Outer() // an update may have made the file longer since it was opened
	}
	f, err := prepared.Open(stored, name)
	if err != nil {
		return err
	}
	version, err := f.AsOf(l.AsOf)
	if err != nil {
		return err
	}
	source.Version, source.SHA256 = version.Number, version.ID()

	source.PreparedFrom, l.Loaded.Rules = f.Rules.Format, f.Rules
	text := l.Over(f.Rules.Text)
	l.Loaded.Rules.Text = text
	selection := prepared.Selection{Text: text, Threads: l.Threads}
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

// Over returns the text rules that the options mean for a table prepared with
// others: null texts replace those, and the switches add to them.
func (o *Options) Over(r encode.Rules) encode.Rules {
	r.Trim, r.IgnoreCase = r.Trim || o.Trim, r.IgnoreCase || o.IgnoreCase
	if o.Nulls != nil {
		r.Nulls = o.Nulls
	}
	return r
}

// NullRule returns the given rule, or if that is empty the one that the table
// was prepared with, or else the default.
func (l *Loaded) NullRule(given encode.NullRule) encode.NullRule {
	return cmp.Or(given, l.Rules.Nulls, encode.NullsEqual)
}

// Known returns the difference sets that a prepared table has stored, if they
// hold for its coded columns under a null rule, and otherwise none.
func (l *Loaded) Known(rule encode.NullRule) job.Known {
	hasNull := func(c encode.Column) bool { return c.Null != encode.NoNull }
	if l.sets == nil || prepared.SetsRule(rule) != prepared.SetsRule(l.Rules.Nulls) && slices.ContainsFunc(l.Table.Columns, hasNull) {
		return job.Known{}
	}
	return job.Known{Sets: l.sets, Rows: l.Table.Rows}
}
