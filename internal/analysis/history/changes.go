package history

import (
	"context"

	"hitucc/encode"
	"hitucc/internal/analysis/history/keydiff"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/analysis/recommend"
	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/stopping"
	"hitucc/internal/core/diffset"
	"hitucc/internal/core/keyset"
	"hitucc/internal/engine"
	"hitucc/internal/source"
	"hitucc/internal/source/prepared"
)

// Changes is what there is to tell of an update.
type Changes struct {
	Verdict Verdict
	DryRun  bool
	Names   []string // of the columns
	// Version is the new one, which has no ID unless it was written. If the update is Skipped it is the latest.
	Version *prepared.Version
	// Replaced counts the deleted rows that an upsert removed.
	Replaced int
	// Rules is nil if there are none. Offended has those that the update breaks, or breaks further.
	Rules    *verify.Report
	Offended []prepared.Enforced

	// The rest is set by Compare.
	Keys *keydiff.Diff // gained and lost
	Rows source.Loaded // of the version: their table and rules
	// Best is set if there are Rules, unless a stop came first.
	Best *Best

	explainer *keydiff.Explainer
	// firstNull has a row for each column that the null rule leaves out.
	firstNull map[int]uint32
}

// Best is the key to recommend.
type Best struct {
	*recommend.Candidate // nil if there is no key
	// Among is 0, or how many of the smallest keys were ranked, if there may be more.
	Among int
}

// mostRanked keeps the recommendation cheap beside an update, however many keys the table has.
const mostRanked = 10_000

// Compare counts all keys gained and lost, and keeps so many of each; 0 means all.
func (u *Update) Compare(ctx context.Context, limit int) (err error) {
	c := &u.Changes
	c.Rows, c.firstNull = source.Loaded{Table: u.draft.Ruled, Exact: u.draft.Exact, Rules: u.file.Rules}, map[int]uint32{}
	if c.Rules != nil {
		if c.Best, err = u.recommend(ctx); err != nil && ctx.Err() == nil {
			return err
		}
	}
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
	c.Keys, err = keydiff.Compare(ctx, before, after, keyset.StoreOptions{Limit: limit, Threads: u.Threads, Memory: engine.KeyBytes(u.Memory) / 2}) // for each of two stores
	return err
}

// recommend ranks the keys of the draft, which its sets give without a search of the rows.
func (u *Update) recommend(ctx context.Context) (*Best, error) {
	rows := u.Rows
	rows.Stored = diffset.Known{Sets: u.sets, Rows: rows.Table.Rows}
	o, err := u.FindAlone(ctx, &rows, keys.Request{Limit: mostRanked})
	if err != nil {
		return nil, err
	}
	defer o.Close()
	top, err := recommend.Top(o, 1)
	if err != nil || !o.Complete {
		return nil, err
	}
	best := new(Best)
	if len(top) > 0 {
		best.Candidate = &top[0]
	}
	if o.Count().Int64() == mostRanked {
		best.Among = mostRanked
	}
	return best, nil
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
