package keyreport

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
)

const incompleteMark = "INCOMPLETE: the run was stopped early. These keys hold, but there may be more.\n"

// sqlFormat declares keys as unique indexes, since SQLite cannot add a
// constraint to a table and PostgreSQL enforces both alike.
func sqlFormat(s Subject) (format, error) {
	table := s.NameOfTable()
	for _, name := range append(s.namesInUse(), table) {
		// SQL has no portable escape for a control character.
		if strings.Contains(name, "\x00") {
			return format{}, fault.Inputf("the name %s holds a NUL, which SQL cannot; rename it or use --exclude", names.Quote(name))
		}
		if s.ToTerminal && names.Printable(name) != name {
			return format{}, fault.Inputf("the name %s holds a control character, which SQL cannot escape; write to a file with -o, or use --exclude", names.Quote(name))
		}
	}
	identifiers := spelt(s.Table.Names, SQLName)
	start, on := "CREATE UNIQUE INDEX "+strings.TrimSuffix(SQLName(SQLStem(table)+"_key_"), `"`), `" ON `+SQLName(table)+" ("
	statement := func(dst []byte, e entry) []byte {
		dst = append(strconv.AppendInt(append(dst, start...), int64(e.number), 10), on...)
		return append(appendJoined(dst, identifiers, e.key, ", "), ");"...)
	}
	return format{
		head:     s.caveat("-- ", false),
		numbered: true,
		key: func(dst []byte, e entry) []byte {
			if e.candidate != nil {
				dst = fmt.Appendf(dst, "-- %s\n", reasonsOf(e))
			}
			switch {
			case len(e.key) == 0:
				return append(dst, "-- With at most one row left, no key is needed.\n"...)
			case e.excess > 0:
				return fmt.Appendf(dst, "-- After removing %s: %s\n", english.Plural(e.excess, "row", ""), names.Printable(string(statement(nil, e))))
			}
			return append(statement(dst, e), '\n')
		},
		tail: ifIncomplete("-- " + incompleteMark),
	}, nil
}

// SQLName quotes an identifier.
func SQLName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// SQLStem returns the start of a table's name, for naming things after it.
// PostgreSQL cuts names at 63 bytes, which must not cut off what follows.
func SQLStem(table string) string { return strings.ToValidUTF8(table[:min(len(table), 40)], "") }

func dbtFormat(s Subject) (format, error) {
	// dbt renders its YAML as Jinja, runs arguments that look like calls, and
	// quotes identifiers without escaping them.
	code := regexp.MustCompile("[\"`\\\\]|\\{[{%#]|^\\s*(env_var|ref|var|source|doc)\\s*\\(")
	table := s.NameOfTable()
	if code.MatchString(table) {
		return format{}, fault.Inputf("dbt would read the table name %s as code; give another with --table-name", names.Quote(table))
	}
	for _, name := range s.namesInUse() {
		if code.MatchString(ValidText(name)) {
			return format{}, fault.Inputf("dbt would read the column name %s as code; rename it or use --exclude", names.Quote(name))
		}
	}
	quoted := spelt(s.Table.Names, jsonName) // a JSON string is a YAML string
	return format{
		head:     s.caveat("# ", true) + "version: 2\nmodels:\n  - name: " + jsonName(table) + "\n",
		numbered: true,
		key: func(dst []byte, e entry) []byte {
			if len(e.key) == 0 {
				return append(dst, "    # With at most one row left, no key is needed.\n"...)
			}
			if e.number == 1 {
				dst = append(dst, "    data_tests:\n"...)
			}
			if e.candidate != nil {
				dst = fmt.Appendf(dst, "      # %s\n", reasonsOf(e))
			}
			dst = append(dst, "      - dbt_utils.unique_combination_of_columns:\n          arguments:\n            combination_of_columns: ["...)
			dst = append(appendJoined(dst, quoted, e.key, ", "), "]\n            quote_columns: true\n"...)
			if e.excess > 0 {
				// The test counts colliding groups, which are at most the rows to remove.
				dst = fmt.Appendf(dst, "          config:\n            error_if: \">%d\"\n", e.excess)
			}
			return dst
		},
		tail: ifIncomplete("# " + incompleteMark),
	}, nil
}

// caveat returns comments on the options under which the keys may not hold for
// whoever checks them.
func (s Subject) caveat(comment string, nullsAgree bool) string {
	var text string
	if s.Request.DistinctRows {
		text += comment + "These keys hold once repeated rows are removed.\n"
	}
	if s.Request.Nulls == encode.NullsDistinct && nullsAgree {
		text += comment + "These keys hold with nulls distinct, but the tests take nulls as equal.\n"
	}
	return text
}

// NameOfTable returns the name given, or that of the first file without its extensions.
func (s Subject) NameOfTable() string {
	name := s.fileName()
	if extension := filepath.Ext(name); slices.Contains([]string{".gz", ".zst", ".zstd"}, strings.ToLower(extension)) {
		name = strings.TrimSuffix(name, extension)
	}
	return cmp.Or(s.TableName, strings.TrimSuffix(name, filepath.Ext(name)), s.fileName())
}

// namesInUse returns the names of the columns that a key may hold.
func (s Subject) namesInUse() []string {
	// A request whose columns cannot be found never gets as far as keys.
	if choice, err := s.Request.Choice(s.Table.Names); err == nil && choice.Use != nil {
		return namesAt(s.Table.Names, choice.Use)
	}
	return slices.Clone(s.Table.Names)
}

func namesAt(all []string, positions []int) []string {
	chosen := make([]string, len(positions))
	for i, position := range positions {
		chosen[i] = all[position]
	}
	return chosen
}
