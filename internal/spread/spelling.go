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
	var marked []int
	for _, position := range t.Positions {
		s := &t.surveys[position]
		s.Spelling = max(s.Spelling, s.ExactSpelling) // the text rules never take quotes away
		if *t.spelling(position, exact) == encode.Marked {
			marked = append(marked, position)
		}
	}
	if marked == nil {
		return nil
	}
	bytes := make([]int64, 2*len(marked)) // for each column, of the other values and of the strings
	err := t.eachValue(marked, exact, t.Run, func(_, column int, value []byte) {
		atomic.AddInt64(&bytes[2*column+int(collective.Vote(encode.IsString(value)))], int64(len(value)+bytesARecord))
	})
	if err != nil {
		return err
	}
	bytes = t.Comm.Total(bytes)
	for column, position := range marked {
		if others, strings := bytes[2*column], bytes[2*column+1]; others > 0 && strings > 0 {
			if err := t.quoteIfMixed(position, exact, others+strings); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Table) quoteIfMixed(position int, exact bool, bytes int64) error {
	kinds := t.NewKeyed(bytes, t.FreeMemory())
	defer kinds.Close()
	err := t.eachValue([]int{position}, exact, kinds.Fill, func(worker, _ int, value []byte) {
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

// eachValue yields the values of each block's dictionary other than null, with the index of their position.
func (t *Table) eachValue(positions []int, exact bool, run func(int, func(worker, item int) error) error, yield func(worker, column int, value []byte)) error {
	readers := t.Readers()
	return run(t.Blocks()*len(positions), func(worker, item int) error {
		column := item % len(positions)
		block, err := readers[worker].read(item/len(positions), positions[column:column+1], exact)
		if err != nil {
			return err
		}
		for c, code := &block.Columns[0], 0; code < c.Values.Len(); code++ {
			if code != c.Null {
				yield(worker, column, c.Values.At(code))
			}
		}
		return nil
	})
}
