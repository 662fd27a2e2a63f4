package prepared

import (
	"cmp"
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/parallel"
	"hitucc/internal/core/codes"
)

// Change is what makes a version out of the one before. Its tables come from Arrange, have
// no text rules applied, and apply in this order. Any may be nil. Values are equal under
// the file's text rules.
type Change struct {
	// Each row of Delete removes the oldest row that equals it, nulls equal.
	Delete *encode.Table
	// Each row of DeleteKeys removes all rows that agree with it in Key. It needs no other columns.
	DeleteKeys *encode.Table
	// The rows of Upsert do the same, but need not find any, and are then appended.
	Upsert *encode.Table
	Append *encode.Table
	// Key must be that of the Guard that the version is committed with, if it is needed.
	Key *Enforced
}

// Draft is the next version of a file, not yet written.
type Draft struct {
	// Tables has the rows that are left, in their order, and then the appended ones.
	Tables
	// Removed lists the deleted rows of the version before, ascending.
	Removed []uint32
	// Replaced counts those of them that an upsert removed.
	Replaced int
	// LastChanged is, of the versions that added those that went by their key, the last to take effect. It is nil if there is none.
	LastChanged *Version

	version Version
}

// Version returns what is known of the version before it is committed: it has no ID.
func (d *Draft) Version(label Label) *Version {
	v := d.version
	v.Label = label
	return &v
}

// Draft works out the version that a change makes of the latest.
func (f *File) Draft(change Change, threads int) (*Draft, error) {
	if err := f.Whole(); err != nil {
		return nil, err
	}
	d := &Draft{version: Version{
		Number: len(f.Versions) + 1, firstRow: f.latest.stored, origins: originsBlock(new(encode.Origins), 0), spellings: f.Latest().spellings,
	}}
	if cmp.Or(change.Delete, change.DeleteKeys, change.Upsert) != nil {
		if err := d.remove(f, change, threads); err != nil {
			return nil, err
		}
	}
	if change.Upsert != nil {
		d.version.Upserted = change.Upsert.Rows
	}
	if added := slices.DeleteFunc([]*encode.Table{change.Upsert, change.Append}, func(t *encode.Table) bool { return t == nil }); len(added) > 0 {
		if err := d.append(f, added, threads); err != nil {
			return nil, err
		}
	}
	d.version.Rows = f.latest.live - d.version.Deleted + d.version.Appended
	// Decoding the draft, as a reader will, means that the sets are found for the very rows stored.
	var err error
	d.Tables, err = f.tables(append(slices.Clip(f.Versions), d.version), nil, Selection{Text: f.Rules.Text, Threads: threads})
	return d, f.explain(err)
}

func (d *Draft) append(f *File, tables []*encode.Table, threads int) error {
	room := encode.MaxRows - f.latest.stored
	for _, t := range tables {
		if room -= t.Rows; room < 0 {
			return fault.Inputf("%s cannot take more than %d rows, deleted ones included; prepare a new file from it", f.name, encode.MaxRows)
		}
	}
	t := encode.Concat(tables...)
	columns, err := f.storedColumns(f.Versions, Selection{Threads: threads, noRows: true, values: true})
	if err != nil {
		return f.explain(err)
	}
	if err := f.admit(appendBytes(t, threads)); err != nil {
		return err
	}
	parallel.For(threads, len(columns), func(_, i int) {
		columns[i] = recode(&columns[i], new(spellLike(&columns[i], &t.Columns[i])))
		columns[i].QuoteIfMixed()
	})
	d.version.spellings = spellingsOf(columns)
	d.version.appendRows(f.latest, t, columns, threads)
	return nil
}

// recode returns a column's rows with their codes in a stored dictionary, to
// which it adds their new values. It only scans that dictionary,
// which is mostly far larger than the column's.
func recode(stored, c *encode.Column) encode.Column {
	recoded := slices.Repeat([]int{absent}, c.Values.Len())
	codeOf := make(map[string]int, len(recoded))
	for code := range recoded {
		if code == c.Null {
			recoded[code] = stored.Null
		} else {
			codeOf[string(c.Values.At(code))] = code
		}
	}
	for old := range stored.Values.Len() {
		if code, found := codeOf[string(stored.Values.At(old))]; found && old != stored.Null {
			recoded[code] = old
		}
	}
	for code := range recoded {
		if recoded[code] == absent {
			recoded[code] = stored.Values.Len()
			stored.Values.Append(c.Values.At(code))
		}
	}
	if c.Null != encode.NoNull {
		stored.Null = recoded[c.Null]
	}
	stored.Codes = codes.New(c.Codes.Len(), stored.Values.Len())
	for row := range c.Codes.Len() {
		stored.Codes.Set(row, uint32(recoded[c.Codes.At(row)]))
	}
	return *stored
}

// appendRows stores the rows of a table, given as columns whose codes continue those before.
func (v *Version) appendRows(before totals, t *encode.Table, columns []encode.Column, threads int) {
	v.Appended, v.origins = t.Rows, originsBlock(&t.Origins, t.Rows)
	for first := 0; first < t.Rows; first += segmentRows {
		v.segments = append(v.segments, segment{first: before.stored + first, rows: min(segmentRows, t.Rows-first), parts: make([]part, len(columns))})
	}
	parallel.For(threads, len(columns), func(_, i int) {
		var s scratch
		c, previous := &columns[i], before.last[i]
		rows := make([]uint32, min(segmentRows, t.Rows))
		for _, seg := range v.segments {
			rows = rows[:seg.rows]
			for row := range rows {
				rows[row] = c.Codes.At(seg.first - before.stored + row)
			}
			p := part{known: previous.known + previous.added, null: previous.null, empty: previous.empty}
			p.setCodes(rows, &s)
			p.setValues(c, &s)
			seg.parts[i], previous = p, p
		}
	})
}
