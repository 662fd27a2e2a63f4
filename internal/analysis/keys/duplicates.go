package keys

import (
	"slices"

	"hitucc/encode"
	"hitucc/internal/core/diffset"
	"hitucc/internal/core/groups"
)

// Duplicates describes the rows that agree in all columns in use.
type Duplicates struct {
	Rows   int       // how many would have to go
	Places [2]string // of the first two, as source.Loaded.Place names them
	// WholeRows says that Request.DistinctRows is known to leave no duplicates,
	// or no more than the tolerance. Knowing it takes all columns of the table.
	WholeRows bool

	// table holds those two, as the rows of pair.
	table  *encode.Table
	pair   diffset.Pair
	groups *groups.Groups // nil for a table in blocks
}

// Value returns what one of the first two rows holds in a column in use, as it was compared.
func (d *Duplicates) Value(which, position int) (text []byte, isNull bool) {
	column, row := d.table.Column(position), int(d.pair[which])
	return column.Value(row), column.IsNull(row)
}

// duplicates returns nil if duplicate rows are not why there is no key.
func (s *Subject) duplicates() *Duplicates {
	g := s.Folded.Duplicates()
	if g.Excess() <= s.Tolerance {
		return nil
	}
	first := g.FirstPair()
	pair := diffset.Pair{s.Folded.TableRow(first[0]), s.Folded.TableRow(first[1])}
	d := &Duplicates{Rows: g.Excess(), Places: s.places(&s.Table.Origins, pair), table: s.Table, pair: pair, groups: g}
	s.CompareWholeRows(d, s.Table)
	return d
}

func (s *Subject) places(origins *encode.Origins, pair diffset.Pair) [2]string {
	return [2]string{s.PlaceIn(origins, pair[0]), s.PlaceIn(origins, pair[1])}
}

// CompareWholeRows sets WholeRows, if the table is the subject's with every column coded.
func (s *Subject) CompareWholeRows(d *Duplicates, t *encode.Table) {
	if s.Choice.DistinctRows || len(t.Columns) < len(t.Names) || t.Rows != s.Table.Rows {
		return
	}
	if d.groups == nil {
		d.groups = t.Fold(s.Choice, 1).Duplicates()
	}
	// Rows that are equal throughout share a group, if they are in one at all.
	var refiner groups.Refiner
	whole, spare := &groups.Groups{Rows: slices.Clone(d.groups.Rows), Ends: slices.Clone(d.groups.Ends)}, new(groups.Groups)
	for i := range t.Columns {
		refiner.Refine(spare, whole, &t.Columns[i].Codes)
		whole, spare = spare, whole
	}
	d.WholeRows = d.Rows-whole.Excess() <= s.Tolerance
}
