package history

import (
	"context"
	"io"
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/source"
	"hitucc/internal/source/prepared"
)

// Rows names the tables of a prepared.Change, and says how to read them.
type Rows struct {
	Delete, DeleteKeys, Upsert, Append []string
	// Merged is the Given options over those that the file remembers.
	Given, Merged  source.Options
	FooterLikeRows bool // as the file's Memo has it

	Stdin io.Reader
}

// A batch is the tables that have one part in a change.
type batch struct {
	paths          []string
	deleted, byKey bool

	// These are set by reading.
	files   source.Files
	options source.Options
	loaded  *source.Loaded
	table   *encode.Table    // arranged
	inputs  []prepared.Input // for each of loaded.Files
}

func (b *batch) holdsKeys() bool { return b.deleted && b.byKey }

// hasLines reports whether a file's format leaves it to the options where its header and its footer are.
func hasLines(file source.File) bool {
	return file.Format == source.Delimited || file.Format == source.Workbook
}

// reading returns how to read new rows with some options, under the file's text rules.
func (u *Update) reading(o source.Options) source.Reading {
	rules := u.file.Rules
	o.Nulls, o.Trim, o.IgnoreCase, o.QuotedEmpty = rules.Text.Nulls, rules.Text.Trim, rules.Text.IgnoreCase, rules.QuotedEmpty
	return source.Reading{Options: o, Threads: u.Threads, Memory: int64(u.Memory), Onto: u.file, OntoTypes: u.Label.Types, Progress: u.Progress}
}

// load reads a batch in one way.
func (u *Update) load(ctx context.Context, b *batch, o source.Options) (err error) {
	b.options = o
	if b.loaded, err = b.files.Load(ctx, u.reading(o)); err != nil {
		return err
	}
	rules := u.file.Rules
	t, format := b.loaded.Exact, b.loaded.Rules.Format
	if format != rules.Format {
		return fault.Inputf("%s is %s, but %s was prepared from %s; formats spell values differently, so export the rows in that format",
			b.loaded.Files[0].Path, source.Title(format), u.Path, source.Title(rules.Format))
	}
	if format == source.Delimited && o.Encoding == "" {
		if err := u.checkEncoding(t); err != nil {
			return err
		}
	}
	b.inputs = inputsOf(b.loaded.Files, prepared.Input{Deleted: b.deleted, ByKey: b.byKey, Sheet: o.Sheet})
	switch {
	case b.holdsKeys():
		if o.NoHeader && hasLines(b.loaded.Files[0]) {
			if err := u.nameKeys(t); err != nil {
				return err
			}
		}
		b.table, err = u.file.ArrangeKeys(t, u.Label.Key())
	case format == source.JSONLines:
		b.table, err = u.file.Arrange(withNullColumns(t, u.file.Names))
	default:
		b.table, err = u.file.Arrange(t)
	}
	if err == nil && b.deleted && b.loaded.Undecoded {
		err = u.spellReplaced(b.table)
	}
	return err
}

// nameKeys names the columns of a table of keys that has no header, but for those of its partition. It must have
// just the rest of the key: with more it may have been split at a comma within a key, and would delete other rows.
func (u *Update) nameKeys(t *encode.Table) error {
	madeUp := names.Distinct(make([]string, len(t.Names)))
	ofPartition := names.Without(t.Names, madeUp) // which come last
	own, wanted := len(t.Names)-len(ofPartition), names.Without(names.At(u.file.Names, u.Label.Key().Columns), ofPartition)
	if own != len(wanted) {
		return fault.Inputf("%s has no header and %s, but the key of %s takes %s; give it just those columns, in that order, or name its separator with %s",
			names.Printable(t.Origins.Files[0]), names.Plural(own, "column"), u.Path, names.Record(wanted), option.Delimiter)
	}
	t.Names = slices.Concat(wanted, ofPartition)
	return nil
}

// The batches of a change have these indexes.
const (
	toDelete = iota
	toDeleteKeys
	toUpsert
	toAppend
)

// readAll returns the four batches. Those without paths have no table.
func (u *Update) readAll(ctx context.Context, rows *Rows) ([]batch, error) {
	batches := []batch{
		toDelete:     {paths: rows.Delete, deleted: true},
		toDeleteKeys: {paths: rows.DeleteKeys, deleted: true, byKey: true},
		toUpsert:     {paths: rows.Upsert, byKey: true},
		toAppend:     {paths: rows.Append},
	}
	if len(rows.DeleteKeys)+len(rows.Upsert) > 0 && u.Label.Key() == nil {
		return nil, fault.Inputf("%s enforces no exact key by which to find rows; give it one with %s %s LIST, in this update or one before", u.Path, option.Enforce, option.Key)
	}
	for i := range batches {
		b := &batches[i]
		if len(b.paths) == 0 {
			continue
		}
		b.files = source.Files{Paths: b.paths, Stdin: rows.Stdin, Hash: true}
		err := u.read(ctx, b, rows)
		if b.loaded != nil { // its notices may explain the error
			for _, notice := range b.loaded.Notices {
				u.Notice(notice)
			}
		}
		if err != nil {
			return nil, err
		}
		if !b.deleted {
			u.Label.Types = b.loaded.Types
		}
	}
	return batches, nil
}

// withNullColumns adds the columns that a table lacks, as a field that no
// object has is null in all of them.
func withNullColumns(t *encode.Table, all []string) *encode.Table {
	whole := *t
	for _, name := range names.Without(all, t.Names) {
		b := encode.NewColumnBuilder(len(whole.Names))
		b.PadNull(t.Rows)
		whole.Names, whole.Columns = append(slices.Clip(whole.Names), name), append(slices.Clip(whole.Columns), b.Column())
	}
	return &whole
}
