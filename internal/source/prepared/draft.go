package prepared

import (
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/parallel"
	"hitucc/internal/core/codes"
)

// Change is what makes a version out of the one before. Its tables have all
// columns coded, in any order, and no text rules applied. Either may be nil.
type Change struct {
	// Delete applies first. Each of its rows removes the oldest row that is
	// equal under the file's text rules, nulls equal.
	Delete *encode.Table
	Append *encode.Table
}

// Draft is the next version of a file, not yet written.
type Draft struct {
	// Tables has the rows that are left, in their order, and then the appended ones.
	Tables
	// Removed lists the deleted rows of the version before, ascending.
	Removed []uint32

	version Version
}

// Draft works out the version that a change makes of the latest.
func (f *File) Draft(change Change, threads int) (*Draft, error) {
	if err := f.Whole(); err != nil {
		return nil, err
	}
	d := &Draft{version: Version{Number: len(f.Versions) + 1, origins: originsBlock(new(encode.Origins), 0), spellings: f.Latest().spellings}}
	if change.Delete != nil {
		if err := d.delete(f, change.Delete, threads); err != nil {
			return nil, err
		}
	}
	if change.Append != nil {
		if err := d.append(f, change.Append, threads); err != nil {
			return nil, err
		}
	}
	d.version.Rows = f.latest.live - d.version.Deleted + d.version.Appended
	// Decoding the draft, as a reader will, means that the sets are found for the very rows stored.
	var err error
	d.Tables, err = f.tables(append(slices.Clip(f.Versions), d.version), Selection{Text: f.Rules.Text, Threads: threads})
	return d, f.explain(err)
}

func (d *Draft) append(f *File, t *encode.Table, threads int) error {
	t, err := f.arrange(t)
	if err != nil {
		return err
	}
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

// arrange returns the table with its columns in the file's order, if it can be joined to the stored rows.
func (f *File) arrange(t *encode.Table) (*encode.Table, error) {
	if t.Rows > encode.MaxRows-f.latest.stored {
		return nil, fault.Inputf("%s cannot take more than %d rows, deleted ones included; prepare a new file from it", f.name, encode.MaxRows)
	}
	arranged := &encode.Table{Names: f.Names, Rows: t.Rows, Origins: t.Origins}
	for position, name := range f.Names {
		at := slices.Index(t.Names, name)
		if at < 0 || len(t.Names) != len(f.Names) {
			return nil, f.otherColumns(t)
		}
		arranged.Columns = append(arranged.Columns, t.Columns[at])
		arranged.Columns[position].Position = position
	}
	return arranged, f.checkKinds(arranged)
}

func (f *File) otherColumns(t *encode.Table) error {
	var how string
	missing, extra := names.Without(f.Names, t.Names), names.Without(t.Names, f.Names)
	switch {
	case len(missing) > 0 && len(extra) > 0:
		how = "lacks " + names.Brief(missing) + " and has " + names.Brief(extra)
	case len(missing) > 0:
		how = "lacks " + names.Brief(missing)
	default:
		how = "also has " + names.Brief(extra)
	}
	return fault.Inputf("%s has other columns than %s: it %s; give it the same header, or prepare a new file", names.Printable(t.Origins.Files[0]), f.name, how)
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
