package spread_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/spread"
	"hitucc/internal/testing/spreadtest"
)

func TestSurvey(t *testing.T) {
	onRandomTables(t, func(_ *rand.Rand, whole *encode.Table, table *spread.Table) (err error) {
		for _, c := range whole.Columns {
			var got, want []string
			for code := range c.Values.Len() {
				if code != c.Null {
					want = append(want, string(c.Values.At(code)))
				}
			}
			d := table.Dictionary(c.Position)
			for code := 0; d != nil && code < d.Values().Len(); code++ {
				got = append(got, string(d.Values().At(code)))
			}
			err = errors.Join(err, differs("null", table.HasNull(c.Position), c.Null != encode.NoNull), differs("on rank 0", got, collective.BroadcastValue(table.Comm, got)))
			if d != nil || table.PartRows == 0 {
				err = errors.Join(err, differs("values", slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))))
			}
			if table.PartRows > 0 && len(got) > table.PartRows {
				err = errors.Join(err, errors.New("a dictionary of many values was kept"))
			}
		}
		return err
	})
}

func summaryDiffers(table *spread.Table, position int, want *encode.Summary) error {
	got, err := table.Summarise(position)
	if err != nil || table.Comm.Rank() != 0 {
		return err
	}
	return errors.Join(differs("counts", []int{got.Distinct, got.Nulls, int(got.Bytes)}, []int{want.Distinct, want.Nulls, int(want.Bytes)}),
		differs("pairs", &got.Agreeing, &want.Agreeing), differs("sample", got.Sample, want.Sample))
}

func TestSummarise(t *testing.T) {
	onRandomTables(t, func(r *rand.Rand, whole *encode.Table, table *spread.Table) error {
		rows, err := maybeDropRepeats(r, whole, table)
		position := r.IntN(columns)
		return errors.Join(err, summaryDiffers(table, position, whole.Columns[position].Summarise(rows)))
	})
}

func TestSummariseSamplesManyValues(t *testing.T) {
	r, rows := rand.New(rand.NewPCG(1, 1)), make([][]string, 9000)
	for i := range rows {
		rows[i] = []string{strconv.Itoa(r.IntN(7000))}
	}
	whole := encode.FromRecords([]string{"a"}, rows).Apply(encode.Rules{Nulls: rows[0]}, 1)
	onTable(t, whole, 400, spread.Options{Threads: 2, Memory: 20_000}, func(table *spread.Table) error {
		return summaryDiffers(table, 0, whole.Columns[0].Summarise(nil))
	})
}

// onTable runs a check on three ranks.
func onTable(t *testing.T, whole *encode.Table, blockRows int, o spread.Options, do func(*spread.Table) error) {
	t.Helper()
	if err := collective.Local(3, collective.LocalOptions{}, func(c *collective.Comm) error {
		table, closeTable, err := spreadtest.Of(c, whole, blockRows, 1, o)
		defer closeTable()
		if err != nil {
			return err
		}
		return c.Agree(do(table))
	}); err != nil {
		t.Error(err)
	}
}

func TestSpellingsAreSettledAcrossBlocks(t *testing.T) {
	text := func(content string) string { return string(encode.AppendString(nil, []byte(content))) }
	exact := encode.FromRecords([]string{"mixed", "apart", "strings", "mixed if trimmed", "mixed nulls"}, [][]string{
		{"7", "7", text("7"), "7", "0"},
		{"8", text("8"), text("8"), "8", "8"},
		{text("x"), "9", text("x"), "9", "9"},
		{text("7"), text("x"), text(""), text(" 7"), text("0")},
	})
	for i := range exact.Columns {
		exact.Columns[i].Spelling = encode.Marked
	}
	const marked, quoted = encode.Marked, encode.Quoted
	if err := collective.Local(3, collective.LocalOptions{}, func(c *collective.Comm) error {
		ruled := exact.Apply(encode.Rules{Trim: true, Nulls: []string{"0"}}, 1)
		for i := range ruled.Columns {
			ruled.Columns[i].Spelling = marked // as in each block alone
		}
		table, closeTable, err := spreadtest.OfExact(c, ruled, exact, 1, 1, spread.Options{Exact: true})
		defer closeTable()
		if err != nil || table.Blocks() == 0 {
			return err
		}
		block, err := table.Readers()[0].Exact(0, table.Positions)
		var got [2][]encode.Spelling
		for _, column := range block.Columns {
			got[0], got[1] = append(got[0], column.Spelling), append(got[1], table.Spelling(column.Position))
		}
		return errors.Join(err, differs("spellings", got, [2][]encode.Spelling{{quoted, marked, marked, marked, quoted}, {quoted, marked, marked, quoted, quoted}}))
	}); err != nil {
		t.Fatal(err)
	}
}

