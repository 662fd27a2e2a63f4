package prepared

import (
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/groups"
)

// cause says why a version deletes a row. Files store these numbers.
type cause byte

const (
	none     cause = iota
	equalRow       // of Change.Delete
	equalKey       // of Change.DeleteKeys
	replaced       // by a row of Change.Upsert
)

// removal finds the rows that a change deletes.
type removal struct {
	*File
	threads int
	live    []uint32 // stored rows
	causes  []cause  // for each of those
}

// remove records the deletions of a change in the draft.
func (d *Draft) remove(f *File, change Change, threads int) error {
	live, err := f.liveRows(f.Versions)
	if err != nil {
		return f.explain(err)
	}
	r := &removal{f, threads, live, make([]cause, len(live))}
	for i, t := range []*encode.Table{change.Delete, change.DeleteKeys, change.Upsert} {
		if t == nil {
			continue
		}
		if err := r.mark(t, equalRow+cause(i), change.Key); err != nil {
			return err
		}
	}
	var gone, goneByKey []uint32
	var causes []byte
	for position, why := range r.causes {
		if why != none {
			d.Removed, gone, causes = append(d.Removed, uint32(position)), append(gone, live[position]), append(causes, byte(why))
		}
		if why == equalKey || why == replaced {
			goneByKey = append(goneByKey, live[position])
		}
		if why == replaced {
			d.Replaced++
		}
	}
	d.LastChanged = f.lastToAdd(goneByKey)
	d.version.Deleted, d.version.deletions = len(gone), deletionsBlock(gone)
	if change.DeleteKeys != nil || change.Upsert != nil {
		d.version.causes = newBlock(causes)
	}
	return nil
}

// mark gives a cause to the rows that an arranged table removes for it.
func (r *removal) mark(t *encode.Table, why cause, key *Enforced) error {
	sel, nulls := Selection{Threads: r.threads, values: true}, encode.NullsEqual
	if why != equalRow {
		sel.Positions, nulls = key.Columns, key.Nulls
	}
	stored, err := r.storedTable(r.Versions, sel)
	if err != nil {
		return r.explain(err)
	}
	if err := r.admit(deleteBytes(stored, t, r.Rules.Text, r.threads)); err != nil {
		return err
	}
	match := func(spell func(stored, c *encode.Column) encode.Column) error {
		spelt := *t
		spelt.Columns = make([]encode.Column, len(stored.Columns))
		for i := range stored.Columns {
			spelt.Columns[i] = spell(&stored.Columns[i], t.Column(stored.Columns[i].Position))
		}
		return r.match(firstsOf(encode.Concat(stored, &spelt).Apply(r.Rules.Text, r.threads), nulls), t, why)
	}
	if err = match(spellLike); err != nil && r.spelling == formatPlain && spellingsOf(t.Columns) != nil {
		// Without kinds, one version may hold a string in quotes and another without.
		return match(func(_, c *encode.Column) encode.Column { return respell(c, c.Spelling.Text) })
	}
	return err
}

// firstsOf returns for each row the first that agrees with it in all coded columns.
func firstsOf(t *encode.Table, nulls encode.NullRule) []uint32 {
	vectors := make([]*codes.Vector, len(t.Columns))
	for i := range t.Columns {
		vectors[i] = new(t.Columns[i].Under(nulls))
	}
	return groups.Of(t.Rows, vectors...).Firsts(t.Rows)
}

// match takes the firstsOf the stored rows followed by those of a table. A whole row
// removes its oldest equal, and a key all. After an error no row is marked.
func (r *removal) match(firsts []uint32, t *encode.Table, why cause) error {
	given := firsts[len(firsts)-t.Rows:]
	wanted, found := make([]uint32, len(firsts)), make([]uint32, len(firsts))
	for _, first := range given {
		wanted[first]++
	}
	causes := slices.Clone(r.causes)
	for position, row := range r.live {
		first := firsts[row]
		if causes[position] == none && wanted[first] > 0 && (why != equalRow || found[first] < wanted[first]) {
			causes[position] = why
			found[first]++
		}
	}
	var missing []int
	for row, first := range given {
		if found[first] == 0 {
			missing = append(missing, row)
		} else if why == equalRow {
			found[first]--
		}
	}
	if len(missing) > 0 && why != replaced {
		what := "such row"
		if why == equalKey {
			what = "row with that key"
		}
		file, line := t.Origins.Of(missing[0])
		return fault.Inputf("%s, line %d: %s has no %s left to delete (%d of %d rows are not there); remove or correct them",
			names.Printable(t.Origins.Files[file]), line, r.name, what, len(missing), t.Rows)
	}
	r.causes = causes
	return nil
}
