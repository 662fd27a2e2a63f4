package encode

import (
	"bytes"
	"slices"

	"hitucc/internal/parallel"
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
// pair for each way in which its values nearly agree.
func (t *Table) NearValues(threads int) []Near {
	found := make([][]Near, len(t.Columns))
	parallel.For(threads, len(t.Columns), func(_, i int) {
		if c := &t.Columns[i]; c.Values.Len() <= NearLimit {
			found[i] = c.nearValues()
		}
	})
	return slices.Concat(found...)
}

func (c *Column) nearValues() []Near {
	var found []Near
	var first []int // for each code of loose, the first of the column's codes
	loose, speller := newDictionary(), speller{trim: true, fold: true}
	for code := range c.Values.Len() {
		if code == c.Null {
			continue
		}
		text := c.Values.At(code)
		class := int(loose.code(speller.spell(text)))
		if class == len(first) {
			first = append(first, code)
			continue
		}
		near := nearPair(c.Position, c.Values.At(first[class]), text)
		if !slices.ContainsFunc(found, func(n Near) bool { return n.Trim == near.Trim && n.IgnoreCase == near.IgnoreCase }) {
			found = append(found, near)
		}
	}
	return found
}

func nearPair(position int, a, b []byte) Near {
	foldA, foldB := speller{fold: true}, speller{fold: true}
	return Near{
		Position: position, A: a, B: b,
		Trim:       !bytes.Equal(foldA.spell(a), foldB.spell(b)),
		IgnoreCase: !bytes.Equal(bytes.TrimSpace(a), bytes.TrimSpace(b)),
	}
}
