package verifyreport

import (
	"fmt"
	"io"

	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/output"
)

// fewRules get a line each even if they hold.
const fewRules = 10

// WriteEnforced prints what an update makes of a prepared table's rules. With all, no failure is left out.
func WriteEnforced(w io.Writer, r *verify.Report, all bool) error {
	p := printer{listsAll: fmt.Sprintf("an update with %s FILE lists", option.Output)}
	switch doc := describe([]*verify.Report{r}, names.Printed); {
	case len(doc.Checks) <= fewRules:
		for _, c := range doc.Checks {
			p.check(c)
		}
	case all:
		p.failures(doc, len(doc.Checks))
	default:
		p.failures(doc, fewRules)
	}
	_, err := p.WriteTo(w)
	return err
}

// Checks returns the member "checks" of a report's JSON, for another document.
func Checks(r *verify.Report, style output.JSON) string {
	return style.Text(describe([]*verify.Report{r}, names.AllValid).Checks)
}

// Rule is a rule alone, as a check begins.
type Rule struct {
	Kind       string   `json:"kind"`
	Columns    []string `json:"columns"`
	Dependents []string `json:"dependents,omitempty"`
}

// RuleOf returns a rule of one table, whose columns have these names.
func RuleOf(o verify.Outcome, spelt []string) Rule {
	c := rule(&o, spelt)
	return Rule{c.Kind, c.Columns, c.Dependents}
}

// String writes the rule as its check is headed.
func (r Rule) String() string {
	return (&check{Kind: r.Kind, Columns: r.Columns, Dependents: r.Dependents}).title()
}
