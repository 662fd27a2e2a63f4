package source

// The readers hand a file to the package of its format, and its table to the loader.

import (
	"context"
	"io"
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/source/delimited"
	"hitucc/internal/source/jsonl"
	"hitucc/internal/source/parquetfile"
	"hitucc/internal/source/prepared"
	"hitucc/internal/source/typed"
	"hitucc/internal/source/xlsx"
)

func (o *Options) delimited() delimited.Options {
	return delimited.Options{
		Delimiter: o.Delimiter, Quote: o.Quote, Escape: o.Escape, NoQuote: o.NoQuote, NoHeader: o.NoHeader,
		SkipBadRows: o.SkipBadRows, KeepEmptyRows: o.KeepEmptyRows, SkipRows: o.SkipRows, SkipFooter: o.SkipFooter,
		LineEnd: o.LineEnd, Comment: o.Comment, PadRows: o.PadRows, QuotedEmpty: o.QuotedEmpty, Trim: o.Trim,
	}
}

func (l *loader) readDelimited(ctx context.Context, c *content, about *File) error {
	name, o := c.file.name, l.delimited()
	o.Threads, o.Progress, o.Coded, o.Arena = l.Threads, l.meter.tell, &l.budget.coded, &l.arena
	o.Header = func(raw []string) ([]string, []bool, error) { return l.layout.header(name, raw) }
	table, info, err := delimited.Read(ctx, c.text(), name, o)
	if err != nil {
		return err
	}
	l.Notices = append(l.Notices, info.Notices...)
	about.Delimiter = info.Delimiter
	return l.add(table, name)
}

func (l *loader) readJSONLines(_ context.Context, c *content, _ *File) error {
	return l.objects.Read(c, c.file.name, jsonl.Options{SkipRows: l.SkipRows, SkipBadRows: l.SkipBadRows, Threads: l.Threads, Progress: l.meter.tell})
}

func (l *loader) finishJSONLines() error {
	var distinct []string
	table, notices, err := l.objects.Table(func(file string, raw []string) (code []bool, err error) {
		if distinct, code, err = l.layout.header(file, raw); err != nil {
			return nil, err
		}
		return code, l.budget.admit(l.objects.GapBytes(code))
	})
	if err != nil {
		return err
	}
	if onto := l.Onto; onto != nil && onto.Rules.Format == JSONLines && !onto.HasKinds() {
		l.notef(`%s is of format 1, in which the string "7" may count as the number 7; prepare it again from its JSON Lines to tell them apart`, onto.Name())
	}
	l.Notices, table.Names = append(l.Notices, notices...), distinct
	return l.add(table, table.Origins.Files[0])
}

func (l *loader) readParquet(ctx context.Context, c *content, _ *File) error {
	name := c.file.name
	data, err := c.whole(ctx)
	if err != nil {
		return err
	}
	types := &l.layout.types
	if l.former { // each file was spelt by its own types
		types = &typed.Types{Former: func(string) (*encode.Values, error) { return new(encode.Values), nil }}
	}
	table, err := parquetfile.Read(ctx, data, name, parquetfile.Options{
		Threads:  l.Threads,
		Types:    types,
		Arena:    &l.arena,
		Header:   func(raw []string) ([]string, []bool, error) { return l.layout.header(name, raw) },
		Progress: l.meter.tell,
	})
	if err != nil {
		return err
	}
	return l.add(table, name)
}

func (l *loader) readWorkbook(ctx context.Context, c *content, _ *File) error {
	data, err := c.whole(ctx)
	if err != nil {
		return err
	}
	table, notices, err := xlsx.Read(ctx, data, c.file.name, xlsx.Options{
		Sheet: l.Sheet, SkipRows: l.SkipRows, SkipFooter: l.SkipFooter, NoHeader: l.NoHeader, KeepEmptyRows: l.KeepEmptyRows,
		Former: l.spellsAsBefore(), Progress: l.meter.tell,
	})
	if err != nil {
		return err
	}
	l.Notices = append(l.Notices, notices...)
	return l.addWhole(table, c.file.name)
}

// readPrepared decodes a version of a prepared table.
func (l *loader) readPrepared(ctx context.Context, c *content, about *File) error {
	name := c.file.name
	if len(l.from.Paths) > 1 {
		return fault.Inputf("%s is a prepared table, which cannot be read together with other files; add their rows to it with hitucc update %s", name, option.Append)
	}
	data, err := c.whole(ctx)
	if err != nil {
		return err
	}
	var stored io.ReaderAt = data
	inPlace := c.file.regular != nil && !c.changed
	if inPlace {
		stored = c.file.guard.disk // an update may have made the file longer since it was opened
	}
	f, err := prepared.Open(stored, name)
	if err != nil {
		return err
	}
	if inPlace {
		c.file.guard.harmless = f.Intact
	}
	f.Memory = l.budget.bound
	version, err := f.AsOf(l.AsOf)
	if err != nil {
		return err
	}
	timeline, err := f.Timeline(version, l.EffectiveAt)
	if err != nil {
		return err
	}
	about.Folder = l.partitions.files[0].Folder
	l.Version, about.Version, about.SHA256 = version, version.Number, version.ID()
	if l.EffectiveAt != "" {
		about.Recorded = version.Recorded.Format(prepared.TimeLayout)
		l.noteLateStart(name, &f.Versions[0], timeline)
	}
	if err := l.addSpeltTypes(name, version.Types); err != nil {
		return err
	}

	l.Rules = f.Rules
	text := l.Over(f.Rules)
	l.Rules.Text = text
	selection := prepared.Selection{Text: text, Threads: l.Threads}
	if l.Select != nil {
		if selection.Positions, err = l.Select(f.Names); err != nil {
			return err
		}
	}
	tables, err := f.TablesOf(timeline, selection)
	if err != nil {
		return err
	}
	l.Exact, l.Table = tables.Exact, tables.Ruled
	if plain := timeline.Plain(); plain != nil && text.Equal(f.Rules.Text) {
		if l.Stored.Sets, err = f.SetsFor(plain, l.Exact.Columns); l.Stored.Sets != nil {
			l.Stored.Rows = l.Table.Rows
		}
	}
	return err
}

// noteLateStart explains a table whose first version is not the first to take effect, mostly because it was given no date.
func (l *loader) noteLateStart(name string, first *prepared.Version, timeline prepared.Timeline) {
	date := names.Printable(first.CountsFrom())
	start := slices.Index(timeline, first)
	upsert := slices.IndexFunc(timeline, func(v *prepared.Version) bool { return v.Upserted > 0 })
	switch {
	case start < 0:
		l.notef("version 1 of %s counts from %s, so the table of %s lacks its rows", name, date, l.EffectiveAt)
	case upsert >= 0 && upsert < start:
		l.notef("version 1 of %s counts from %s, so its rows replace those that version %d upserted for an earlier date", name, date, timeline[upsert].Number)
	}
}
