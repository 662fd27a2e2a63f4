package spread

import (
	"sync/atomic"

	"hitucc/collective"
	"hitucc/encode"
)

// spelling returns that of a column's values: with the text rules applied, or exact.
func (t *Table) spelling(position int, exact bool) *encode.Spelling {
	if exact {
		return &t.surveys[position].ExactSpelling
	}
	return &t.surveys[position].Spelling
}

// settleSpellings does across the blocks what encode.Column.QuoteIfMixed does
// within one. It is collective, and moves only columns that hold both kinds.
func (t *Table) settleSpellings(exact bool) error {
	for _, position := range t.Positions {
		s := &t.surveys[position]
		s.Spelling = max(s.Spelling, s.ExactSpelling) // the text rules never take quotes away
		if *t.spelling(position, exact) != encode.Marked {
			continue
		}
		var bytes [2]atomic.Int64 // of the other values, and of the strings
		err := t.eachValue(position, exact, t.Run, func(_ int, value []byte) {
			bytes[collective.Vote(encode.IsString(value))].Add(int64(len(value) + bytesARecord))
		})
		if err != nil {
			return err
		}
		if all := t.Comm.Total([]int64{bytes[0].Load(), bytes[1].Load()}); all[0] > 0 && all[1] > 0 {
			if err := t.quoteIfMixed(position, exact, all[0]+all[1]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Table) quoteIfMixed(position int, exact bool, bytes int64) error {
	kinds := t.NewKeyed(bytes, t.FreeMemory())
	defer kinds.Close()
	err := t.eachValue(position, exact, kinds.Fill, func(worker int, value []byte) {
		kinds.Put(worker, encode.Marked.Text(value), int(collective.Vote(encode.IsString(value))))
	})
	if err != nil {
		return err
	}
	var mixed atomic.Bool
	err = t.Run(len(kinds.Own), func(worker, i int) error {
		var first []int
		return kinds.Each(worker, kinds.Own[i], func(code int, _ []byte, kind []int) {
			if code == len(first) {
				first = append(first, kind[0])
			} else if first[code] != kind[0] {
				mixed.Store(true)
			}
		})
	})
	if t.Comm.Anywhere(mixed.Load()) {
		*t.spelling(position, exact) = encode.Quoted
	}
	return err
}

// eachValue yields the values of each block's dictionary other than null.
func (t *Table) eachValue(position int, exact bool, run func(int, func(worker, item int) error) error, yield func(worker int, value []byte)) error {
	readers := t.Readers()
	return run(t.Blocks(), func(worker, i int) error {
		block, err := readers[worker].read(i, []int{position}, exact)
		if err != nil {
			return err
		}
		for c, code := &block.Columns[0], 0; code < c.Values.Len(); code++ {
			if code != c.Null {
				yield(worker, c.Values.At(code))
			}
		}
		return nil
	})
}