func TestFetch(t *testing.T) {
	onRandomTables(t, func(r *rand.Rand, whole *encode.Table, table *spread.Table) error {
		rows, positions := r.Perm(whole.Rows)[:r.IntN(whole.Rows+1)], r.Perm(columns)[:r.IntN(columns+1)]
		slices.Sort(rows)
		slices.Sort(positions)
		fetched, err := table.Fetch(rows, positions)
		if err != nil || table.Comm.Rank() != 0 {
			return err
		}
		return rowsDiffer(fetched, whole, rows, positions)
	})
}

func TestGather(t *testing.T) {
	onRandomTables(t, func(r *rand.Rand, whole *encode.Table, table *spread.Table) error {
		rows := r.Perm(whole.Rows)[:r.IntN(whole.Rows+1)]
		marks, err := table.Mark(len(rows), func(_, i int, mark func(int)) error {
			if i%table.Comm.Size() == table.Comm.Rank() {
				mark(rows[i])
			}
			return nil
		})
		if err != nil {
			return err
		}
		gathered, err := table.Gather(marks, table.Positions, r.IntN(2) == 0)
		if err != nil || table.Comm.Rank() != 0 {
			return err
		}
		return rowsDiffer(gathered, whole, slices.Sorted(slices.Values(rows)), table.Positions)
	})
}

func rowsDiffer(fetched, whole *encode.Table, rows, positions []int) error {
	err := differs("count", fetched.Rows, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		err = differs("row", describe(fetched, i, positions), describe(whole, rows[i], positions))
	}
	return err
}

// The blocks leave gaps, which stand for the rows of a tall table.
func TestRowsPast32Bits(t *testing.T) {
	const apart = 1 << 32
	if err := collective.Local(3, collective.LocalOptions{}, func(c *collective.Comm) error {
		builder := spread.NewBuilder(c, spread.Options{})
		defer builder.Close()
		block := encode.FromRecords([]string{"a"}, [][]string{{"rank " + strconv.Itoa(c.Rank())}, {"same"}})
		id, err := builder.Add(block, block)
		if err != nil {
			return err
		}
		first := (c.Rank() + 1) * apart
		table, err := builder.Finish([]string{"a", "lacking"}, []int{0, 1}, []string{"f"}, []spread.Placed{{ID: id, First: first, Lines: first}})
		if err != nil {
			return err
		}
		repeats, err := table.Repeats(spread.Grouping{Positions: []int{0, 1}})
		err = errors.Join(err, differs("repeats", repeats, spread.Repeats{Rows: 2, Pair: [2]int{apart + 1, 2*apart + 1}}), table.DropRepeats(), differs("null", table.HasNull(1), true))
		fetched, fetchErr := table.Fetch([]int{3 * apart}, []int{0, 1})
		if fetched != nil {
			err = errors.Join(err, differs("row", describe(fetched, 0, []int{0, 1}), `f:12884901890 "rank 2" false "" true`))
		}
		return errors.Join(err, fetchErr, differs("kept", table.Kept, 4))
	}); err != nil {
		t.Fatal(err)
	}
}
