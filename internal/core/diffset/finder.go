package diffset

// blockSets is how many sets a finder tests at once.
const blockSets = 256

// finder does what Covers does, several times faster for a long list that only
// grows. It keeps each block of sets as one bitmap a column, of the sets that
// hold it. ORing the bitmaps of the columns that a set lacks marks all that are
// not its subsets, and a few columns mostly mark the whole block.
type finder struct {
	bitmaps [][blockSets / 64]uint64 // for each block, for each column
	rest    List                     // the sets after the last whole block
	indexed int
	outside []uint64
	lacking []int
}

// extend makes the finder search all of a list, whose earlier sets are unchanged.
func (f *finder) extend(l *List) {
	var columns []int
	for ; f.indexed+blockSets <= l.Len(); f.indexed += blockSets {
		first := len(f.bitmaps)
		f.bitmaps = append(f.bitmaps, make([][blockSets / 64]uint64, l.Columns)...)
		for i := range blockSets {
			columns = AppendColumns(columns[:0], l.Set(f.indexed+i))
			for _, c := range columns {
				Add(f.bitmaps[first+c][:], i)
			}
		}
	}
	f.rest = List{Columns: l.Columns, Words: l.Words, Bits: l.Bits[f.indexed*l.Words:], Pairs: l.Pairs[f.indexed:]}
}

func (f *finder) covers(set []uint64) bool {
	if f.indexed == 0 {
		return f.rest.Covers(set)
	}
	columns := f.rest.Columns
	f.outside = f.outside[:0]
	for i, word := range set {
		f.outside = append(f.outside, ^word&(1<<min(64, columns-64*i)-1))
	}
	f.lacking = AppendColumns(f.lacking[:0], f.outside)
blocks:
	for block := f.bitmaps; len(block) > 0; block = block[columns:] {
		var w0, w1, w2, w3 uint64
		for _, c := range f.lacking {
			b := &block[c]
			if w0, w1, w2, w3 = w0|b[0], w1|b[1], w2|b[2], w3|b[3]; w0&w1&w2&w3 == ^uint64(0) {
				continue blocks
			}
		}
		return true
	}
	return f.rest.Covers(set)
}
