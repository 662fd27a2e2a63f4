package history

import (
	"cmp"
	"slices"

	"hitucc/encode"
	"hitucc/internal/analysis/schemadoc"
	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/jsonfile"
	"hitucc/internal/source/prepared"
)

// Stated is rules as a user states them, by the names of their columns. The zero value has none.
type Stated struct {
	// Flags come first, and go by the table's null rule.
	Flags []verify.Rule

	file verify.TableRules
	// terms has for each rule of the file all but its columns. Without a null rule it goes by the table's.
	terms []prepared.Enforced
}

// Len counts the rules.
func (s *Stated) Len() int { return len(s.Flags) + len(s.terms) }

// SetResult takes the rules of a JSON result, which holds them under a null rule.
func (s *Stated) SetResult(rules *verify.TableRules, nulls encode.NullRule) {
	s.file, s.terms = *rules, slices.Repeat([]prepared.Enforced{{Nulls: nulls, Tolerance: rules.Tolerance}}, len(rules.Rules))
}

// SetSchema takes the rules of a schema's table that need no other table. They treat nulls as SQL does.
func (s *Stated) SetSchema(schema *schemadoc.Schema, table int, where func(jsonfile.Place) string) {
	own := schema.Tables[table].OwnRules()
	for _, rule := range own {
		s.file.Rules = append(s.file.Rules, verify.Rule{Columns: rule.Columns})
		s.terms = append(s.terms, prepared.Enforced{Nulls: verify.SQLNulls[rule.Kind], NotNull: rule.Kind == schemadoc.KindNotNull})
	}
	s.file.Where = func(rule int) string { return where(schemadoc.TablePlace(table) + own[rule].Place) }
}

// Resolve finds the rules' columns among those of a table with a null rule.
func (s *Stated) Resolve(all []string, nulls encode.NullRule) ([]prepared.Enforced, error) {
	outcomes, err := s.file.Resolve(all, 0, s.Flags)
	if err != nil {
		return nil, err
	}
	rules := append(make([]prepared.Enforced, len(s.Flags)), s.terms...)
	for i, o := range slices.Concat(outcomes[len(s.terms):], outcomes[:len(s.terms)]) {
		rules[i].Columns, rules[i].Dependents, rules[i].Nulls = o.Columns, o.Dependents, cmp.Or(rules[i].Nulls, nulls)
	}
	return rules, nil
}
