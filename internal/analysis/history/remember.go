package history

// A file remembers how the tables of its first version were read, and reads new rows so too.
// New rows may come in another shape, though, and a script need not say that they are plain.
// In this order:
//
//  1. The first reading that fits the file's columns counts: with the remembered options, and then
//     with only the given ones. Where no header could show a misfit, the given ones go first.
//  2. Text that is plainly UTF-8 is read so, whatever encoding is remembered.
//  3. A remembered footer is dropped only if it shows itself; see footer.go.
//  4. If the given options alone would fit too, but give other rows, a warning says so.

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/source"
	"hitucc/internal/source/prepared"
)

// Memo is what a file remembers of the reading of its first version. It is stored as JSON.
type Memo struct {
	source.Options
	// FooterLikeRows says that nothing but SkipFooter told its footer from its rows.
	FooterLikeRows bool `json:"footer_like_rows,omitempty"`
}

// Remember returns the prepared.Label's Reading for a table that was read with some options. A query and a
// version are left out, as they would choose the same rows again.
// The rules for comparing values have a place of their own.
func (r Ranks) Remember(ctx context.Context, t *source.Loaded, o source.Options) string {
	if t.Version != nil {
		return t.Version.Reading
	}
	likeRows := r.footerLikeRows(ctx, t, o)
	o.Query, o.AsOf, o.EffectiveAt = "", "", ""
	o.Nulls, o.Trim, o.IgnoreCase, o.QuotedEmpty = nil, false, false, false
	if reflect.ValueOf(o).IsZero() {
		return ""
	}
	return string(fault.Must(json.Marshal(Memo{o, likeRows})))
}

// Remembered returns what a file remembers.
func Remembered(f *prepared.File) (m Memo, err error) {
	if text := f.Latest().Reading; text != "" {
		if err = json.Unmarshal([]byte(text), &m); err != nil {
			return m, fault.Inputf("cannot read the options that %s remembers (%w); if a newer release wrote it, upgrade hitucc", f.Name(), err)
		}
	}
	return m, nil
}

// readings returns the options to try in turn.
func (r *Rows) readings(format string) []source.Options {
	readings := []source.Options{r.Merged, r.Given}
	// Without a header nothing would show that plain rows do not fit, and their first would be skipped.
	if r.Merged.NoHeader || format == source.JSONLines && r.Merged.SkipRows > 0 {
		readings = slices.Insert(readings, 0, r.givenIn(r.Merged.Encoding))
	}
	return slices.CompactFunc(readings, sameOptions)
}

func (r *Rows) givenIn(encoding string) source.Options {
	o := r.Given
	o.Encoding = encoding
	return o
}

func sameOptions(a, b source.Options) bool { return reflect.DeepEqual(a, b) }

// isMisfit reports whether an error may come of reading with the wrong options.
func isMisfit(err error) bool {
	return fault.Status(err) == fault.BadInput && !errors.Is(err, fault.ErrMemory)
}

// read tries the readings in turn, and fails as the merged one does.
func (u *Update) read(ctx context.Context, b *batch, rows *Rows) (failure error) {
	if sameOptions(rows.Merged, rows.Given) {
		return u.load(ctx, b, rows.Given)
	}
	if err := b.files.Hold(ctx, u.Memory); err != nil {
		return err
	}
	var merged batch
	for _, o := range rows.readings(u.file.Rules.Format) {
		switch err := u.load(ctx, b, o); {
		case err == nil:
			return u.review(ctx, b, rows)
		case !isMisfit(err):
			return err
		case sameOptions(o, rows.Merged):
			merged, failure = *b, err
		}
	}
	*b = merged
	return failure
}

// review takes a batch that fits, and sees to it that no remembered option changes its rows unnoticed.
func (u *Update) review(ctx context.Context, b *batch, rows *Rows) error {
	name := source.DisplayName(b.inputs[0].Path)
	if !sameOptions(b.options, rows.Merged) {
		u.noticef("%s fits %s without the flags that it remembers, and was read so", name, u.Path)
	}
	if b.options.Encoding != rows.Given.Encoding {
		u.preferUTF8(ctx, b)
	}
	if !hasLines(b.loaded.Files[0]) {
		return nil
	}
	// A list of keys is no export like the first, so it need not end as that did.
	if b.options.SkipFooter != rows.Given.SkipFooter && (!rows.FooterLikeRows || b.holdsKeys()) {
		if err := u.keepLastRows(ctx, b, rows.Given); err != nil {
			return err
		}
	}
	plain, o := *b, rows.givenIn(b.options.Encoding)
	if o.NoHeader = b.options.NoHeader; !sameOptions(o, b.options) && u.load(ctx, &plain, o) == nil && !sameRows(plain.table, b.table) {
		u.Warn(fmt.Sprintf("%s was read as %s with the flags that %s remembers; without them it would fit too, but differ, and have %s; give the flags that hold for it to be sure",
			name, names.Plural(b.table.Rows, "row"), u.Path, names.Plural(plain.table.Rows, "row")))
	}
	return nil
}

// preferUTF8 reads a batch again without the remembered encoding, and keeps that if
// it is UTF-8 beyond ASCII. Text in another encoding is hardly ever that by chance.
func (u *Update) preferUTF8(ctx context.Context, b *batch) {
	plain, o := *b, b.options
	if o.Encoding = ""; !hasValue(b.table, notASCII) || u.load(ctx, &plain, o) != nil {
		return
	}
	if hasValue(plain.table, notASCII) && !hasValue(plain.table, notUTF8) {
		*b = plain
	}
}

// sameRows compares two tables that were arranged alike.
func sameRows(a, b *encode.Table) bool {
	if a.Rows != b.Rows {
		return false
	}
	for i := range a.Columns {
		for row := range a.Rows {
			if !bytes.Equal(a.Columns[i].Value(row), b.Columns[i].Value(row)) {
				return false
			}
		}
	}
	return true
}
