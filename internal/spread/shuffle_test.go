package spread_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"hitucc/collective"
	"hitucc/internal/base/spill"
	"hitucc/internal/spread"
)

// A piece is as many bytes as its bin's number, so some are empty and most end unaligned.
// The ranks have 6, 12 and 6 bins, which is no multiple of the 5 that go together.
func TestFlushTakesNeighboursAlongToTheirOwnBins(t *testing.T) {
	capacity := spread.Capacity{Threads: []int{1, 2, 1}, Workers: 4, Scratch: 2 * 24 * 12 << 10}
	if err := collective.Local(3, collective.LocalOptions{}, func(c *collective.Comm) error {
		store := spill.NewStore(1 << 20)
		defer store.Close()
		bins := spread.NewWorkers(c, spread.Options{}).NewBins(capacity, 24, store)
		piece := func(bin, rank int) []byte { return bytes.Repeat([]byte{byte(3*bin + rank)}, bin) }
		taken, flushes := make([]bool, bins.Len()), 0
		err := bins.Fill(bins.Len(), func(_, bin int) error {
			if taken[bin] {
				return nil
			}
			flushes++
			return bins.Flush(bin, func(bin int) ([]byte, int) {
				taken[bin] = true
				return piece(bin, c.Rank()), bin
			})
		}, nil)
		err = errors.Join(err, differs("flushes", flushes, []int{6 + 3 + 2, 2 + 12 + 2, 2 + 3 + 6}[c.Rank()]))
		for _, bin := range bins.Own {
			var got []byte
			err = errors.Join(err, bins.Each(bin, new([]byte), func(piece []byte) { got = append(got, piece...) }))
			slices.Sort(got)
			err = errors.Join(err, differs("bytes", got, slices.Concat([]byte(nil), piece(bin, 0), piece(bin, 1), piece(bin, 2))))
		}
		return c.Agree(err)
	}); err != nil {
		t.Error(err)
	}
}
