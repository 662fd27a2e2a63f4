package encode

import (
	"slices"

	"hitucc/internal/core/diffset"
)

// TableRow returns the table's row for one of the folded table.
func (f *Folded) TableRow(row uint32) uint32 {
	if f.Kept == nil {
		return row
	}
	return f.Kept[row]
}

// UnfoldSets rewrites minimal sets of the folded table as sets over so many positions
// of the input, with rows of the table.
func (f *Folded) UnfoldSets(sets *diffset.List, positions int) *diffset.List {
	unfolded := diffset.New(positions)
	set := make([]uint64, unfolded.Words)
	var columns []int
	for i, pair := range sets.Pairs {
		clear(set)
		columns = diffset.AppendColumns(columns[:0], sets.Set(i))
		for _, column := range columns {
			for _, position := range f.Twins[column] {
				diffset.Add(set, position)
			}
		}
		unfolded.Append(set, diffset.Pair{f.TableRow(pair[0]), f.TableRow(pair[1])})
	}
	unfolded.Sort()
	return unfolded
}

// FoldKnown rewrites what is known of the table, over the positions of the input,
// as minimal sets and covered rows of the folded table.
func (f *Folded) FoldKnown(known diffset.Known) diffset.Known {
	if known.Sets == nil {
		return diffset.Known{}
	}
	sets, rows, kept := known.Sets, known.Rows, diffset.New(known.Sets.Columns)
	for i, pair := range sets.Pairs {
		source := sets.Set(i)
		if slices.ContainsFunc(f.Required, func(position int) bool { return diffset.Has(source, position) }) {
			continue
		}
		if f.Kept != nil {
			a, keptA := slices.BinarySearch(f.Kept, pair[0])
			b, keptB := slices.BinarySearch(f.Kept, pair[1])
			if !keptA || !keptB {
				rows = 0 // the set is gone, and may have hidden others
				continue
			}
			pair = diffset.Pair{uint32(a), uint32(b)}
		}
		kept.Append(source, pair)
	}
	folded := kept.Fold(f.Twins)
	folded.Minimise()
	if f.Kept != nil {
		rows, _ = slices.BinarySearch(f.Kept, uint32(rows))
	}
	return diffset.Known{Sets: folded, Rows: rows}
}
