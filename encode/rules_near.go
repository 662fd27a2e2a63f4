package encode

import (
	"bytes"
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"hitucc/internal/base/parallel"
)

// NearLimit is the most distinct values of a column that NearValues looks at.
const NearLimit = 10_000

// Near is a pair of a column's values that looser rules would make equal.
type Near struct {
	Position int
	A, B     []byte
	// The rules that it takes.
	Trim, IgnoreCase bool
}

// NearValues returns, for each column of at most NearLimit distinct values, one
// pair for each way in which its values nearly agree. The order of the values does not matter.
func (t *Table) NearValues(threads int) []Near {
	found := make([][]Near, len(t.Columns))
	finders := make([]nearFinder, max(1, threads))
	parallel.For(threads, len(t.Columns), func(worker, i int) {
		if c := &t.Columns[i]; c.Codes.Distinct <= NearLimit {
			found[i] = finders[worker].find(c)
		}
	})
	return slices.Concat(found...)
}

// nearFinder is one worker's scratch. Every run pays for the search, so it
// keeps hashes of the normal forms, and never the forms themselves.
type nearFinder struct {
	normaliser valueNormaliser
	slots      []uint64 // open-addressed: 48 bits of hash above the code plus one, or 0 if free
	_          [64]byte // keeps workers off each other's cache lines
}

func (f *nearFinder) find(c *Column) []Near {
	const codeBits = 16
	f.normaliser.trim, f.normaliser.fold, f.normaliser.spelling = true, true, c.Spelling
	size := 2 << bits.Len(uint(c.Values.Len()))
	f.slots = slices.Grow(f.slots[:0], size)[:size]
	clear(f.slots)
	families := map[int][][]byte{} // by slot, the values that share a normal form
	for code := range c.Values.Len() {
		if code == c.Null {
			continue
		}
		value := c.Values.At(code)
		hash := xxh3.Hash(f.normaliser.value(value)) >> codeBits
		at := int(hash) & (size - 1)
		for f.slots[at] != 0 && f.slots[at]>>codeBits != hash {
			at = (at + 1) & (size - 1)
		}
		if f.slots[at] == 0 {
			f.slots[at] = hash<<codeBits | uint64(code+1)
			continue
		}
		if families[at] == nil {
			families[at] = [][]byte{c.Values.At(int(uint16(f.slots[at])) - 1)}
		}
		families[at] = append(families[at], value)
	}
	return nearPairs(c, slices.Collect(maps.Values(families)))
}

// nearPairs pairs the plainest value of each family with the others, and keeps the first pair of each way.
func nearPairs(c *Column, families [][][]byte) (found []Near) {
	// Short comes before long, and small letters before capitals.
	plainer := func(a, b []byte) int { return cmp.Or(len(a)-len(b), bytes.Compare(b, a)) }
	for _, family := range families {
		slices.SortFunc(family, plainer)
	}
	slices.SortFunc(families, func(a, b [][]byte) int { return plainer(a[0], b[0]) })
	for _, family := range families {
		for _, value := range family[1:] {
			near, equal := nearPair(c, family[0], value)
			if equal && !slices.ContainsFunc(found, func(n Near) bool { return n.Trim == near.Trim && n.IgnoreCase == near.IgnoreCase }) {
				found = append(found, near)
			}
		}
	}
	return found
}

// nearPair says which rules make two values of a column equal, if any do.
func nearPair(c *Column, a, b []byte) (near Near, equal bool) {
	agree := func(trim, fold bool) bool {
		forA := valueNormaliser{normaliser: normaliser{trim: trim, fold: fold}, spelling: c.Spelling}
		forB := forA
		return bytes.Equal(forA.value(a), forB.value(b))
	}
	near = Near{Position: c.Position, A: c.Spelling.Text(a), B: c.Spelling.Text(b), Trim: !agree(false, true), IgnoreCase: !agree(true, false)}
	return near, !near.Trim || !near.IgnoreCase || agree(true, true)
}
