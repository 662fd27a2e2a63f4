package source

import (
	"io"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/option"
	"hitucc/internal/source/prepared"
)

// readPrepared decodes a version of a prepared table.
func (l *loader) readPrepared(c *content, source *File) error {
	name := c.file.name
	if len(l.from.Paths) > 1 {
		return fault.Inputf("%s is a prepared table, which cannot be read together with other files; add their rows to it with hitucc update %s", name, option.Append)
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

	l.Loaded.Rules = f.Rules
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
		if l.Stored.Sets, err = f.Sets(version); l.Stored.Sets != nil {
			l.Stored.Rows = l.Table.Rows
		}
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
