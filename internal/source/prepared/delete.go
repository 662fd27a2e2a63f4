package prepared

import (
	"math/bits"
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/parallel"
	"hitucc/internal/core/groups"
)

// delete finds the oldest live row that equals each row of a table.
func (d *Draft) delete(f *File, t *encode.Table, threads int) error {
	t, err := f.arrange(t)
	if err != nil {
		return err
	}
	stored, err := f.storedTable(f.Versions, Selection{Threads: threads, values: true})
	if err != nil {
		return f.explain(err)
	}
	live, err := f.liveRows(f.Versions)
	if err != nil {
		return f.explain(err)
	}
	if err := f.admit(deleteBytes(stored, t, f.Rules.Text, threads)); err != nil {
		return err
	}
	err = d.match(f, stored, live, mapColumns(t, func(i int) encode.Column { return spellLike(&stored.Columns[i], &t.Columns[i]) }), threads)
	if err != nil && f.format == formatPlain && spellingsOf(t.Columns) != nil {
		// Without kinds, one version may hold a string in quotes and another without.
		return d.match(f, stored, live, mapColumns(t, func(i int) encode.Column { return respell(&t.Columns[i], t.Columns[i].Spelling.Text) }), threads)
	}
	return err
}

// mapColumns returns the table with other columns.
func mapColumns(t *encode.Table, column func(i int) encode.Column) *encode.Table {
	mapped := *t
	mapped.Columns = make([]encode.Column, len(t.Columns))
	for i := range mapped.Columns {
		mapped.Columns[i] = column(i)
	}
	return &mapped
}

// match records the deletions, if each row of a table has its own among the live stored rows.
func (d *Draft) match(f *File, stored *encode.Table, live []uint32, t *encode.Table, threads int) error {
	columns := encode.Concat(stored, t).Apply(f.Rules.Text, threads).Columns
	waiting := make(map[uint64][]uint32, t.Rows)
	for row, hash := range hashRows(columns, groups.Range(stored.Rows, stored.Rows+t.Rows), threads) {
		waiting[hash] = append(waiting[hash], uint32(stored.Rows+row))
	}
	var gone, removed []uint32
	for position, hash := range hashRows(columns, live, threads) {
		rows := waiting[hash]
		match := slices.IndexFunc(rows, func(row uint32) bool { return sameRow(columns, live[position], row) })
		if match < 0 {
			continue
		}
		rows[match] = rows[0]
		waiting[hash] = rows[1:]
		gone, removed = append(gone, live[position]), append(removed, uint32(position))
	}
	if len(gone) < t.Rows {
		first := t.Rows
		for _, rows := range waiting {
			for _, row := range rows {
				first = min(first, int(row)-stored.Rows)
			}
		}
		file, line := t.Origins.Of(first)
		return fault.Inputf("%s, line %d: %s has no such row left to delete (%d of %d rows are not there); remove or correct them",
			names.Printable(t.Origins.Files[file]), line, f.name, t.Rows-len(gone), t.Rows)
	}
	d.Removed, d.version.Deleted, d.version.deletions = removed, len(gone), deletionsBlock(gone)
	return nil
}

func hashRows(columns []encode.Column, rows []uint32, threads int) []uint64 {
	const batch = 4096
	hashes := make([]uint64, len(rows))
	parallel.For(threads, (len(rows)+batch-1)/batch, func(_, item int) {
		rows := rows[item*batch : min(len(rows), (item+1)*batch)]
		hashes, codes := hashes[item*batch:], make([]uint32, len(rows))
		for i := range columns {
			columns[i].Codes.Gather(codes, rows)
			for row, code := range codes {
				hashes[row] = (bits.RotateLeft64(hashes[row], 29) ^ uint64(code)) * 0x9e3779b97f4a7c15
			}
		}
	})
	return hashes
}

func sameRow(columns []encode.Column, a, b uint32) bool {
	for i := range columns {
		if columns[i].Codes.At(int(a)) != columns[i].Codes.At(int(b)) {
			return false
		}
	}
	return true
}
