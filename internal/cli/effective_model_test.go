package cli

// A plain model of "Effective time" in docs/history.md.

import (
	"cmp"
	"slices"

	"hitucc/encode"
	"hitucc/internal/testing/brute"
)

// plainVersion is what an update said.
type plainVersion struct {
	number                          int
	date                            string
	key                             []int
	deletes, keys, upserts, appends [][]string
	deleted                         []plainRow // what deletes removed when it was recorded, oldest first
}

// rowID is a row's version, and its place among that version's new rows.
type rowID struct{ version, index int }

type plainRow struct {
	id         rowID
	values     []string
	upsertedBy []int // the key, if it was upserted
}

// findDeleted takes the rows of the version before.
func (v *plainVersion) findDeleted(rows []plainRow) {
	left := slices.Clone(v.deletes)
	for _, r := range rows {
		if i := slices.IndexFunc(left, func(values []string) bool { return slices.Equal(values, r.values) }); i >= 0 {
			v.deleted, left = append(v.deleted, r), slices.Delete(left, i, i+1)
		}
	}
}

// plainWithdrawal is a delete that found no row in effect. That of a whole row has no key.
type plainWithdrawal struct {
	version int
	key     []int
	values  []string
}

// plainWorld is a table while versions are applied.
type plainWorld struct {
	nulls       encode.NullRule
	rows        []plainRow // as they took effect
	withdrawals []plainWithdrawal
	replacement map[rowID]rowID
}

func (w *plainWorld) agree(key []int, a, b []string) bool {
	return key != nil && brute.Excess([][]string{a, b}, key, w.nulls == encode.NullsDistinct) == 1
}

func (w *plainWorld) remove(chosen func(plainRow) bool) (removed []rowID) {
	for _, r := range w.rows {
		if chosen(r) {
			removed = append(removed, r.id)
		}
	}
	w.rows = slices.DeleteFunc(w.rows, chosen)
	return removed
}

func (w *plainWorld) deleteRow(v *plainVersion, row plainRow) {
	last := row.id
	for w.replacement[last] != (rowID{}) {
		last = w.replacement[last]
	}
	switch i := slices.IndexFunc(w.rows, func(r plainRow) bool { return slices.Equal(r.values, row.values) }); {
	case i >= 0:
		w.rows = slices.Delete(w.rows, i, i+1)
	case last != row.id:
		w.remove(func(r plainRow) bool { return r.id == last })
	default:
		w.withdrawals = append(w.withdrawals, plainWithdrawal{v.number, nil, row.values})
	}
}

func (w *plainWorld) deleteKeys(v *plainVersion) {
	for _, values := range v.keys {
		if !slices.ContainsFunc(w.rows, func(r plainRow) bool { return w.agree(v.key, r.values, values) }) {
			w.withdrawals = append(w.withdrawals, plainWithdrawal{v.number, v.key, values})
		}
	}
	for _, values := range v.keys {
		w.remove(func(r plainRow) bool { return w.agree(v.key, r.values, values) })
	}
}

func (w *plainWorld) withdrawn(row plainRow) bool {
	if slices.ContainsFunc(w.withdrawals, func(d plainWithdrawal) bool {
		return d.version > row.id.version && w.agree(d.key, d.values, row.values)
	}) {
		return true
	}
	i := slices.IndexFunc(w.withdrawals, func(d plainWithdrawal) bool {
		return d.version > row.id.version && d.key == nil && slices.Equal(d.values, row.values)
	})
	if i >= 0 {
		w.withdrawals = slices.Delete(w.withdrawals, i, i+1)
	}
	return i >= 0
}

func (w *plainWorld) add(v *plainVersion) {
	var added []plainRow
	for i, values := range slices.Concat(v.upserts, v.appends) {
		row := plainRow{id: rowID{v.number, i}, values: values}
		if i < len(v.upserts) {
			row.upsertedBy = v.key
		}
		if w.withdrawn(row) {
			continue
		}
		replaced := w.remove(func(old plainRow) bool {
			return w.agree(row.upsertedBy, old.values, values) || old.id.version > v.number && w.agree(old.upsertedBy, old.values, values)
		})
		if added = append(added, row); len(replaced) == 1 {
			w.replacement[replaced[0]] = row.id
		}
	}
	w.rows = append(w.rows, added...)
}

// plainRows applies versions in the given order, and returns the rows in effect as they were recorded.
func plainRows(versions []*plainVersion, nulls encode.NullRule) []plainRow {
	w := &plainWorld{nulls: nulls, replacement: map[rowID]rowID{}}
	for _, v := range versions {
		for _, row := range v.deleted {
			w.deleteRow(v, row)
		}
		w.deleteKeys(v)
		w.add(v)
	}
	slices.SortFunc(w.rows, func(a, b plainRow) int { return cmp.Or(a.id.version-b.id.version, a.id.index-b.id.index) })
	return w.rows
}

func plainTable(versions []*plainVersion, nulls encode.NullRule) (rows [][]string) {
	for _, r := range plainRows(versions, nulls) {
		rows = append(rows, r.values)
	}
	return rows
}
