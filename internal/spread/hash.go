package spread

import (
	"fmt"
	"math/bits"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"hitucc/collective"
)

// Hash identifies the table by its names and values, however its rows are cut and
// placed: it is a sum over the cells. It is collective. Stored checkpoints hold it,
// so it must not change.
func (t *Table) Hash() ([]byte, error) {
	var sums [2]atomic.Int64
	readers := t.Readers()
	err := t.Run(t.Blocks(), func(worker, i int) error {
		block, err := readers[worker].Block(i, t.Positions)
		if err != nil {
			return err
		}
		var values []uint64
		var high, low uint64
		for _, c := range block.Columns {
			values = values[:0]
			for code := range c.Values.Len() {
				values = append(values, xxh3.HashSeed(c.Values.At(code), uint64(2*c.Position)))
			}
			if c.Null >= 0 {
				values[c.Null] = xxh3.HashSeed(nil, uint64(2*c.Position+1))
			}
			for row := range block.Rows {
				place := uint64(block.First+row+1) * 0x9e3779b97f4a7c15
				h, l := bits.Mul64(values[c.Codes.At(row)]^place, place|1)
				high, low = high+h, low+l
			}
		}
		sums[0].Add(int64(high))
		sums[1].Add(int64(low))
		return nil
	})
	sum := xxh3.Hash128(collective.AppendWords(fmt.Appendf(nil, "%d %q %d", t.Rows, t.Names, t.Positions), t.Comm.Total([]int64{sums[0].Load(), sums[1].Load()})...)).Bytes()
	return sum[:], err
}
