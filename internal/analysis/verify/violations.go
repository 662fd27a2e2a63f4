package verify

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"hitucc/encode"
	"hitucc/internal/base/names"
)

// writeViolations writes every offending row as CSV, once for each rule that it
// breaks, behind four columns that say which and where. All of the table's
// columns must be coded.
func writeViolations(w io.Writer, t *encode.Table, findings []Finding) error {
	// Without the byte order mark, Excel reads the file in a legacy encoding.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	// The table's own names come first here, so that they are never the ones changed.
	header := names.Distinct(append(slices.Clone(t.Names), "check", "group", "file", "line"))
	out := csv.NewWriter(w)
	write := func(record []string) {
		for i, field := range record {
			record[i] = Inert(field)
		}
		_ = out.Write(record) // the writer keeps its error
	}
	write(slices.Concat(header[len(t.Names):], t.Names))
	var record []string
	writeRows := func(rule, group string, rows []uint32) {
		for _, row := range rows {
			at := placeOf(t, row)
			record = append(record[:0], rule, group, at.File, strconv.Itoa(at.Line))
			for i := range t.Columns {
				record = append(record, string(t.Columns[i].Value(int(row))))
			}
			write(record)
		}
	}
	for _, f := range findings {
		rule := title(namesOf(t, f.Columns), namesOf(t, f.Dependents))
		writeRows(rule, "null", f.NullRows)
		for i, rows := range largest(f.Groups, f.Groups.Len()) {
			writeRows(rule, strconv.Itoa(i+1), rows)
		}
	}
	out.Flush()
	return out.Error()
}

// Inert puts an apostrophe before text that a spreadsheet would run as a
// formula. A negative number is no formula.
func Inert(field string) string {
	start := strings.TrimLeftFunc(field, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	first, _ := utf8.DecodeRuneInString(start)
	formula := strings.ContainsRune("=+-@＝＋－＠", first) || strings.HasPrefix(field, "\t") || strings.HasPrefix(field, "\r")
	if !formula || isNegativeNumber(field) {
		return field
	}
	return "'" + field
}

func isNegativeNumber(field string) bool {
	digits, negative := strings.CutPrefix(field, "-")
	digits = strings.Replace(digits, ".", "", 1)
	return negative && digits != "" && strings.Trim(digits, "0123456789") == ""
}
