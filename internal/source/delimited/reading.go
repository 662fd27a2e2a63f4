package delimited

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// These bound the lines from which separator and header are judged.
const (
	sampleRows   = 200
	sampleBlanks = 100_000
)

// reading is the first rows of a file as one dialect reads them, without blank lines.
type reading struct {
	*dialect
	fieldList
	rows   []sampleRow
	blanks int
	stray  bool // some quote stands inside an unquoted field
	failed bool // the row after rows is an error

	stop     parsedRow // that row, or one that the sample cuts off
	stopLine int
}

type sampleRow struct {
	parsedRow     // with next counted from the start of the sample
	line      int // on which it starts
	before    int // the index in seps before its first field
}

func newReading(d *dialect, text []byte, line int, ended bool, scratch *fieldList) *reading {
	r := &reading{dialect: d}
	scratch.text, scratch.seps = reserve(scratch.text[:0], len(text)), scratch.seps[:0]
	var whole fieldList // the part of scratch that holds rows
	for at := 0; at < len(text) && len(r.rows) < sampleRows && r.blanks < sampleBlanks; {
		row := d.parseRow(text[at:], scratch)
		if row.status != rowComplete {
			r.stop, r.stopLine, r.failed = row, line, ended || row.status != rowUnfinished
			break
		}
		blank := row.fields == 1 && isBlank(text[at:at+row.end])
		at += row.next
		row.next = at
		if blank {
			r.blanks++
			scratch.text, scratch.seps = scratch.text[:len(whole.text)], scratch.seps[:len(whole.seps)]
		} else {
			r.rows = append(r.rows, sampleRow{parsedRow: row, line: line, before: len(whole.seps)})
			whole = *scratch
		}
		r.stray = r.stray || row.stray
		line += 1 + row.breaks
	}
	r.text, r.seps = slices.Clone(whole.text), slices.Clone(whole.seps)
	return r
}

// values returns the fields of a row, which must be within the limit of columns.
func (r *reading) values(row int) []string {
	values := make([]string, r.rows[row].fields)
	for i := range values {
		start, end := bounds(r.text, r.seps, uint32(r.rows[row].before+i), r.quote)
		values[i] = string(r.text[start:end])
	}
	return values
}

// splitsHeader reports whether the first row has several fields, even if it then fails.
func (r *reading) splitsHeader() bool {
	if len(r.rows) == 0 {
		return r.stop.fields > 1 || r.stop.fields == 1 && r.stop.status != rowTextAfterQuote
	}
	return r.rows[0].fields > 1
}

// agreement returns the share of the rows from first on that have as many fields as that one.
func (r *reading) agreement(first int) float64 {
	rows, agree := r.rows[first:], 0
	for _, row := range rows {
		if row.fields == rows[0].fields {
			agree++
		}
	}
	if r.failed {
		return float64(agree) / float64(len(rows)+1)
	}
	return float64(agree) / float64(max(1, len(rows)))
}

// belowTitle returns the row at which a table of another width than the first row starts, or 0.
func (r *reading) belowTitle() int {
	counts, width := map[int]int{}, 0
	for _, row := range r.rows {
		if counts[row.fields]++; row.fields > 1 && counts[row.fields] >= counts[width] {
			width = row.fields
		}
	}
	if width == 0 || width == r.rows[0].fields {
		return 0
	}
	start := 1
	for r.rows[start].fields != width {
		start++
	}
	// The more the rows above could be a table of their own, the more it takes to doubt that.
	enough := min(start, 10)
	if top := r.rows[0].fields; top > 1 && counts[top] > 1 {
		enough = min(2*start, 10)
	} else if top > 1 {
		enough = 2
	}
	if counts[width] < enough || r.agreement(start) < 0.75 {
		return 0
	}
	return start
}

// belowPaddedTitle returns the row that seems to be the header if the first row is a
// title padded with separators, or 0.
func (r *reading) belowPaddedTitle() int {
	title := r.values(0)
	titleCells, titleReach := filledCells(title)
	if titleReach == len(title) {
		return 0
	}
	// The header is the first row that reaches as far right as any.
	header, headerCells, headerReach := 0, titleCells, titleReach
	for row := 1; row < len(r.rows) && r.rows[row].fields == len(title) && headerReach < len(title); row++ {
		if cells, reach := filledCells(r.values(row)); reach > headerReach {
			header, headerCells, headerReach = row, cells, reach
		}
	}
	if header == 0 || headerCells < 2 || 2*headerCells <= headerReach {
		return 0
	}
	cellsAbove, _ := filledCells(r.values(header - 1))
	setApart := header > 1 && cellsAbove == 0
	sparse := titleCells <= 1 || 2*titleCells < headerCells
	if setApart || sparse && looksLikeNames(r.values(header)) {
		return header
	}
	return 0
}

// filledCells returns how many values are not blank, and how many there are up to the last of those.
func filledCells(values []string) (cells, reach int) {
	for i, value := range values {
		if !isBlank([]byte(value)) {
			cells, reach = cells+1, i+1
		}
	}
	return cells, reach
}

// looksLikeNames reports whether the first value that is not blank is no number. Later names may be years.
func looksLikeNames(values []string) bool {
	for _, value := range values {
		if value = strings.TrimSpace(value); value != "" {
			_, err := strconv.ParseFloat(value, 64)
			return err != nil
		}
	}
	return false
}

// evenlySplitBy returns the first of some bytes of which every row of a one-column reading holds as many, or 0.
func (r *reading) evenlySplitBy(some string) byte {
	for _, b := range []byte(some) {
		count := func(row sampleRow) int {
			return bytes.Count(r.text[r.seps[row.before]+1:r.seps[row.before+1]], []byte{b})
		}
		even := len(r.rows) > 1 && count(r.rows[0]) > 0
		for _, row := range r.rows {
			even = even && count(row) == count(r.rows[0])
		}
		if even {
			return b
		}
	}
	return 0
}
