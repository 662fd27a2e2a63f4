package delimited

import (
	"fmt"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

// sequencer takes scanned chunks in the order of the file. It confirms where each one
// starts, numbers rows and lines, and raises errors, so that none of these depends
// on the threads.
type sequencer struct {
	name    string
	options Options
	scanner *scanner
	maxRows int

	line    int // on which the next row starts
	rows    int
	origins encode.Origins

	// unfinished is text from the start of a row that no chunk has finished. It is
	// scanned again once it is retryAt long; doubling that keeps the cost linear.
	unfinished []byte
	retryAt    int

	filledRows int         // above the empty rows that end the text so far
	dropped    badRowCount // by SkipBadRows
	trailing   badRowCount // empty, and with no filled row below them so far
	settled    bool        // some row has shown that the empty rows above it do not end the text
}

// badRowCount counts rows with the wrong number of fields.
type badRowCount struct {
	count int
	first badRow // with its line in the file
}

func (bad *badRowCount) add(more badRowCount) {
	if bad.count == 0 {
		bad.first = more.first
	}
	bad.count += more.count
}

// commit makes the rows of c final.
func (s *sequencer) commit(c *chunk) error {
	if len(s.unfinished) > 0 {
		s.rejoin(c)
	}
	if err := s.checkRows(c); err != nil {
		return err
	}
	if len(c.rows) > s.maxRows-s.rows {
		return fault.Inputf("%s has more than the limit of %d rows; read a part of it", s.name, s.maxRows)
	}
	for _, shift := range c.shifts {
		if shift.row < len(c.rows) {
			s.origins.Add(s.rows+shift.row, 0, s.line+shift.line)
		}
	}
	s.rows += len(c.rows)
	s.line += c.lines

	switch {
	case c.stop.status == rowUnfinished && !c.final:
		s.unfinished = append(s.unfinished, c.text[c.rest:c.size]...)
		s.retryAt = min(2*len(s.unfinished), s.scanner.maxRowBytes)
	case c.stop.status != rowComplete:
		return s.scanner.failure(s.name, s.line, c.stop)
	}
	if c.err != nil {
		return readFailure(s.name, c.err)
	}
	if s.options.Progress != nil {
		s.options.Progress()
	}
	return nil
}

// rejoin scans again a chunk that started inside a row, or leaves it empty and keeps its text for later.
func (s *sequencer) rejoin(c *chunk) {
	s.unfinished = append(reserve(s.unfinished, c.size+overrun), c.text[:c.size]...)
	c.size = 0
	if len(s.unfinished) >= s.retryAt || c.final || c.err != nil {
		c.text, c.size, s.unfinished = s.unfinished, len(s.unfinished), nil
	}
	s.scanner.scan(c)
}

// checkRows handles the bad rows of c. An empty one, of separators alone, is no fault if only empty rows follow it.
func (s *sequencer) checkRows(c *chunk) error {
	filled := c.filledRows(s.scanner.columns)
	if s.options.KeepEmptyRows {
		filled = len(c.rows)
	}
	if filled > 0 {
		s.filledRows = s.rows + filled
		if err := s.rejectTrailing(); err != nil {
			return err
		}
	}
	for _, bad := range c.badRows {
		atFault := !bad.empty || bad.before < filled || s.options.KeepEmptyRows
		bad.before += s.rows
		bad.line += s.line
		s.trailing.add(badRowCount{count: 1, first: bad})
		if atFault {
			s.filledRows = max(s.filledRows, bad.before)
			if err := s.rejectTrailing(); err != nil {
				return err
			}
		}
	}
	if c.stop.status != rowComplete && (c.stop.status != rowUnfinished || c.final) {
		return s.rejectTrailing()
	}
	return nil
}

// rejectTrailing turns the pending bad rows into dropped rows, or into an error.
func (s *sequencer) rejectTrailing() error {
	s.settled = true
	if s.trailing.count == 0 || s.options.SkipBadRows {
		s.dropped.add(s.trailing)
		s.trailing = badRowCount{}
		return nil
	}
	bad := s.trailing.first
	model := "the header"
	if s.options.NoHeader {
		model = "the first row"
	}
	remedy := "mend the row"
	if bad.fields > s.scanner.columns {
		remedy = "put quotes around values that hold the separator"
	}
	if bad.before == 0 {
		remedy = fmt.Sprintf("check %s, pass over a title with %s, %s", option.Delimiter, option.SkipRows, remedy)
	}
	return fault.Inputf("%s: line %d has %s, but %s has %d; %s, or drop such rows with %s",
		s.name, bad.line, names.Plural(bad.fields, "field"), model, s.scanner.columns, remedy, option.SkipBadRows)
}

// finish returns the rows to keep and their origins, and tells info of the others.
func (s *sequencer) finish(info *Info) (rows int, origins encode.Origins) {
	if s.dropped.count > 0 {
		info.Notices = append(info.Notices, fmt.Sprintf("%s: dropped %s with the wrong number of fields, the first on line %d",
			s.name, names.Plural(s.dropped.count, "row"), s.dropped.first.line))
	}
	if empty := s.rows - s.filledRows + s.trailing.count; empty > 0 {
		info.Notices = append(info.Notices, fmt.Sprintf("%s: dropped %s at the end; %s keeps such rows",
			s.name, names.Plural(empty, "empty row"), option.KeepEmptyRows))
	}
	runs := s.origins.Runs
	for len(runs) > 0 && runs[len(runs)-1].Row >= s.filledRows {
		runs = runs[:len(runs)-1]
	}
	return s.filledRows, encode.Origins{Files: []string{s.name}, Runs: runs}
}
