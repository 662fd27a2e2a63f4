package historyreport

import (
	"io"

	"hitucc/encode"
	"hitucc/internal/analysis/history"
	"hitucc/internal/base/names"
	"hitucc/internal/output"
	"hitucc/internal/output/verifyreport"
	"hitucc/internal/source"
	"hitucc/internal/source/prepared"
)

// logDocument is the log as JSON. Its names are a promise.
type logDocument struct {
	Format        string            `json:"format"`
	FormatVersion int               `json:"format_version"`
	Nulls         encode.NullRule   `json:"nulls"`
	NullTexts     []string          `json:"null_texts"`
	Trim          bool              `json:"trim"`
	IgnoreCase    bool              `json:"ignore_case"`
	QuotedEmpty   bool              `json:"quoted_empty,omitempty"`
	Reading       source.Options    `json:"reading,omitzero"`
	Versions      []versionDocument `json:"versions"`
	// Complete is false if damage hides later versions.
	Complete bool `json:"complete"`
}

type versionDocument struct {
	Number         int             `json:"number"`
	ID             string          `json:"id,omitempty"`
	Recorded       string          `json:"recorded,omitempty"`
	Effective      string          `json:"effective,omitempty"`
	ProgramVersion string          `json:"program_version"`
	Rows           int             `json:"rows"`
	Deleted        int             `json:"deleted"`
	Appended       int             `json:"appended"`
	Inputs         []inputDocument `json:"inputs"`
	Upserted       int             `json:"upserted,omitempty"`
	Enforces       []ruleDocument  `json:"enforces,omitzero"`
	BrokenRules    int             `json:"broken_rules,omitempty"`
	Forced         bool            `json:"forced,omitempty"`
}

type ruleDocument struct {
	verifyreport.Rule
	Nulls     encode.NullRule `json:"nulls"`
	Tolerance string          `json:"tolerance,omitempty"`
}

func describeRules(rules []prepared.Enforced, spelt []string) []ruleDocument {
	described := make([]ruleDocument, len(rules))
	for i := range rules {
		described[i] = ruleDocument{verifyreport.RuleOf(history.Outcome(&rules[i], 0), spelt), rules[i].Nulls, rules[i].Tolerance}
	}
	return described
}

type inputDocument struct {
	Deleted bool   `json:"deleted"`
	Path    string `json:"path"`
	SHA256  string `json:"sha256"`
	ByKey   bool   `json:"by_key,omitempty"`
}

func describe(v *prepared.Version, spelt []string) versionDocument {
	d := versionDocument{Number: v.Number, Effective: v.Effective, ProgramVersion: v.Program, Rows: v.Rows, Deleted: v.Deleted, Appended: v.Appended,
		Inputs: []inputDocument{}, Upserted: v.Upserted, BrokenRules: len(v.Broken), Forced: v.Forced}
	if !v.Recorded.IsZero() { // else it is a draft
		d.ID, d.Recorded = v.ID(), v.Recorded.Format(prepared.TimeLayout)
	}
	for _, input := range v.Inputs {
		d.Inputs = append(d.Inputs, inputDocument{input.Deleted, input.Path, input.SHA256, input.ByKey})
	}
	if v.Changed {
		d.Enforces = describeRules(v.Enforced, spelt)
	}
	return d
}

// WriteLogJSON lists them as JSON.
func WriteLogJSON(w io.Writer, f *prepared.File) error {
	text, spelt := f.Rules.Text, names.AllValid(f.Names)
	d := logDocument{Format: "hitucc-log", FormatVersion: 1, Nulls: f.Rules.Nulls, NullTexts: text.Nulls, Trim: text.Trim,
		IgnoreCase: text.IgnoreCase, QuotedEmpty: f.Rules.QuotedEmpty, Complete: f.Whole() == nil}
	if memo, err := history.Remembered(f); err == nil { // else only an update need fail
		d.Reading = memo.Options
	}
	for i := range f.Versions {
		d.Versions = append(d.Versions, describe(&f.Versions[i], spelt))
	}
	return output.JSON{Indent: true, EscapeHTML: true}.Write(w, d)
}
