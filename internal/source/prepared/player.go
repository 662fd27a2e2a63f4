package prepared

// The table on a date is what the versions that count by then make of an empty one, when
// they are applied in the order of their dates. Out of its recorded order a version may
// meet other rows than it did, so its whole rows and keys are matched anew. They are
// known from the stored rows that it deleted and appended.
//
// Stored rows are numbered as they were recorded. So "recorded before a version" is
// row < firstRow, and the state of the table is one bit for each stored row.
//
// Each version is applied in the steps of an update; docs/history.md has examples.
//
//	deleteRow   removes an equal row; or the row that replaced its own; or withdraws one to come
//	deleteKey   removes the rows with a key; or withdraws those to come
//	add         skips a withdrawn row; else puts it into effect, in place of those that it replaces
//
// It costs one grouping of the stored rows for each key in use, and one if whole rows
// are deleted. After that a row takes about constant time for each grouping.

import (
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// player applies a timeline.
type player struct {
	file     *File
	versions []Version // the file's first ones, which hold all rows of the timeline
	threads  int

	inEffect bitset.BitSet
	byKey    []*keyMatcher
	byRow    *rowMatcher // nil unless a version deletes whole rows
}

// move is a version with what it deleted.
type move struct {
	*Version
	rows []uint32    // the stored rows that it deleted as whole rows
	keys []uint32    // those that it deleted by their key
	key  *keyMatcher // nil unless it deleted or upserted by key
}

// play returns the stored rows that are in effect after the timeline, ascending and not nil.
func (p *player) play(t Timeline) ([]uint32, error) {
	// A matcher must see every row that takes effect, so all are made first.
	moves := make([]move, len(t))
	for i, v := range t {
		var err error
		if moves[i], err = p.readMove(v); err != nil {
			return nil, err
		}
	}
	for _, mv := range moves {
		if err := p.file.admit(withdrawalBytes(len(mv.rows) + len(mv.keys))); err != nil {
			return nil, err
		}
		p.apply(mv)
	}
	live := make([]uint32, 0, p.inEffect.Count())
	for row := range p.inEffect.EachSet() {
		live = append(live, uint32(row))
	}
	return live, nil
}

// readMove also makes the matchers that the version needs. It leaves out the rows that
// an upsert replaced, since the upsert finds its own.
func (p *player) readMove(v *Version) (mv move, err error) {
	mv.Version = v
	deleted, err := p.file.deletedRows(v)
	if err != nil {
		return mv, err
	}
	causes, err := new(scratch).read(p.file.source, &v.causes)
	if err != nil {
		return mv, err
	}
	for i, row := range deleted {
		switch {
		case len(causes) == 0 || cause(causes[i]) == equalRow:
			mv.rows = append(mv.rows, row)
		case cause(causes[i]) == equalKey:
			mv.keys = append(mv.keys, row)
		}
	}
	if len(mv.rows) > 0 && p.byRow == nil {
		p.byRow, err = p.newRowMatcher()
	}
	if err == nil && len(mv.keys)+v.Upserted > 0 {
		mv.key, err = p.keyMatcher(v.Key())
	}
	return mv, err
}

func (p *player) apply(mv move) {
	for _, row := range mv.rows {
		p.deleteRow(row, mv.Version)
	}
	if len(mv.keys) > 0 {
		for _, row := range mv.key.oneOfEach(mv.keys) {
			p.deleteKey(row, mv)
		}
	}
	p.add(mv)
}

// deleteRow applies a version's delete of a whole row, which removed that stored row when it was recorded.
func (p *player) deleteRow(row uint32, v *Version) {
	for equal := range p.byRow.take(row, always) {
		if p.remove(equal) {
			return
		}
	}
	if replacement := p.byRow.lastReplacement(row); replacement != row {
		p.remove(replacement)
		return
	}
	p.byRow.withdraw(row, v)
}

// deleteKey applies a version's delete of the key that a stored row has.
func (p *player) deleteKey(row uint32, mv move) {
	if len(p.removeAll(nil, mv.key, row, always)) == 0 {
		mv.key.withdraw(row, mv.Version)
	}
}

// add puts a version's new rows into effect. All of them replace others first, so that none replaces its fellow.
func (p *player) add(mv move) {
	var added bitset.BitSet // counted from the version's first row
	var replaced []uint32
	for i := range mv.Appended {
		row := uint32(mv.firstRow + i)
		if p.withdrawn(row) {
			continue
		}
		added.Set(uint(i))
		if replaced = p.makeWay(replaced[:0], row, mv); len(replaced) == 1 && p.byRow != nil {
			p.byRow.replacements[replaced[0]] = row
		}
	}
	for i := range added.EachSet() {
		row := uint32(mv.firstRow) + uint32(i)
		p.inEffect.Set(uint(row))
		if int(i) < mv.Upserted {
			mv.key.upserted.Set(uint(row))
		}
		for _, m := range p.byKey {
			m.push(row)
		}
		if p.byRow != nil {
			p.byRow.push(row)
		}
	}
}

// withdrawn reports whether a delete with an earlier date keeps a row from taking effect.
func (p *player) withdrawn(row uint32) bool {
	return slices.ContainsFunc(p.byKey, func(m *keyMatcher) bool { return m.withdrawn(row) }) ||
		p.byRow != nil && p.byRow.useWithdrawal(row)
}

// makeWay removes the rows that a new row of a version replaces, and appends them to a list. An upserted
// row replaces all with its key. Any row replaces those with its key that a later version upserted.
func (p *player) makeWay(replaced []uint32, row uint32, mv move) []uint32 {
	for _, m := range p.byKey {
		upserts := m == mv.key && int(row) < mv.firstRow+mv.Upserted
		// An upsert empties its key's queue, so upserted rows stand at the front.
		replaced = p.removeAll(replaced, m, row, func(old uint32) bool { return upserts || old > row && m.upserted.Test(uint(old)) })
	}
	return replaced
}

// removeAll removes what take gives for a row's key, and appends those that were in effect to a list.
func (p *player) removeAll(removed []uint32, m *keyMatcher, row uint32, while func(uint32) bool) []uint32 {
	for old := range m.take(row, while) {
		if p.remove(old) {
			removed = append(removed, old)
		}
	}
	return removed
}

// remove takes a row out of effect, and reports whether it was in effect.
func (p *player) remove(row uint32) bool {
	was := p.inEffect.Test(uint(row))
	p.inEffect.Clear(uint(row))
	return was
}

func always(uint32) bool { return true }
