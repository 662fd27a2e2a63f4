// Package spreadtest spreads a table that is in memory over the ranks, for tests.
package spreadtest

import (
	"math/rand/v2"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/core/groups"
	"hitucc/internal/spread"
)

// Of cuts a table into blocks of so many rows, or fewer at the end of a file, and
// puts each on a random rank. It is collective, and all ranks pass the same table
// and seed. The caller calls close, even after an error.
func Of(c *collective.Comm, t *encode.Table, blockRows int, seed uint64, o spread.Options) (table *spread.Table, close func(), err error) {
	return OfExact(c, t, t, blockRows, seed, o)
}

// OfExact is Of for a table that the text rules have made from another.
func OfExact(c *collective.Comm, t, exact *encode.Table, blockRows int, seed uint64, o spread.Options) (table *spread.Table, close func(), err error) {
	builder, random := spread.NewBuilder(c, o), rand.New(rand.NewPCG(seed, 0))
	var own []spread.Placed
	for first, end := 0, 0; first < t.Rows && err == nil; first = end {
		file := fileOf(t, first)
		for end < min(first+blockRows, t.Rows) && fileOf(t, end) == file {
			end++
		}
		if random.IntN(c.Size()) == c.Rank() {
			rows, placed := groups.Range(first, end), spread.Placed{First: first, File: file}
			placed.ID, err = builder.Add(t.Take(rows, 1), exact.Take(rows, 1))
			own = append(own, placed)
		}
	}
	if err = c.Agree(err); err != nil {
		return nil, builder.Close, err
	}
	var positions []int
	for i := range t.Columns {
		positions = append(positions, t.Columns[i].Position)
	}
	table, err = builder.Finish(t.Names, positions, t.Origins.Files, own)
	return table, builder.Close, err
}

func fileOf(t *encode.Table, row int) (file int) {
	if len(t.Origins.Runs) > 0 {
		file, _ = t.Origins.Of(row)
	}
	return file
}
