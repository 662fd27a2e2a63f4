package delimited

import (
	"encoding/binary"
	"io"
)

// Summary is what a Chain needs to know of a block. Rows and lines count from the block's start.
type Summary struct {
	Start, End int64 // of its rows in the text
	// Faulty says that reading ends in this block with an error, if Start is right.
	Faulty bool

	rows, filled, lines int
	settled             bool // as in a sequencer
	dropped, trailing   badRowCount
	stop                parsedRow // the fault, unless that is in trailing
	headerLine          int       // the first that repeats the header, plus one
}

func (b *Summary) summarise(s *sequencer, stop parsedRow) {
	b.rows, b.filled, b.lines = s.rows, s.filledRows, s.line
	b.settled, b.dropped, b.trailing, b.stop = s.settled, s.dropped, s.trailing, stop
}

// fields lists what travels between ranks, apart from Start and End.
func (b *Summary) fields() (numbers [14]*int, flags [3]*bool) {
	return [...]*int{
		&b.rows, &b.filled, &b.lines, &b.headerLine, &b.dropped.count, &b.dropped.first.line,
		&b.trailing.count, &b.trailing.first.line, &b.trailing.first.before, &b.trailing.first.fields,
		(*int)(&b.stop.status), &b.stop.fields, &b.stop.breaks, &b.stop.quoteLine,
	}, [...]*bool{&b.Faulty, &b.settled, &b.stop.inQuote}
}

// MarshalBinary lets a summary travel as a gob.
func (b *Summary) MarshalBinary() ([]byte, error) {
	data := binary.AppendVarint(binary.AppendVarint(make([]byte, 0, 48), b.Start), b.End)
	numbers, flags := b.fields()
	for _, number := range numbers {
		data = binary.AppendVarint(data, int64(*number))
	}
	var bits int64
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	return binary.AppendVarint(data, bits), nil
}

// UnmarshalBinary undoes MarshalBinary.
func (b *Summary) UnmarshalBinary(data []byte) (err error) {
	next := func() int64 {
		number, n := binary.Varint(data)
		if data = data[max(n, 0):]; n <= 0 {
			err = io.ErrUnexpectedEOF
		}
		return number
	}
	b.Start, b.End = next(), next()
	numbers, flags := b.fields()
	for _, number := range numbers {
		*number = int(next())
	}
	bits := next()
	for i, flag := range flags {
		*flag = bits>>i&1 != 0
	}
	return err
}
