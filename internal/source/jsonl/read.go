// Package jsonl codes JSON Lines: one object a line, one column a field.
package jsonl

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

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

// Reader codes the rows of one or more files. The columns are all fields that
// occur, in order of first appearance. The zero value gathers all rows for Table.
type Reader struct {
	// Block, if set, takes the rows in blocks, in order, and Finish ends the reading.
	// A block is the callee's to keep. Its names and files are those seen so far, so
	// positions and origins hold for the whole table. It leaves out the columns that
	// are null in all its rows. An error of Block is returned as it is.
	Block func(*encode.Table) error
	// BlockBytes ends a block at so many bytes of text, or so many cells if its
	// objects are sparse. A block may span files.
	BlockBytes int

	names, files []string
	positions    map[string]int
	code         []bool // by position, the columns that Table is to give; nil means all
	rows         int    // of all blocks
	block        block
	object       object
	notices      []string
	clashes      map[int]string // by position, a text that occurs as two kinds
}

// Read adds the rows of a file. Blank lines are skipped.
func (r *Reader) Read(text io.Reader, name string, o Options) error {
	r.files = append(r.files, name)
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, 64<<10), MaxLine)
	lines.Split(splitLines())
	line, rowsBefore, bad, firstBad := 0, r.rows, 0, 0
	for lines.Scan() {
		if line++; line%4096 == 0 && o.Progress != nil {
			o.Progress()
		}
		record := bytes.TrimSpace(lines.Bytes())
		if len(record) == 0 || line <= o.SkipRows {
			continue
		}
		if r.rows == rowsBefore && bad == 0 && (record[0] == '[' || string(record) == "{") {
			return fault.Inputf("%s, line %d: this is JSON, but not one object a line; convert it with jq -c '.[]' if it is an array, or else with jq -c .", name, line)
		}
		switch err := r.object.parse(record); {
		case err == nil:
			if err := r.addRow(line); err != nil {
				return fault.Inputf("%s, line %d: %w", name, line, err)
			}
			if r.block.bytes += len(record); r.Block != nil && r.block.size() >= r.BlockBytes {
				if err := r.Block(r.takeBlock()); err != nil {
					return err
				}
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
	if r.block.rows == encode.MaxRows {
		return fmt.Errorf("the table has more than %d rows, which is the limit", encode.MaxRows)
	}
	position := -1
	for name, value := range r.object.fields {
		if position = r.position(name, position+1); position == encode.MaxColumns {
			return fmt.Errorf("the objects have more than %d different fields, which is the limit", encode.MaxColumns)
		}
		if !isNull(value) {
			r.block.add(position, value)
		}
	}
	r.block.endRow(len(r.files)-1, line)
	r.rows++
	return nil
}

// position finds or starts a field's column. Fields mostly come in the same order.
func (r *Reader) position(name []byte, likely int) int {
	if likely < len(r.names) && r.names[likely] == string(name) {
		return likely
	}
	position, known := r.positions[string(name)]
	if !known {
		if r.positions == nil {
			r.positions, r.clashes = map[string]int{}, map[int]string{}
		}
		position = len(r.names)
		r.positions[string(name)] = position
		r.names = append(r.names, string(name))
	}
	return position
}

// takeBlock returns the rows since the last block, and forgets them.
func (r *Reader) takeBlock() *encode.Table {
	t := r.block.take(func(c *encode.Column) bool {
		c.Spelling = encode.Marked
		clash := c.QuoteIfMixed()
		if _, noted := r.clashes[c.Position]; clash != nil && !noted {
			r.clashes[c.Position] = string(clash)
		}
		return r.code == nil || r.code[c.Position]
	})
	t.Names, t.Origins.Files = slices.Clip(r.names), slices.Clip(r.files)
	return t
}

// EndBlock hands over the rows since the last block, if there are any.
func (r *Reader) EndBlock() error {
	if r.block.rows == 0 {
		return nil
	}
	return r.Block(r.takeBlock())
}

// Finish ends a reading in blocks. It hands over the last one, and returns the
// raw names of all columns, with notices for the user. A text that occurs as two
// kinds gets its notice only if one block holds both.
func (r *Reader) Finish() (rawNames, notices []string, err error) {
	if len(r.names) == 0 {
		return nil, nil, fault.Inputf("%s is empty: no object has a field", r.files[0])
	}
	if err := r.EndBlock(); err != nil {
		return nil, nil, err
	}
	for _, position := range slices.Sorted(maps.Keys(r.clashes)) {
		r.notices = append(r.notices, fmt.Sprintf("column %s holds %s both as a string and as another JSON type; they count as different values",
			names.Quote(r.names[position]), names.Quote(r.clashes[position])))
	}
	if r.rows == 1 && r.object.nested != nil {
		r.notices = append(r.notices, r.files[0]+" is one JSON object, which makes one row; "+
			"if it wraps the rows, write them one a line, as with jq -c '.rows[]'")
	}
	return r.names, r.notices, nil
}

// Table ends a reading without Block. It returns the rows under their raw names, and notices
// for the user. Unless it is nil, choose says which columns to code, given the first file's name.
func (r *Reader) Table(choose func(file string, raw []string) (code []bool, err error)) (table *encode.Table, notices []string, err error) {
	for position := range r.names {
		r.block.column(position)
	}
	if choose != nil && len(r.names) > 0 {
		if r.code, err = choose(r.files[0], r.names); err != nil {
			return nil, nil, err
		}
	}
	r.Block = func(whole *encode.Table) error {
		table = whole
		return nil
	}
	_, notices, err = r.Finish()
	return table, notices, err
}

// GapBytes returns the least that Table will take for the nulls of some columns, beyond
// what they take already. It is for the function that chooses them.
func (r *Reader) GapBytes(code []bool) (bytes int64) {
	for position, c := range r.block.columns {
		if code[position] {
			bytes += int64(r.rows - c.builder.Len())
		}
	}
	return bytes
}
