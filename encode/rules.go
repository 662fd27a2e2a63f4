package encode

import (
	"iter"
	"slices"

	"hitucc/internal/base/parallel"
	"hitucc/internal/core/codes"
)

// Rules say which texts count as the same value.
type Rules struct {
	// Nulls are the texts that stand for null. Trim and IgnoreCase apply to them too.
	// They match JSON values of any kind.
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
// same rules applied can be joined by Concat. Nulls stay null, and JSON
// values keep their kinds.
//
// It works on the dictionaries, and visits the rows only of columns in which codes merge.
func (t *Table) Apply(r Rules, threads int) *Table {
	applied := *t
	applied.Columns = make([]Column, len(t.Columns))
	parallel.For(threads, len(t.Columns), func(_, i int) { applied.Columns[i] = t.Columns[i].apply(r) })
	return &applied
}

func (c *Column) apply(r Rules) Column {
	normaliser := valueNormaliser{normaliser: normaliser{trim: r.Trim, fold: r.IgnoreCase}, spelling: c.Spelling}
	var nulls []string
	for _, null := range r.Nulls {
		nulls = append(nulls, c.Spelling.valuesOf(normaliser.normalise([]byte(null)))...)
	}
	if !r.Trim && !r.IgnoreCase {
		if null, alone := c.findNull(nulls); alone {
			marked := *c
			marked.Null = null
			return marked
		}
	}
	d := NewDictionary()
	merged := make([]uint32, c.Values.Len())
	for code := range merged {
		text := normaliser.value(c.Values.At(code))
		if code == c.Null || slices.Contains(nulls, string(text)) {
			merged[code] = d.nullCode(text)
		} else {
			merged[code] = d.Code(text)
		}
	}
	applied := Column{Position: c.Position, Codes: c.Codes, Values: d.values, Null: d.null, Spelling: c.Spelling}
	applied.QuoteIfMixed()
	if d.values.Len() < len(merged) {
		applied.Codes = codes.New(c.Codes.Len(), d.values.Len())
		for row := range c.Codes.Len() {
			applied.Codes.Set(row, merged[c.Codes.At(row)])
		}
	}
	return applied
}

// findNull returns the code that is null or spelt as one of nulls, or NoNull.
// If there are several such codes, alone is false.
func (c *Column) findNull(nulls []string) (null int, alone bool) {
	null = c.Null
	for _, text := range nulls {
		for code := range c.Values.Find(text) {
			if null != NoNull && null != code {
				return null, false
			}
			null = code
		}
	}
	return null, true
}

// Find yields the codes that have a text. It reads little but their lengths,
// since every run looks for the empty text among all values.
func (v *Values) Find(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for v.later != nil {
			v = v.later()
		}
		start := 0
		for code, end := range v.ends {
			if end-start == len(text) && string(v.text[start:end]) == text && !yield(code) {
				return
			}
			start = end
		}
	}
}
