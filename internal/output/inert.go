package output

import (
	"bytes"
	"io"

	"hitucc/internal/base/names"
)

// WriteInert passes on the lines of printable text that write produces, as names.Inert leaves them.
func WriteInert(w io.Writer, write func(io.Writer) error) error {
	lines := &inertLines{out: w}
	if err := write(lines); err != nil {
		return err
	}
	return lines.pass(len(lines.held))
}

// inertLines holds back an unfinished line, as a cell may start in one write and go on in the next.
type inertLines struct {
	out  io.Writer
	held []byte
}

func (l *inertLines) Write(data []byte) (int, error) {
	l.held = append(l.held, data...)
	return len(data), l.pass(bytes.LastIndexByte(l.held, '\n') + 1)
}

func (l *inertLines) pass(n int) error {
	_, err := io.WriteString(l.out, names.Inert(string(l.held[:n])))
	l.held = l.held[n:]
	return err
}
