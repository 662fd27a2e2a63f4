package schemadoc

import "hitucc/internal/base/jsonfile"

// KindNotNull is the kind of a rule that is no key, and only forbids nulls in a column.
const KindNotNull = "not_null"

// An OwnRule is one that needs no other table.
type OwnRule struct {
	Kind    string
	Columns []string
	Place   jsonfile.Place // within its table's
}

// OwnRules returns the primary key, the unique keys, and a rule for each column that may hold no null.
func (t *Table) OwnRules() (rules []OwnRule) {
	var at jsonfile.Place
	if t.PrimaryKey != nil {
		rules = append(rules, OwnRule{KindPrimary, t.PrimaryKey, at.Member("primary_key")})
	}
	for i, key := range t.Unique {
		rules = append(rules, OwnRule{KindUnique, key, at.Member("unique").Item(i)})
	}
	for i, column := range t.Columns {
		if column.NotNull {
			rules = append(rules, OwnRule{KindNotNull, []string{column.Name}, at.Member("columns").Item(i)})
		}
	}
	return rules
}
