package encode

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"hitucc/internal/codes"
	"hitucc/internal/parallel"
)

// Rules say which texts count as the same value.
type Rules struct {
	// Nulls are the texts that stand for null. Trim and IgnoreCase apply to them too.
	Nulls []string
	// Trim ignores Unicode white space at both ends.
	Trim bool
	// IgnoreCase compares by the canonical caseless match of the Unicode
	// Standard, section 3.13: full case folding, and canonical equivalence.
	IgnoreCase bool
}

// Equal reports whether the rules are the same, but for the order and repeats of their nulls.
func (r Rules) Equal(other Rules) bool {
	set := func(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
	return r.Trim == other.Trim && r.IgnoreCase == other.IgnoreCase && slices.Equal(set(r.Nulls), set(other.Nulls))
}

// Apply returns the table in which texts that are equal under the rules share
// a code. Values become their trimmed and folded form, so tables that had the
// same rules applied can be joined by Concat. Nulls stay null.
//
// It works on the dictionaries, and visits the rows only of columns in which codes merge.
func (t *Table) Apply(r Rules, threads int) *Table {
	applied := *t
	applied.Columns = make([]Column, len(t.Columns))
	parallel.For(threads, len(t.Columns), func(_, i int) { applied.Columns[i] = t.Columns[i].apply(r) })
	return &applied
}

func (c *Column) apply(r Rules) Column {
	speller := speller{trim: r.Trim, fold: r.IgnoreCase}
	nulls := make([]string, len(r.Nulls))
	for i, null := range r.Nulls {
		nulls[i] = string(speller.spell([]byte(null)))
	}
	if !r.Trim && !r.IgnoreCase {
		if null, alone := c.findNull(nulls); alone {
			marked := *c
			marked.Null = null
			return marked
		}
	}
	d := newDictionary()
	merged := make([]uint32, c.Values.Len())
	for code := range merged {
		text := speller.spell(c.Values.At(code))
		if code == c.Null || slices.Contains(nulls, string(text)) {
			merged[code] = d.nullCode(text)
		} else {
			merged[code] = d.code(text)
		}
	}
	applied := Column{Position: c.Position, Codes: c.Codes, Values: d.values, Null: d.null}
	if d.values.Len() < len(merged) {
		applied.Codes = codes.New(c.Codes.Len(), d.values.Len())
		for row := range c.Codes.Len() {
			applied.Codes.Set(row, merged[c.Codes.At(row)])
		}
	}
	return applied
}

// findNull returns the code that is null or spelt as one of nulls, or NoNull.
// It is not alone if there are several such codes.
func (c *Column) findNull(nulls []string) (null int, alone bool) {
	null = c.Null
	for _, text := range nulls {
		for code := range c.Values.Len() {
			if string(c.Values.At(code)) != text || code == null {
				continue
			}
			if null != NoNull {
				return null, false
			}
			null = code
		}
	}
	return null, true
}

// speller gives the one spelling that stands for all texts equal to a text.
type speller struct {
	trim, fold         bool
	folded, decomposed []byte
}

// spell returns the text itself, a part of it, or memory that the next call reuses.
func (s *speller) spell(text []byte) []byte {
	if s.trim {
		text = bytes.TrimSpace(text)
	}
	if !s.fold {
		return text
	}
	s.folded = append(s.folded[:0], text...)
	for i, b := range s.folded {
		if b >= utf8.RuneSelf {
			s.decomposed = norm.NFD.Append(s.decomposed[:0], text...)
			s.folded = norm.NFC.Append(s.folded[:0], cases.Fold().Bytes(s.decomposed)...)
			break
		}
		s.folded[i] = lowerASCII[b]
	}
	return s.folded
}

var lowerASCII = func() (lower [utf8.RuneSelf]byte) {
	for b := range lower {
		lower[b] = byte(b)
		if 'A' <= b && b <= 'Z' {
			lower[b] += 'a' - 'A'
		}
	}
	return lower
}()
