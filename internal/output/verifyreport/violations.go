package verifyreport

import (
	"io"
	"slices"
	"strconv"

	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/names"
	"hitucc/internal/output"
)

// WriteViolations writes every offending row as CSV, once for each rule that it
// breaks, behind four columns that say which and where.
func WriteViolations(w io.Writer, o *verify.Offenders) error {
	t := o.Exact
	// Without the byte order mark, Excel reads the file in a legacy encoding.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	// The table's own names come first here, so that they are never the ones changed.
	header := names.Distinct(append(slices.Clone(t.Names), "check", "group", "file", "line"))
	out := output.NewCSV(w, t, header[len(t.Names):]...)
	writeRows := func(rule, group string, rows []uint32) {
		for _, row := range rows {
			at := output.PlaceOf(t, row)
			out.Row(int(row), rule, group, at.File, strconv.Itoa(at.Line))
		}
	}
	printed := names.Printed(t.Names)
	for _, f := range o.Findings {
		rule := title(names.At(printed, f.Columns), names.At(printed, f.Dependents))
		writeRows(rule, "null", f.NullRows)
		for i, rows := range f.Largest(f.Groups.Len()) {
			writeRows(rule, strconv.Itoa(i+1), rows)
		}
	}
	return out.Flush()
}
