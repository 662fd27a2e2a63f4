package delimited

import (
	"fmt"

	"github.com/dustin/go-humanize/english"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/option"
)

// ledger takes scanned chunks in the order of the file. It confirms where each one
// starts, numbers rows and lines, and raises errors, so that none of these depends
// on the threads.
type ledger struct {
	name    string
	options Options
	scanner *scanner
	maxRows int

	line    int // on which the next row starts
	bytes   int64
	rows    int
	origins encode.Origins

	// unfinished is text from the start of a row that no chunk has finished. It is
	// scanned again once it is retryAt long; doubling that keeps the cost linear.
	unfinished []byte
	retryAt    int

	filledRows int     // above the bare rows that end the text so far
	dropped    misfits // by SkipBadRows
	trailing   misfits // bare, and with no filled row below them so far
}

// misfits counts rows with the wrong number of fields.
type misfits struct {
	count int
	first misfit // with its line in the file
}

func (m *misfits) add(more misfits) {
	if m.count == 0 {
		m.first = more.first
	}
	m.count += more.count
}

// enter makes the rows of c final.
func (l *ledger) enter(c *chunk) error {
	l.bytes += int64(c.size)
	if len(l.unfinished) > 0 {
		l.rejoin(c)
	}
	if err := l.judgeRows(c); err != nil {
		return err
	}
	if len(c.rows) > l.maxRows-l.rows {
		return fault.Inputf("%s has more than the limit of %d rows; read a part of it", l.name, l.maxRows)
	}
	for _, s := range c.shifts {
		if s.row < len(c.rows) {
			l.origins.Add(l.rows+s.row, 0, l.line+s.line)
		}
	}
	l.rows += len(c.rows)
	l.line += c.lines

	switch {
	case c.stop.status == rowUnfinished && !c.final:
		l.unfinished = append(l.unfinished, c.text[c.rest:c.size]...)
		l.retryAt = min(2*len(l.unfinished), l.scanner.maxRowBytes)
	case c.stop.status != rowComplete:
		return l.scanner.failure(l.name, l.line, c.stop)
	}
	if c.err != nil {
		return readFailure(l.name, c.err)
	}
	if l.options.Progress != nil {
		l.options.Progress(l.bytes)
	}
	return nil
}

// rejoin scans again a chunk that started inside a row, or leaves it empty and keeps its text for later.
func (l *ledger) rejoin(c *chunk) {
	l.unfinished = append(reserve(l.unfinished, c.size+overrun), c.text[:c.size]...)
	c.size = 0
	if len(l.unfinished) >= l.retryAt || c.final || c.err != nil {
		c.text, c.size, l.unfinished = l.unfinished, len(l.unfinished), nil
	}
	l.scanner.scan(c)
}

// judgeRows deals with the misfits of c. A bare one is at fault only if more than bare rows follow.
func (l *ledger) judgeRows(c *chunk) error {
	filled := c.filledRows(l.scanner.columns)
	if l.options.KeepEmptyRows {
		filled = len(c.rows)
	}
	if filled > 0 {
		l.filledRows = l.rows + filled
		if err := l.blameTrailing(); err != nil {
			return err
		}
	}
	for _, m := range c.misfits {
		atFault := !m.bare || m.before < filled || l.options.KeepEmptyRows
		m.before += l.rows
		m.line += l.line
		l.trailing.add(misfits{count: 1, first: m})
		if atFault {
			l.filledRows = max(l.filledRows, m.before)
			if err := l.blameTrailing(); err != nil {
				return err
			}
		}
	}
	if c.stop.status != rowComplete && (c.stop.status != rowUnfinished || c.final) {
		return l.blameTrailing()
	}
	return nil
}

// blameTrailing turns the misfits seen last into dropped rows, or into an error.
func (l *ledger) blameTrailing() error {
	if l.trailing.count == 0 || l.options.SkipBadRows {
		l.dropped.add(l.trailing)
		l.trailing = misfits{}
		return nil
	}
	m := l.trailing.first
	model := "the header"
	if l.options.NoHeader {
		model = "the first row"
	}
	remedy := "mend the row"
	if m.fields > l.scanner.columns {
		remedy = "put quotes around values that hold the separator"
	}
	if m.before == 0 {
		remedy = fmt.Sprintf("check %s, pass over a title with %s, %s", option.Delimiter, option.SkipRows, remedy)
	}
	return fault.Inputf("%s: line %d has %s, but %s has %d; %s, or drop such rows with %s",
		l.name, m.line, english.Plural(m.fields, "field", ""), model, l.scanner.columns, remedy, option.SkipBadRows)
}

// close returns the rows to keep and their origins, and tells info of the others.
func (l *ledger) close(info *Info) (rows int, origins encode.Origins) {
	info.BadRows = l.dropped.count
	if info.BadRows > 0 {
		info.Notices = append(info.Notices, fmt.Sprintf("%s: dropped %s with the wrong number of fields, the first on line %d",
			l.name, english.Plural(info.BadRows, "row", ""), l.dropped.first.line))
	}
	info.EmptyRows = l.rows - l.filledRows + l.trailing.count
	if info.EmptyRows > 0 {
		info.Notices = append(info.Notices, fmt.Sprintf("%s: dropped %s at the end; %s keeps such rows",
			l.name, english.Plural(info.EmptyRows, "empty row", ""), option.KeepEmptyRows))
	}
	runs := l.origins.Runs
	for len(runs) > 0 && runs[len(runs)-1].Row >= l.filledRows {
		runs = runs[:len(runs)-1]
	}
	return l.filledRows, encode.Origins{Files: []string{l.name}, Runs: runs}
}
