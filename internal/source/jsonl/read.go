// Package jsonl codes JSON Lines: one object a line, one column a field.
package jsonl

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

// MaxLine is the most bytes in one line.
const MaxLine = 64 << 20

// Options say how to read one file.
type Options struct {
	SkipRows    int // lines to drop at the top
	SkipBadRows bool
	Progress    func() // called now and then; may be nil
}

// Reader gathers the rows of one or more files. The columns are all fields that
// occur, in order of first appearance. The zero value is ready.
type Reader struct {
	table     encode.Table
	positions map[string]int
	// builders code each value behind a byte that gives its kind.
	builders []*encode.ColumnBuilder
	object   object
	notices  []string
}

// Read adds the rows of a file. Blank lines are skipped.
func (r *Reader) Read(text io.Reader, name string, o Options) error {
	r.table.Origins.Files = append(r.table.Origins.Files, name)
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, 64<<10), MaxLine)
	lines.Split(splitLines())
	line, rowsBefore, bad, firstBad := 0, r.table.Rows, 0, 0
	for lines.Scan() {
		if line++; line%4096 == 0 && o.Progress != nil {
			o.Progress()
		}
		record := bytes.TrimSpace(lines.Bytes())
		if len(record) == 0 || line <= o.SkipRows {
			continue
		}
		if r.table.Rows == rowsBefore && bad == 0 && (record[0] == '[' || string(record) == "{") {
			return fault.Inputf("%s, line %d: this is JSON, but not one object a line; convert it with jq -c '.[]' if it is an array, or else with jq -c .", name, line)
		}
		switch err := r.object.parse(record); {
		case err == nil:
			if err := r.addRow(line); err != nil {
				return fault.Inputf("%s, line %d: %w", name, line, err)
			}
		case !o.SkipBadRows:
			return fault.Inputf("%s, line %d: %s; mend the line, or drop such lines with %s", name, line, names.Printable(err.Error()), option.SkipBadRows)
		default:
			if bad++; bad == 1 {
				firstBad = line
			}
		}
	}
	if bad > 0 {
		r.notices = append(r.notices, fmt.Sprintf("%s: dropped %s, the first on line %d", name, names.Plural(bad, "bad line"), firstBad))
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fault.Inputf("%s, line %d: the line is longer than the limit of %d MiB; JSON Lines has one object a line", name, line+1, MaxLine>>20)
	}
	return lines.Err()
}

// splitLines ends lines at LF, CRLF or CR. Unlike bufio.ScanLines, it does not
// search a long line again after each short read.
func splitLines() bufio.SplitFunc {
	searched, afterCR := 0, false
	return func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		start := 0
		if afterCR && len(data) > 0 && data[0] == '\n' {
			start = 1
		}
		end := max(start, searched)
		for end < len(data) && data[end] != '\n' && data[end] != '\r' {
			end++
		}
		switch {
		case end < len(data):
			searched, afterCR = 0, data[end] == '\r'
			return end + 1, data[start:end], nil
		case atEOF && end > start:
			searched = 0
			return end, data[start:], nil
		default:
			searched = end
			return 0, nil, nil
		}
	}
}

// addRow adds the object that was parsed last.
func (r *Reader) addRow(line int) error {
	row := r.table.Rows
	if row == encode.MaxRows {
		return fmt.Errorf("the table has more than %d rows, which is the limit", encode.MaxRows)
	}
	position := -1
	for name, value := range r.object.fields {
		if position = r.position(name, position+1); position == encode.MaxColumns {
			return fmt.Errorf("the objects have more than %d different fields, which is the limit", encode.MaxColumns)
		}
		if value[0] != kindNull {
			r.builders[position].PadNull(row)
			r.builders[position].Add(value)
		}
	}
	r.table.Origins.Add(row, len(r.table.Origins.Files)-1, line)
	r.table.Rows++
	return nil
}

// position finds or starts a field's column. Fields mostly come in the same order.
func (r *Reader) position(name []byte, likely int) int {
	if likely < len(r.builders) && r.table.Names[likely] == string(name) {
		return likely
	}
	position, known := r.positions[string(name)]
	if !known {
		if r.positions == nil {
			r.positions = map[string]int{}
		}
		position = len(r.builders)
		r.positions[string(name)] = position
		r.table.Names = append(r.table.Names, string(name))
		r.builders = append(r.builders, encode.NewColumnBuilder(position))
	}
	return position
}

// Table ends the reading, and returns the rows under their raw names, with notices for the user.
func (r *Reader) Table() (*encode.Table, []string, error) {
	if len(r.builders) == 0 {
		return nil, nil, fault.Inputf("%s is empty: no object has a field", r.table.Origins.Files[0])
	}
	for position, builder := range r.builders {
		builder.PadNull(r.table.Rows)
		column := builder.Column()
		r.builders[position] = nil
		if clash := dropKinds(&column); clash != nil {
			r.notices = append(r.notices, fmt.Sprintf("column %s holds %s both as a string and as another JSON type; they count as different values",
				names.Quote(r.table.Names[position]), names.Quote(string(clash))))
		}
		r.table.Columns = append(r.table.Columns, column)
	}
	if r.table.Rows == 1 && r.object.nested != nil {
		r.notices = append(r.notices, r.table.Origins.Files[0]+" is one JSON object, which makes one row; "+
			"if it wraps the rows, write them one a line, as with jq -c '.rows[]'")
	}
	table := r.table
	return &table, r.notices, nil
}
