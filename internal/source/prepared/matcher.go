package prepared

// Matchers find for the player the rows that agree with one, in a key or in all columns.

import (
	"iter"
	"math"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"hitucc/encode"
	"hitucc/internal/core/groups"
)

const noRow = math.MaxUint32

// matcher sorts the stored rows into groups that agree. Each group has a queue of its rows in the order in
// which they took effect. A row that was removed through another matcher stays in the queue until it is taken.
type matcher struct {
	group      []uint32 // of each row: the first stored row that agrees with it
	head, tail []uint32 // of each group's queue; the head of an empty one is noRow
	next       []uint32 // of each row in a queue, or noRow
}

// newMatcher groups by the columns at some positions, or for nil by all.
func (p *player) newMatcher(positions []int, nulls encode.NullRule) (matcher, error) {
	f := p.file
	stored, err := f.storedTable(p.versions, Selection{Positions: positions, Threads: p.threads, values: true})
	if err != nil {
		return matcher{}, err
	}
	if err := f.admit(matchBytes(stored, f.Rules.Text, p.threads)); err != nil {
		return matcher{}, err
	}
	group := firstsOf(stored.Apply(f.Rules.Text, p.threads), nulls)
	return matcher{group, slices.Repeat([]uint32{noRow}, len(group)), make([]uint32, len(group)), make([]uint32, len(group))}, nil
}

// push puts a row at the end of its group's queue.
func (m *matcher) push(row uint32) {
	g := m.group[row]
	if m.head[g] == noRow {
		m.head[g] = row
	} else {
		m.next[m.tail[g]] = row
	}
	m.tail[g], m.next[row] = row, noRow
}

// take yields rows off the front of the queue of a row's group, while they meet a condition.
func (m *matcher) take(row uint32, while func(uint32) bool) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for head := &m.head[m.group[row]]; *head != noRow && while(*head); {
			first := *head
			if *head = m.next[first]; !yield(first) {
				return
			}
		}
	}
}

// keyMatcher matches by a key.
type keyMatcher struct {
	matcher
	id       string
	upserted bitset.BitSet // the rows that were upserted by this key
	// withdrawnBelow has for some groups a stored row. The group's rows before it never take effect.
	withdrawnBelow map[uint32]int
}

// keyMatcher returns that of a key, and makes it if there is none yet.
func (p *player) keyMatcher(key *Enforced) (*keyMatcher, error) {
	// The order of the columns makes no other key, and neither does forbidding nulls.
	key = &Enforced{Columns: slices.Sorted(slices.Values(key.Columns)), Nulls: SetsRule(key.Nulls)}
	id := key.ID()
	if i := slices.IndexFunc(p.byKey, func(m *keyMatcher) bool { return m.id == id }); i >= 0 {
		return p.byKey[i], nil
	}
	m, err := p.newMatcher(key.Columns, key.Nulls)
	if err != nil {
		return nil, err
	}
	made := &keyMatcher{matcher: m, id: id, withdrawnBelow: map[uint32]int{}}
	p.byKey = append(p.byKey, made)
	return made, nil
}

// oneOfEach returns one row for each value of the key that some rows have.
func (m *keyMatcher) oneOfEach(rows []uint32) []uint32 {
	firsts := make([]uint32, len(rows))
	for i, row := range rows {
		firsts[i] = m.group[row]
	}
	slices.Sort(firsts)
	return slices.Compact(firsts)
}

// withdraw bars all rows with a row's key that were recorded before a version.
func (m *keyMatcher) withdraw(row uint32, v *Version) {
	g := m.group[row]
	m.withdrawnBelow[g] = max(m.withdrawnBelow[g], v.firstRow)
}

func (m *keyMatcher) withdrawn(row uint32) bool { return int(row) < m.withdrawnBelow[m.group[row]] }

// rowMatcher matches by all columns, with nulls equal.
type rowMatcher struct {
	matcher
	// replacements has for each row the one that replaced it and no other, or else the row itself.
	replacements []uint32
	withdrawals  map[uint32][]withdrawal // by group, oldest first
}

// withdrawal bars so many of a group's rows that stand before a stored row.
type withdrawal struct{ rows, below int }

func (p *player) newRowMatcher() (*rowMatcher, error) {
	m, err := p.newMatcher(nil, encode.NullsEqual)
	if err != nil {
		return nil, err
	}
	return &rowMatcher{m, groups.Range(0, len(m.group)), map[uint32][]withdrawal{}}, nil
}

// lastReplacement follows a row's replacements to their end.
func (m *rowMatcher) lastReplacement(row uint32) uint32 {
	for m.replacements[row] != row {
		row = m.replacements[row]
	}
	return row
}

// withdraw bars one more row that equals a row, and was recorded before a version.
func (m *rowMatcher) withdraw(row uint32, v *Version) {
	list := m.withdrawals[m.group[row]]
	if len(list) == 0 || list[len(list)-1].below != v.firstRow {
		list = append(list, withdrawal{below: v.firstRow})
	}
	list[len(list)-1].rows++
	m.withdrawals[m.group[row]] = list
}

// useWithdrawal reports whether a row is barred, and if so counts it against the oldest withdrawal that bars it.
func (m *rowMatcher) useWithdrawal(row uint32) bool {
	list := m.withdrawals[m.group[row]]
	i := slices.IndexFunc(list, func(w withdrawal) bool { return w.rows > 0 && int(row) < w.below })
	if i >= 0 {
		list[i].rows--
	}
	return i >= 0
}
