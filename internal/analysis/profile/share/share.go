// Package share deals the rows of a table that rank 0 holds to all ranks, in
// stretches that follow each other in the order of the ranks.
package share

import (
	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/parallel"
	"hitucc/internal/core/codes"
)

// Deal sends every other rank its rows of the columns, and returns those of rank 0.
func Deal(c *collective.Comm, columns []codes.Vector, threads int) []codes.Vector {
	if c.Size() > 1 {
		parts := make([][]byte, c.Size())
		parallel.For(threads, c.Size()-1, func(_, i int) {
			parts[i+1] = encode.Pack(rowsOf(columns, i+1, c.Size()))
		})
		c.Scatter(parts)
	}
	return rowsOf(columns, 0, c.Size())
}

// Receive is what every rank but 0 does while rank 0 runs Deal.
func Receive(c *collective.Comm) []codes.Vector { return fault.Must(encode.Unpack(c.Scatter(nil))) }

// Range returns a rank's first row of so many, and the one after its last.
func Range(rows, rank, ranks int) (from, to int) {
	return rows * rank / ranks, rows * (rank + 1) / ranks
}

// rowsOf returns a rank's share of the rows, without copying.
func rowsOf(columns []codes.Vector, rank, ranks int) []codes.Vector {
	own := make([]codes.Vector, len(columns))
	for i := range columns {
		v := &columns[i]
		from, to := Range(v.Len(), rank, ranks)
		own[i] = codes.View(v.Bytes()[from*v.Width():to*v.Width()], v.Distinct)
	}
	return own
}
