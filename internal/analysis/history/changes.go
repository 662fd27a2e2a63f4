package history

import (
	"context"

	"hitucc/encode"
	"hitucc/internal/analysis/history/keydiff"
	"hitucc/internal/base/stopping"
	"hitucc/internal/core/keyset"
	"hitucc/internal/engine"
	"hitucc/internal/source"
	"hitucc/internal/source/prepared"
)

// Changes is the keys that a version gained and lost. The caller closes it.
type Changes struct {
	*keydiff.Diff
	Version *prepared.Version
	Rows    source.Loaded // of the version: their table and rules

	explainer *keydiff.Explainer
	// firstNull has a row for each column that the null rule leaves out.
	firstNull map[int]uint32
}

// Compare counts all keys gained and lost, and keeps so many of each; 0 means all.
func (u *Update) Compare(ctx context.Context, limit int) (c *Changes, err error) {
	c = &Changes{Version: u.version, Rows: source.Loaded{Table: u.draft.Ruled, Rules: u.file.Rules}, firstNull: map[int]uint32{}}
	before, after := u.oldSets, u.sets
	if u.file.Rules.Nulls == encode.NullsForbid {
		before, after = withoutNullColumns(before, u.old.table, stopping.With(ctx)), withoutNullColumns(after, u.draft.Ruled, stopping.With(ctx))
		for _, column := range u.draft.Ruled.Columns {
			if column.Null != encode.NoNull {
				c.firstNull[column.Position] = firstRow(&column, column.Null)
			}
		}
	}
	c.explainer = keydiff.NewExplainer(after)
	c.Diff, err = keydiff.Compare(ctx, before, after, keyset.StoreOptions{Limit: limit, Threads: u.Threads, Memory: engine.KeyBytes(u.Memory) / 2}) // for each of two stores
	return c, err
}

// Loss is why columns are a minimal key no more. Just one of Smaller and Rows is set.
type Loss struct {
	Smaller []int // a key among them
	// Rows is two that agree in them, or one that holds a forbidden null in NullColumn.
	Rows       []uint32
	NullColumn int
}

// Explain takes a lost key.
func (c *Changes) Explain(key []int) Loss {
	rows, collide, smaller := c.explainer.Explain(key)
	if !collide {
		return Loss{Smaller: smaller}
	}
	// The two rows are known to agree only in the columns that are still in use.
	for _, position := range key {
		if row, forbidden := c.firstNull[position]; forbidden {
			return Loss{Rows: []uint32{row}, NullColumn: position}
		}
	}
	return Loss{Rows: rows[:]}
}

// firstRow returns the first row that holds a code of the column.
func firstRow(c *encode.Column, code int) (row uint32) {
	for int(c.Codes.At(int(row))) != code {
		row++
	}
	return row
}
