package prepared

import (
	"slices"

	"hitucc/encode"
	"hitucc/internal/core/diffset"
)

// Sets returns all minimal difference sets of a version under SetsRule, over all
// columns and with rows of its table, or nil if it has none stored that can be trusted.
func (f *File) Sets(v *Version) (*diffset.List, error) {
	var columns []encode.Column
	if v.HasSets && f.Rules.Text.IgnoreCase {
		var err error
		if columns, err = f.storedColumns(f.Versions[:v.Number], Selection{noRows: true, values: true}); err != nil {
			return nil, f.explain(err)
		}
	}
	return f.SetsFor(v, columns)
}

// SetsFor is Sets for a caller that uses only some columns of the version, and has their exact values.
//
// Earlier releases told Cherokee's two cases apart under IgnoreCase, and a file does not
// say which rule its sets were found by. So they are not trusted where that may matter.
func (f *File) SetsFor(v *Version, columns []encode.Column) (*diffset.List, error) {
	if !v.HasSets || f.Rules.Text.IgnoreCase && slices.ContainsFunc(columns, hasCherokee) {
		return nil, nil
	}
	content, err := new(scratch).read(f.source, &v.sets)
	if err != nil {
		return nil, f.explain(err)
	}
	sets := new(diffset.List)
	valid := sets.UnmarshalBinary(content) == nil && sets.Columns == len(f.Names) && (sets.Len() > 0) == (v.Rows > 1)
	for _, pair := range sets.Pairs {
		valid = valid && pair[0] < pair[1] && int(pair[1]) < v.Rows
	}
	if !valid {
		return nil, f.explain(damage("the difference sets do not fit the table"))
	}
	return sets, nil
}

func hasCherokee(c encode.Column) bool {
	text, _ := c.Values.Parts()
	return encode.HasCherokee(text)
}

// SetsRule returns the null rule of the difference sets that are stored for
// the keys under a rule. For NullsForbid it is NullsEqual, as the columns that
// it leaves out change from version to version.
func SetsRule(rule encode.NullRule) encode.NullRule {
	if rule == encode.NullsDistinct {
		return encode.NullsDistinct
	}
	return encode.NullsEqual
}
