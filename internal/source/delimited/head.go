package delimited

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

const (
	// The sample is the first leastSample bytes, or up to mostSample if it takes more to hold sampleLines.
	leastSample = 64 << 10
	mostSample  = 4 << 20
	sampleLines = 16
)

// head reads the top of a file, up to its first row of data.
type head struct {
	ctx    context.Context
	reader io.Reader
	name   string

	text  []byte // read and not yet consumed
	ended bool   // text is all that is left, and ends in a line end if it is not empty
	line  int    // on which text starts
	at    int64  // the bytes before text
}

// layout is what the top of a file tells about the rest.
type layout struct {
	*dialect
	header   []string
	rowBytes int  // of a typical row
	breaks   bool // some of the first rows have line ends inside values
	notices  []string
	// spacedQuote is a notice that may also be the cause of an error in the rows.
	spacedQuote string
}

// need reads until text has size bytes or is all that is left.
func (h *head) need(size int) error {
	if h.ended || len(h.text) >= size {
		return nil
	}
	if err := h.ctx.Err(); err != nil {
		return err
	}
	// Reading at least a sample's worth keeps many small needs cheap.
	more := max(size-len(h.text), leastSample)
	h.text = reserve(h.text, more+1)
	n, err := fill(h.reader, h.text[len(h.text):len(h.text)+more])
	h.text = h.text[:len(h.text)+n]
	if h.ended = isEnd(err); err != nil && !h.ended {
		return readFailure(h.name, err)
	}
	if h.ended && len(h.text) > 0 && !isLineEnd(h.text[len(h.text)-1]) {
		h.text = append(h.text, '\n')
	}
	return nil
}

// whole returns the text without a last CR whose LF may be yet to come.
func (h *head) whole() []byte {
	if h.ended {
		return h.text
	}
	return bytes.TrimSuffix(h.text, []byte{'\r'})
}

func (h *head) consume(bytes, lines int) {
	h.text = h.text[bytes:]
	h.line += lines
	h.at += int64(bytes)
}

// skipPast drops lines, however long, up to and with the given one, or until the text is used up.
func (h *head) skipPast(line int) error {
	for h.line <= line && (len(h.text) > 0 || !h.ended) {
		if err := h.need(2); err != nil {
			return err
		}
		text := h.whole()
		if at := bytes.IndexAny(text, "\r\n"); at >= 0 {
			h.consume(at+lineEndAt(text, at), 1)
		} else {
			h.consume(len(text), 0)
		}
	}
	return nil
}

// separatorLine matches Excel's hint, also when a spreadsheet has saved it again in quotes or with padding.
var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([\t -!#-/:-@\[-^` + "`" + `{-~])"?[,;\t| ]*(?:\r\n|\r|\n)`)

// takeSeparatorLine consumes a line like "sep=;" and sets the delimiter, unless that is set.
func (h *head) takeSeparatorLine(delimiter *byte) error {
	if err := h.need(leastSample); err != nil {
		return err
	}
	if match := separatorLine.FindSubmatch(h.whole()); match != nil {
		if *delimiter == 0 {
			*delimiter = match[1][0]
		}
		h.consume(len(match[0]), 1)
	}
	return nil
}

// readLayout leaves the text at the first row of data.
func (h *head) readLayout(o Options, maxRowBytes int) (*layout, error) {
	if err := h.takeSeparatorLine(&o.Delimiter); err != nil {
		return nil, err
	}
	if o.SkipRows >= h.line {
		if err := h.skipPast(o.SkipRows); err != nil {
			return nil, err
		}
		if err := h.takeSeparatorLine(&o.Delimiter); err != nil {
			return nil, err
		}
	}
	dialects, err := candidates(o, maxRowBytes)
	if err != nil {
		return nil, err
	}
	samples, err := h.readSamples(dialects, o)
	if err != nil {
		return nil, err
	}
	chosen, notices, err := recognise(h.name, samples, o)
	if err != nil {
		return nil, withHint(err, spacedQuoteNotice(h.name, samples...))
	}
	first := chosen.rows[0]
	if first.fields > encode.MaxColumns {
		return nil, fault.Inputf("%s: line %d has %d fields, over the limit of %d columns; check %s and the file's line ends",
			h.name, first.line, first.fields, encode.MaxColumns, option.Delimiter)
	}
	shape := &layout{dialect: chosen.dialect, header: make([]string, first.fields), notices: notices}
	shape.spacedQuote = spacedQuoteNotice(h.name, chosen)
	shape.rowBytes = chosen.rows[len(chosen.rows)-1].next / len(chosen.rows)
	shape.breaks = slices.ContainsFunc(chosen.rows, func(row sampleRow) bool { return row.breaks > 0 })
	if !o.NoHeader {
		shape.header = chosen.values(0)
		h.consume(first.next, first.line+first.breaks+1-h.line)
	}
	return shape, nil
}

// readSamples reads the first rows in each dialect. It reads on until each has a whole row or has failed.
func (h *head) readSamples(dialects []*dialect, o Options) ([]*sample, error) {
	var scratch fieldList
	for size := leastSample; ; size *= 2 {
		if err := h.need(size); err != nil {
			return nil, err
		}
		text := h.whole()
		if looksBinary(text, dialects[0]) {
			return nil, fault.Inputf("%s holds binary data, not delimited text; export the table as CSV, "+
				"or name its %s if it is UTF-16, or its %s if that is a control character", h.name, option.Encoding, option.Delimiter)
		}
		if !h.ended && size < mostSample && max(bytes.Count(text, []byte{'\n'}), bytes.Count(text, []byte{'\r'})) < sampleLines {
			continue
		}
		var samples []*sample
		settled := true
		for _, d := range dialects {
			s := newSample(d, text, h.line, h.ended, &scratch)
			samples = append(samples, s)
			settled = settled && (len(s.rows) > 0 || s.failed)
		}
		switch blank := len(samples[0].rows) == 0 && samples[0].stop.status == rowComplete; {
		case settled:
			return samples, nil
		case samples[0].blanks == sampleBlanks || size > max(dialects[0].maxRowBytes, mostSample):
			return nil, fault.Inputf("%s has no whole row near its start; pass over blank lines with %s", h.name, option.SkipRows)
		case blank && h.ended && o.SkipRows > 0:
			return nil, fault.Inputf("%s is empty after the %s that %s drops; give a smaller number", h.name, names.Plural(o.SkipRows, "line"), option.SkipRows)
		case blank && h.ended:
			return nil, fault.Inputf("%s is empty; a table needs at least one line of text", h.name)
		}
	}
}

// looksBinary reports whether the first line holds a NUL, or control bytes are as
// common near the start as they are in no text. Random bytes have one in twelve.
func looksBinary(text []byte, d *dialect) bool {
	text = text[:min(len(text), leastSample)]
	if at := bytes.IndexByte(text, 0); at >= 0 && !bytes.ContainsAny(text[:at], "\r\n") {
		return true
	}
	controls := 0
	for _, b := range text {
		if b < ' ' && (b < '\a' || b > '\r') && b != '\x1b' && !d.special[b] {
			controls++
		}
	}
	return controls >= 16 && controls > len(text)/25
}
