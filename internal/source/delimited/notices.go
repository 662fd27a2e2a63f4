package delimited

// The notices here are for text that the grammar reads in one way only, but
// whose writer probably meant another.

import (
	"bytes"
	"fmt"
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

// oneColumnNotice returns a notice if a table read as one column may have more.
func oneColumnNotice(name string, chosen *sample, samples []*sample) []string {
	likely := chosen.evenlySplitBy(rareSeparators)
	for _, s := range samples {
		if likely == 0 && slices.ContainsFunc(s.rows, func(row sampleRow) bool { return row.fields > 1 }) {
			likely = s.delimiter
		}
	}
	if likely == 0 {
		if inside := chosen.evenlySplitBy(separators); inside != 0 {
			return []string{fmt.Sprintf("%s: read as one column, since each line is in quotes as a whole; if %q separates fields, "+
				"remove those quotes", name, inside)}
		}
		return nil
	}
	return []string{fmt.Sprintf("%s: read as one column, though its lines hold %q; if that separates fields, "+
		"name it with %s, and pass over any title with %s", name, likely, option.Delimiter, option.SkipRows)}
}

// headerNotice returns a notice if the header stands apart like a title, or starts
// with a number like a row of data.
func headerNotice(name string, chosen *sample) []string {
	rows := chosen.rows
	follows := func(row int) bool { return rows[row].line == rows[row-1].line+rows[row-1].breaks+1 }
	if len(rows) > 2 && !follows(1) && follows(2) && rows[1].fields == rows[0].fields && looksLikeNames(chosen.values(1)) {
		return []string{fmt.Sprintf("%s: line %d is taken as the header, though a blank line sets it apart; if it is a title, pass over it with %s %d",
			name, rows[0].line, option.SkipRows, rows[1].line-1)}
	}
	header := chosen.values(0)
	if isBlank([]byte(header[0])) || looksLikeNames(header) {
		return nil
	}
	return []string{fmt.Sprintf("%s: line %d is taken as the header, though it starts with the number %s; if it is data, give %s",
		name, rows[0].line, names.Quote(header[0]), option.NoHeader)}
}

// spacedQuoteNotice returns a notice if a field starts with spaces and then a quote, as in 1, "a, b".
func spacedQuoteNotice(name string, samples ...*sample) string {
	for _, s := range samples {
		if !s.stray {
			continue
		}
		for _, row := range s.rows {
			for i := 1; i < min(row.fields, encode.MaxColumns); i++ {
				field := s.text[s.seps[row.before+i]+1 : s.seps[row.before+i+1]]
				if rest := bytes.TrimLeft(field, " "); len(rest) < len(field) && len(rest) > 1 && uint32(rest[0]) == s.quote {
					return fmt.Sprintf("%s: line %d has a space before the quote of field %d, which makes the quote plain text "+
						"that protects no separator; if it should, remove the spaces after the separators", name, row.line, i+1)
				}
			}
		}
	}
	return ""
}

// withHint adds a possible cause, if there is one, to an error in the input.
func withHint(err error, hint string) error {
	if hint == "" || fault.Status(err) != fault.BadInput {
		return err
	}
	return fmt.Errorf("%w\n%s", err, hint)
}

func repeatedHeaderNotice(name string, line int) string {
	return fmt.Sprintf("%s: line %d repeats the header, and counts as a row; if several files were joined, name each of them instead", name, line)
}

// repeatedHeader returns the line of the first row that repeats the header, as when files
// are joined by cat. Unless one does, it costs a look through the smallest dictionary.
func repeatedHeader(t *encode.Table, header []string) (line int, found bool) {
	var probe *encode.Column
	for i := range t.Columns {
		// The first field may follow a byte order mark.
		if c := &t.Columns[i]; c.Position > 0 && header[c.Position] != "" && (probe == nil || c.Values.Len() < probe.Values.Len()) {
			probe = c
		}
	}
	if len(t.Columns) < 2 || probe == nil {
		return 0, false
	}
	for code := range probe.Values.Find(header[probe.Position]) {
		for row := range t.Rows {
			differs := func(c encode.Column) bool {
				value := c.Value(row)
				return string(value) != header[c.Position] && (c.Position > 0 || !bytes.HasPrefix(value, []byte("\uFEFF")))
			}
			if int(probe.Codes.At(row)) == code && !slices.ContainsFunc(t.Columns, differs) {
				_, line = t.Origins.Of(row)
				return line, true
			}
		}
	}
	return 0, false
}
