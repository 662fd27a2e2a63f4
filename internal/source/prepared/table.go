package prepared

import (
	"fmt"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"hitucc/encode"
)

// Tables is a version's table before and after the text rules.
type Tables struct{ Exact, Ruled *encode.Table }

// Tables returns the table as it was at a version of the file.
func (f *File) Tables(v *Version, sel Selection) (Tables, error) {
	t, err := f.tables(f.Versions[:v.Number], nil, sel)
	return t, f.explain(err)
}

// tables returns some of the versions' stored rows, or for nil those that they leave.
// It applies the usual rules, under which only the empty text or nothing becomes
// null, from the manifests alone. Others need the dictionaries.
func (f *File) tables(versions []Version, live []uint32, sel Selection) (Tables, error) {
	parts := totalsOf(versions, len(f.Names)).last
	emptyIsNull := slices.Equal(sel.Text.Nulls, []string{""}) &&
		!slices.ContainsFunc(parts, func(p part) bool { return p.null != absent })
	usual := !sel.Text.Trim && !sel.Text.IgnoreCase && (emptyIsNull || len(sel.Text.Nulls) == 0)
	sel.values = sel.values || !usual
	stored, err := f.storedTable(versions, sel)
	if err != nil {
		return Tables{}, err
	}
	if usual && emptyIsNull {
		for i := range stored.Columns {
			stored.Columns[i].Null = parts[stored.Columns[i].Position].empty
		}
	}
	t := stored
	if live == nil && t.Rows > versions[len(versions)-1].Rows {
		if live, err = f.liveRows(versions); err != nil {
			return Tables{}, err
		}
	}
	if live != nil {
		if err := f.admit(stored.TakeBytes(len(live))); err != nil {
			return Tables{}, err
		}
		t = stored.Take(live, sel.Threads)
	}
	if !usual {
		if err := f.admit(t.ApplyBytes(sel.Text, sel.Threads)); err != nil {
			return Tables{}, err
		}
		return Tables{t, t.Apply(sel.Text, sel.Threads)}, nil
	}
	exact := *t
	if emptyIsNull {
		exact.Columns = slices.Clone(t.Columns)
		for i := range exact.Columns {
			exact.Columns[i].Null = encode.NoNull
		}
	}
	return Tables{&exact, t}, nil
}

func (f *File) storedTable(versions []Version, sel Selection) (t *encode.Table, err error) {
	t = &encode.Table{Names: f.Names}
	if t.Columns, err = f.storedColumns(versions, sel); err != nil {
		return nil, err
	}
	for i := range versions {
		if err := f.addOrigins(t, &versions[i]); err != nil {
			return nil, err
		}
		t.Rows += versions[i].Appended
	}
	return t, nil
}

func originsBlock(o *encode.Origins, rows int) block {
	var w fieldWriter
	w.texts(o.Files)
	for i, run := range o.Runs {
		end := rows
		if i+1 < len(o.Runs) {
			end = min(rows, o.Runs[i+1].Row)
		}
		if end > run.Row {
			w.number(end - run.Row)
			w.number(run.File)
			w.number(run.Line)
		}
	}
	return newBlock(w)
}

// addOrigins places the rows that a version appends after those of the table.
func (f *File) addOrigins(t *encode.Table, v *Version) error {
	content, err := new(scratch).read(f.source, &v.origins)
	if err != nil {
		return err
	}
	r := fieldReader{rest: content}
	files, placed := r.texts(), 0
	for len(r.rest) > 0 {
		rows, file, line := r.number(v.Appended-placed), r.number(len(files)-1), r.number(noLimit)
		t.Origins.Add(t.Rows+placed, len(t.Origins.Files)+file, line)
		placed += rows
	}
	if r.failed || placed != v.Appended {
		return damage("the line numbers do not fit the rows")
	}
	for _, file := range files {
		if v.Number > 1 { // each day's rows may come under the same name
			file = fmt.Sprintf("%s (version %d)", file, v.Number)
		}
		t.Origins.Files = append(t.Origins.Files, file)
	}
	return nil
}

// deletionsBlock stores ascending stored rows as the gaps between them.
func deletionsBlock(rows []uint32) block {
	var w fieldWriter
	next := 0
	for _, row := range rows {
		w.number(int(row) - next)
		next = int(row) + 1
	}
	return newBlock(w)
}

var errNoSuchRows = damage("a version deletes rows that are not there")

// deletedRows returns the stored rows that a version deletes, ascending.
func (f *File) deletedRows(v *Version) ([]uint32, error) {
	content, err := new(scratch).read(f.source, &v.deletions)
	if err != nil {
		return nil, err
	}
	var rows []uint32
	r, row := fieldReader{rest: content}, -1
	for len(rows) < v.Deleted && !r.failed {
		row += 1 + r.number(v.firstRow-row-2)
		rows = append(rows, uint32(row))
	}
	if !r.done() {
		return nil, errNoSuchRows
	}
	return rows, nil
}

// liveRows returns the stored rows that the versions leave, ascending.
func (f *File) liveRows(versions []Version) ([]uint32, error) {
	var deleted bitset.BitSet
	for i := range versions {
		rows, err := f.deletedRows(&versions[i])
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if deleted.Test(uint(row)) {
				return nil, errNoSuchRows
			}
			deleted.Set(uint(row))
		}
	}
	last := &versions[len(versions)-1]
	live := make([]uint32, 0, last.Rows)
	for row := range last.firstRow + last.Appended {
		if !deleted.Test(uint(row)) {
			live = append(live, uint32(row))
		}
	}
	return live, nil
}
