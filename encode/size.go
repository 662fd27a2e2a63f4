package encode

// The sizes here are estimates, in bytes, for refusing work that would not fit the memory.

import (
	"slices"

	"hitucc/internal/core/codes"
	"hitucc/internal/core/groups"
)

// slotBytes is about what a value takes beside its text while a dictionary is built.
const slotBytes = 32

// Bytes returns what the values take once they are loaded.
func (v *Values) Bytes() int64 { return int64(len(v.text)+8*v.Len()) + v.laterText }

// CodeBytes returns what the table's codes take.
func (t *Table) CodeBytes() (bytes int64) {
	for i := range t.Columns {
		bytes += int64(len(t.Columns[i].Codes.Bytes()))
	}
	return bytes
}

// ValueBytes returns what the table's values take once they are loaded.
func (t *Table) ValueBytes() (bytes int64) {
	for i := range t.Columns {
		bytes += t.Columns[i].Values.Bytes()
	}
	return bytes
}

// DeferredBytes returns the part of ValueBytes that is loaded only on demand.
func (t *Table) DeferredBytes() (bytes int64) {
	for i := range t.Columns {
		if values := &t.Columns[i].Values; values.later != nil {
			bytes += values.Bytes()
		}
	}
	return bytes
}

// TakeBytes returns what Take needs for so many rows.
func (t *Table) TakeBytes(rows int) int64 {
	if rows == t.Rows {
		return 0
	}
	return int64(float64(t.CodeBytes()+t.ValueBytes()-t.DeferredBytes()) * float64(rows) / float64(t.Rows))
}

// ApplyBytes returns what Apply needs.
func (t *Table) ApplyBytes(r Rules, threads int) int64 {
	if !r.Trim && !r.IgnoreCase {
		return 0
	}
	var building []int64
	for i := range t.Columns {
		building = append(building, slotBytes*int64(t.Columns[i].Values.Len()))
	}
	return t.ValueBytes() + sumOfLargest(building, threads)
}

// ConcatBytes returns what Concat needs. It takes the tables to share their
// values, except in a column in which most rows have their own.
func ConcatBytes(threads int, tables ...*Table) (bytes int64) {
	if len(tables) < 2 {
		return 0
	}
	var building []int64
	for i := range tables[0].Columns {
		var rows, values int
		var text int64
		for _, t := range tables {
			part := &t.Columns[i].Values
			if rows += t.Rows; 2*part.Len() > t.Rows {
				values, text = values+part.Len(), text+part.Bytes()
			} else {
				values, text = max(values, part.Len()), max(text, part.Bytes())
			}
		}
		bytes += text + int64(rows*codes.WidthFor(values))
		building = append(building, slotBytes*int64(values))
	}
	return bytes + sumOfLargest(building, threads)
}

// FoldBytes returns what Fold needs, beside the copy that it takes if it drops rows.
func (t *Table) FoldBytes(c Choice, threads int) int64 {
	recoded := 0
	for i := range t.Columns {
		column := &t.Columns[i]
		if (c.Use == nil || slices.Contains(c.Use, column.Position)) && (len(c.Require) > 0 || c.Nulls == NullsDistinct && column.Null != NoNull) {
			recoded++
		}
	}
	scratch := 4 * min(threads, recoded)
	if len(c.Require) > 0 || c.DistinctRows {
		scratch += groups.BytesARow
	}
	return int64(t.Rows) * int64(4*recoded+scratch)
}

func sumOfLargest(sizes []int64, n int) (sum int64) {
	slices.Sort(sizes)
	for _, size := range sizes[max(0, len(sizes)-max(1, n)):] {
		sum += size
	}
	return sum
}
