package prepared

import (
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
)

// Arrange returns a table, in which all columns are coded, with those in the file's order.
// It is an error if they are other columns, or cannot be joined to the stored rows.
func (f *File) Arrange(t *encode.Table) (*encode.Table, error) {
	var how string
	missing, extra := names.Without(f.Names, t.Names), names.Without(t.Names, f.Names)
	switch {
	case len(missing) > 0 && len(extra) > 0:
		how = "lacks " + names.Brief(missing) + " and has " + names.Brief(extra)
	case len(missing) > 0:
		how = "lacks " + names.Brief(missing)
	case len(extra) > 0:
		how = "also has " + names.Brief(extra)
	default:
		return f.arrange(t, f.Names)
	}
	return nil, fault.Inputf("%s has other columns than %s: it %s; give it the same header, or prepare a new file", names.Printable(t.Origins.Files[0]), f.name, how)
}

// ArrangeKeys is Arrange for a table that needs only the columns of a key. It drops any others.
func (f *File) ArrangeKeys(t *encode.Table, key *Enforced) (*encode.Table, error) {
	wanted := names.At(f.Names, key.Columns)
	if missing := names.Without(wanted, t.Names); len(missing) > 0 {
		return nil, fault.Inputf("%s lacks %s, and has %s; give it a header with the columns of the key of %s: %s",
			names.Printable(t.Origins.Files[0]), names.Brief(missing), names.Brief(t.Names), f.name, names.Record(wanted))
	}
	return f.arrange(t, wanted)
}

func (f *File) arrange(t *encode.Table, wanted []string) (*encode.Table, error) {
	arranged := &encode.Table{Names: f.Names, Rows: t.Rows, Origins: t.Origins}
	for position, name := range f.Names {
		if slices.Contains(wanted, name) {
			column := t.Columns[slices.Index(t.Names, name)]
			column.Position = position
			arranged.Columns = append(arranged.Columns, column)
		}
	}
	return arranged, f.checkKinds(arranged)
}
