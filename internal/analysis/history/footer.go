package history

// Any table can be read without its last lines, so a remembered footer would cost a table that
// has none its last rows. It is therefore dropped only if it shows itself: it cannot be read as
// rows, or looks like a total or a note, or has text where its column has only numbers. If the
// footer of version 1 did none of that, no later one need, and the lines are always dropped.

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/option"
	"hitucc/internal/source"
	"hitucc/internal/source/footer"
	"hitucc/internal/source/prepared"
)

// keepLastRows reads a batch again, and whole, if its files lack the footer that it was read without.
func (u *Update) keepLastRows(ctx context.Context, b *batch, given source.Options) error {
	strict := b.options
	strict.SkipFooter, strict.PadRows, strict.SkipBadRows = 0, given.PadRows, given.SkipBadRows // those two would let any footer pass
	var with, without []string
	for _, file := range b.loaded.Files {
		one := b.files
		one.Paths, one.Hash = []string{file.Path}, false
		whole, err := one.Load(ctx, u.reading(strict))
		if errors.Is(err, fault.ErrBlank) || err == nil && whole.Table.Rows == 0 {
			continue
		}
		found := isMisfit(err)
		if err == nil {
			found, err = endsInFooter(whole, b.options.SkipFooter, func(i int) (*encode.Column, error) { return u.storedColumn(whole.Table.Names[i]) })
		}
		switch name := source.DisplayName(file.Path); {
		case found:
			with = append(with, name)
		case err != nil:
			return err
		default:
			without = append(without, name)
		}
	}
	switch {
	case without == nil:
		return nil
	case with != nil:
		return fault.Inputf("%s ends in a footer, as %s remembers, but %s seems to end in a row; give them to two updates, or say what holds for both with %s N",
			with[0], u.Path, without[0], option.SkipFooter)
	}
	tell := u.Notice
	if b.deleted {
		tell = u.Warn
	}
	tell(fmt.Sprintf("%s seems to end in a row, so no line is dropped; if that is a footer, give %s %d", without[0], option.SkipFooter, b.options.SkipFooter))
	o := b.options
	o.SkipFooter = 0
	return u.load(ctx, b, o)
}

// storedColumn returns nil if the file has no column of that name.
func (u *Update) storedColumn(name string) (*encode.Column, error) {
	position := slices.Index(u.file.Names, name)
	if position < 0 {
		return nil, nil
	}
	stored, err := u.file.Tables(u.file.Latest(), prepared.Selection{Positions: []int{position}, Text: u.file.Rules.Text, Threads: u.Threads})
	if err != nil {
		return nil, err
	}
	return stored.Ruled.Column(position), nil
}

// footerLikeRows reports whether the footer that a table was read without would not show itself.
// It reads the last row again with what follows it, and says no if it cannot, as of a pipe.
func (r Ranks) footerLikeRows(ctx context.Context, t *source.Loaded, o source.Options) bool {
	last, lines := t.Exact.Rows-1, o.SkipFooter
	if lines == 0 || last < 0 {
		return false
	}
	file := t.Files[t.FileOf(last)]
	if _, isRegular := file.Size(); !isRegular || !hasLines(file) {
		return false
	}
	_, line := t.Exact.Origins.Of(last)
	o.Delimiter, o.NoHeader, o.SkipRows, o.SkipFooter, o.PadRows, o.SkipBadRows = file.Delimiter, true, line-1, 0, false, false
	end, err := source.Files{Paths: []string{file.Path}}.Load(ctx, source.Reading{Options: o, Threads: r.Threads, Memory: int64(r.Memory)})
	if err != nil || end.Table.Rows <= lines || len(end.Table.Columns) > len(t.Table.Columns) {
		return false
	}
	found, err := endsInFooter(end, lines, func(i int) (*encode.Column, error) { return &t.Table.Columns[i], nil })
	return err == nil && !found
}

// endsInFooter looks at so many of a table's last rows that are not empty.
// For each of its columns, known returns one with more rows of that kind, or nil.
func endsInFooter(whole *source.Loaded, lines int, known func(column int) (*encode.Column, error)) (bool, error) {
	t, first := whole.Table, whole.Table.Rows
	for ; lines > 0 && first > 0; first-- {
		switch footer.KindOfRow(whole.Exact, first-1) {
		case footer.Note:
			return true, nil
		case footer.Data:
			lines--
		case footer.Empty:
		}
	}
	for i := range t.Columns {
		if hasText(&t.Columns[i], 0, first) || !hasText(&t.Columns[i], first, t.Rows) {
			continue
		}
		c, err := known(i)
		if err != nil {
			return false, err
		}
		if c != nil && hasNumber(c) && !hasText(c, 0, c.Codes.Len()) {
			return true, nil
		}
	}
	return false, nil
}

// hasText reports whether some of the rows hold what is neither a number, nor null, nor empty.
func hasText(c *encode.Column, from, to int) bool {
	for row := from; row < to; row++ {
		if value := c.Value(row); len(value) > 0 && !c.IsNull(row) && !footer.IsAmount(value) {
			return true
		}
	}
	return false
}

func hasNumber(c *encode.Column) bool {
	for code := range c.Values.Len() {
		if footer.IsAmount(c.Text(code)) {
			return true
		}
	}
	return false
}
