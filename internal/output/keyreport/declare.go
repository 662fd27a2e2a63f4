package keyreport

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

const incompleteMark = "INCOMPLETE: the run was stopped early. These keys hold, but there may be more.\n"

// sqlFormat declares keys as unique indexes, since SQLite cannot add a
// constraint to a table and PostgreSQL enforces both alike.
func sqlFormat(s Options) (format, error) {
	table := s.NameOfTable()
	for _, name := range append(s.namesInUse(), table) {
		// SQL has no portable escape for a control character.
		if strings.Contains(name, "\x00") {
			return format{}, fault.Inputf("the name %s holds a NUL, which SQL cannot; rename it or use %s", names.Quote(name), option.Exclude)
		}
		if s.ToTerminal && names.Printable(name) != name {
			return format{}, fault.Inputf("the name %s holds a control character, which SQL cannot escape; write to a file with %s, or use %s", names.Quote(name), option.Output, option.Exclude)
		}
	}
	identifiers := names.Map(s.Table.Names, names.SQL)
	start, on := "CREATE UNIQUE INDEX "+strings.TrimSuffix(names.SQL(names.SQLStem(table)+"_key_"), `"`), `" ON `+names.SQL(table)+" ("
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
				return fmt.Appendf(dst, "-- After removing %s: %s\n", names.Plural(e.excess, "row"), names.Printable(string(statement(nil, e))))
			}
			return append(statement(dst, e), '\n')
		},
		tail: ifIncomplete("-- " + incompleteMark),
	}, nil
}

func dbtFormat(s Options) (format, error) {
	// dbt renders its YAML as Jinja, runs arguments that look like calls, and
	// quotes identifiers without escaping them.
	code := regexp.MustCompile("[\"`\\\\]|\\{[{%#]|^\\s*(env_var|ref|var|source|doc)\\s*\\(")
	table := s.NameOfTable()
	if code.MatchString(table) {
		return format{}, fault.Inputf("dbt would read the table name %s as code; give another with %s", names.Quote(table), option.TableName)
	}
	for _, name := range s.namesInUse() {
		if code.MatchString(names.Valid(name)) {
			return format{}, fault.Inputf("dbt would read the column name %s as code; rename it or use %s", names.Quote(name), option.Exclude)
		}
	}
	quoted := names.Map(s.Table.Names, jsonName) // a JSON string is a YAML string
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
func (s Options) caveat(comment string, nullsAgree bool) string {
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
func (s Options) NameOfTable() string {
	name := s.fileName()
	if extension := filepath.Ext(name); slices.Contains([]string{".gz", ".zst", ".zstd"}, strings.ToLower(extension)) {
		name = strings.TrimSuffix(name, extension)
	}
	return cmp.Or(s.TableName, strings.TrimSuffix(name, filepath.Ext(name)), s.fileName())
}

// namesInUse returns the names of the columns that a key may hold.
func (s Options) namesInUse() []string {
	if s.Choice.Use != nil {
		return names.At(s.Table.Names, s.Choice.Use)
	}
	return slices.Clone(s.Table.Names)
}
