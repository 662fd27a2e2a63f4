package keyreport

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"hitucc/encode"
	"hitucc/internal/analysis/recommend"
	"hitucc/internal/base/names"
	"hitucc/internal/job"
	"hitucc/internal/request"
)

// What a JSON result says about its own format. A release that changes the
// meaning of a member raises the version, and goes on reading the older ones.
const (
	DocumentFormat  = "hitucc-result"
	DocumentVersion = 1
)

// Document is a JSON result. Its members stand in this order, so that it can
// be written and read without holding the keys.
type Document struct {
	Head
	Keys [][]string `json:"keys"`
	Tail
}

// Head is the part of a Document that is known before the search.
type Head struct {
	Format         string          `json:"format"`
	FormatVersion  int             `json:"format_version"`
	ProgramVersion string          `json:"program_version"`
	Inputs         []Input         `json:"inputs"`
	Options        request.Request `json:"options"`
	Columns        []string        `json:"columns"`
	Rows           int             `json:"rows"`
}

// Input identifies a file that was read: by its bytes, or by the version of a prepared table.
type Input struct {
	Path    string `json:"path"`
	Format  string `json:"format"`
	SHA256  string `json:"sha256,omitempty"`
	Version int    `json:"version,omitempty"`
}

// Tail is the part of a Document that follows the keys.
type Tail struct {
	// RowsToRemove, with a tolerance, and Ranking, with Request.Top, have an element for each key.
	RowsToRemove []int     `json:"rows_to_remove,omitempty"`
	Ranking      []Verdict `json:"ranking,omitempty"`
	// Count is the number of keys found, of which Request.Top lists the best.
	Count         *big.Int `json:"count"`
	DistinctRows  *int     `json:"distinct_rows,omitempty"`
	ToleranceRows *int     `json:"tolerance_rows,omitempty"`
	// DuplicateRows is set if they are why there is no key.
	DuplicateRows int  `json:"duplicate_rows,omitempty"`
	Complete      bool `json:"complete"`
}

// Verdict is why a key has its place among the best.
type Verdict struct {
	Reasons            []string    `json:"reasons"`
	ByChance           bool        `json:"by_chance"`
	ExpectedCollisions json.Number `json:"expected_collisions"`
}

func verdictOf(c *recommend.Candidate) Verdict {
	return Verdict{Reasons: c.Reasons, ByChance: c.ByChance,
		ExpectedCollisions: json.Number(strconv.FormatFloat(c.ExpectedCollisions, 'g', 4, 64))}
}

// Head returns the head of the subject's JSON result.
func (s Subject) Head() Head {
	h := Head{Format: DocumentFormat, FormatVersion: DocumentVersion, ProgramVersion: s.Version,
		Options: s.Request, Columns: ValidNames(s.Table.Names), Rows: s.Table.Rows}
	h.Options.Nulls = cmp.Or(h.Options.Nulls, encode.NullsEqual)
	for _, list := range []*[]string{&h.Options.Columns, &h.Options.Exclude, &h.Options.Require} {
		*list = ValidNames(*list)
	}
	for _, source := range s.Sources {
		h.Inputs = append(h.Inputs, Input{Path: source.Path, Format: source.Format, SHA256: source.SHA256, Version: source.Version})
	}
	return h
}

func jsonFormat(s Subject) format {
	quoted := spelt(s.Table.Names, jsonName)
	var tail Tail
	return format{
		head: "{" + members(s.Head(), "  ") + ",\n  \"keys\": [",
		lead: len(","),
		key: func(dst []byte, e entry) []byte {
			if e.excess != exact {
				tail.RowsToRemove = append(tail.RowsToRemove, e.excess)
			}
			if e.candidate != nil {
				tail.Ranking = append(tail.Ranking, verdictOf(e.candidate))
			}
			return append(appendJoined(append(dst, ",\n    ["...), quoted, e.key, ", "), ']')
		},
		tail: func(o *job.Outcome) string {
			tail.Count, tail.Complete = Count(o.Tally, s.Request.Limit), o.Complete
			if s.Request.DistinctRows {
				tail.DistinctRows = &o.Folded.Rows
			}
			if s.Request.Tolerance != "" {
				tail.ToleranceRows = &o.Tolerance
			}
			if o.Duplicates != nil {
				tail.DuplicateRows = o.Duplicates.Rows
			}
			return "\n  ]," + members(tail, "  ") + "\n}\n"
		},
	}
}

// members returns a JSON object without its braces.
func members[Object Head | Tail | Verdict](object Object, indent string) string {
	text := marshal(object, indent)
	return strings.TrimSuffix(text[1:len(text)-1], "\n")
}

// ValidNames returns names as JSON holds them.
func ValidNames(all []string) []string { return spelt(all, ValidText) }

// ValidText keeps texts apart that are not UTF-8, which JSON cannot hold. A
// flag accepts the escaped form of a name.
func ValidText(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	return names.Printable(name)
}

func jsonName(name string) string { return marshal(ValidText(name), "") }

func marshal[Value Head | Tail | Verdict | string](value Value, indent string) string {
	var raw bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		panic(err) // each of these types can be encoded
	}
	return PrintableJSON(strings.TrimSuffix(raw.String(), "\n"))
}

// PrintableJSON escapes what JSON may leave raw, but a terminal would obey.
func PrintableJSON(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if r > '~' && r <= 0xffff && !strconv.IsGraphic(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
