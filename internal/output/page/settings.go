package page

import (
	"strings"

	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/base/names"
)

// A setting is one line of how the page was computed.
type setting struct{ Name, Value string }

var nullRules = map[encode.NullRule]string{
	encode.NullsEqual:    "nulls equal each other",
	encode.NullsDistinct: "a null equals nothing, as in SQL's UNIQUE",
	encode.NullsForbid:   "columns that hold a null are left out, as by PRIMARY KEY",
}

// settings puts into words the options that a reader must know to trust the figures.
func settings(r keys.Request) []setting {
	var lines []setting
	add := func(given bool, name, value string) {
		if given {
			lines = append(lines, setting{name, value})
		}
	}
	compared := "compared as text, so 042 is not 42"
	if r.Input.Trim {
		compared += "; spaces around them ignored"
	}
	if r.Input.IgnoreCase {
		compared += "; letter case ignored"
	}
	var nulls []string
	for _, text := range r.Input.Nulls {
		nulls = append(nulls, names.Quote(text))
	}

	add(r.Input.Sheet != "", "Sheet", r.Input.Sheet)
	add(r.Input.Table != "", "Table", r.Input.Table)
	add(r.Input.Query != "", "Query", r.Input.Query)
	add(r.Input.AsOf != "", "As of", r.Input.AsOf)
	add(r.Input.EffectiveAt != "", "In effect on", r.Input.EffectiveAt)
	add(r.Input.SkipBadRows, "Bad rows", "any with the wrong number of fields were dropped")
	add(r.Input.PadRows, "Short rows", "filled with nulls")
	add(r.Input.SkipFooter > 0, "Footer", "the last "+names.Plural(r.Input.SkipFooter, "line")+" dropped")
	add(r.Input.Comment != "", "Comments", "lines that start with "+names.Quote(r.Input.Comment)+" were dropped")
	add(r.Input.QuotedEmpty, "Quoted empty fields", "values, not nulls")
	add(r.DistinctRows, "Repeated rows", "left out, as by SQL's DISTINCT")
	add(true, "Values", compared)
	add(nulls != nil, "Read as null", strings.Join(nulls, ", "))
	add(true, "Nulls in keys", nullRules[r.Nulls])
	add(len(r.Columns) > 0, "Only the columns", names.Record(r.Columns))
	add(len(r.Exclude) > 0, "Without the columns", names.Record(r.Exclude))
	add(len(r.Require) > 0, "Every key must hold", names.Record(r.Require))
	add(r.Tolerance != "", "Near-keys", "unique once at most "+r.Tolerance+" of the rows are removed")
	add(r.MaxSize > 0, "Largest key", names.Plural(r.MaxSize, "column"))
	add(r.Limit > 0, "Limit", "the first "+names.Plural(r.Limit, "key")+", smallest first")
	return lines
}
