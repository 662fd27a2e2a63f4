// Package keyreport writes the keys of a run in each format. No format holds the
// whole list in memory, and the bytes of a complete, ordered result depend on the
// input and the Options alone.
package keyreport

import (
	"cmp"
	"io"

	"hitucc/internal/analysis/keys"
	"hitucc/internal/analysis/recommend"
	"hitucc/internal/core/keyset"
	"hitucc/internal/output"
)

// The formats. Scripts depend on their names and their bytes.
const (
	Text     = "text"
	Indexes  = "indexes"
	JSON     = "json"
	JSONL    = "jsonl"
	SQL      = "sql"
	DBT      = "dbt"
	Metanome = "metanome"
)

// Formats lists the formats, the default first.
func Formats() []string { return []string{Text, Indexes, JSON, JSONL, SQL, DBT, Metanome} }

var formats = map[string]func(Options) (format, error){
	Text: textFormat, Indexes: indexesFormat, JSON: jsonFormat, JSONL: jsonlFormat, SQL: sqlFormat, DBT: dbtFormat, Metanome: metanomeFormat,
}

// Options say what a result is about, and how to name it.
type Options struct {
	*keys.Subject
	Version string // the program's
	// TableName is for the formats that name the table. Empty means the first file's name.
	TableName string
	// TableSchema, unless empty, is the schema that holds the table, for SQL and DBT.
	TableSchema string
	// ToTerminal says that the output may be shown as it is: it goes to no named file.
	ToTerminal bool
	// ToFile says that it goes to a file, be that standard output.
	ToFile bool
	// ToSpreadsheet says that it goes to a file that a spreadsheet opens.
	ToSpreadsheet bool
}

// entry is one key with what is known about it.
type entry struct {
	key       []int
	number    int                  // from 1
	excess    int                  // rows to remove, or exact without a tolerance
	candidate *recommend.Candidate // with Request.Top
}

const exact = -1

// format is one way to write a result. It has a line, a key function or both.
type format struct {
	head string
	// line writes a key with no excess and no candidate.
	line *keyset.Line
	// key appends any entry. Without it, the format says nothing about a key.
	key func(dst []byte, e entry) []byte
	// lead is the length of a separator that starts each entry, and that the first must lose.
	lead int
	tail func(o *keys.Outcome) string
}

// Writer writes one result.
type Writer struct {
	format
	subject Options
	body    *output.Body
	written int
	buffer  []byte
	best    []recommend.Candidate // nil until Rank has found some
	// Progress, if set, is told now and then how many keys are written.
	Progress func(keys float64)
}

// NewWriter prepares to write a result in one of Formats, or says why that cannot
// express the table.
func NewWriter(name string, s Options) (*Writer, error) {
	s.TableSchema = s.SchemaOfTable()
	f, err := formats[name](s)
	return &Writer{format: f, subject: s, body: output.NewBody(f.head, f.lead)}, err
}

// Stream writes exact keys ahead of the outcome, as keys.Hooks.Stream delivers them.
func (w *Writer) Stream(out io.Writer, found [][]int) error {
	w.body.Out = out
	for _, key := range found {
		if err := w.add(entry{key: key, excess: exact}); err != nil {
			return err
		}
	}
	return w.flush()
}

// Finish writes the outcome's keys, or its best ones if the request says so,
// and ends the result.
func (w *Writer) Finish(out io.Writer, o *keys.Outcome) error {
	w.body.Out = out
	if err := w.writeKeys(o); err != nil {
		return err
	}
	if err := w.flush(); err != nil {
		return err
	}
	tail := ""
	if w.tail != nil {
		tail = w.tail(o)
	}
	return w.body.End(tail)
}

func (w *Writer) writeKeys(o *keys.Outcome) error {
	near := w.subject.Request.Tolerance != "" && w.key != nil
	switch {
	case o.Keys == nil:
		return nil
	case w.subject.Request.Top > 0:
		return w.writeBest(o, near)
	case near || w.line == nil:
		return w.writeInTurn(o, near)
	}
	return o.Keys.Write(w.body, w.line, w.Progress)
}

// Rank returns the best keys that Finish is to write, if the request asks for such. It ranks them only once.
func (w *Writer) Rank(o *keys.Outcome) (_ []recommend.Candidate, err error) {
	if w.best == nil {
		w.best, err = recommend.Top(o, w.subject.Request.Top)
	}
	return w.best, err
}

func (w *Writer) writeBest(o *keys.Outcome, near bool) error {
	best, err := w.Rank(o)
	for i := 0; i < len(best) && err == nil; i++ {
		e := entry{key: best[i].Key, excess: exact, candidate: &best[i]}
		if near {
			e.excess = best[i].Excess
		}
		err = w.add(e)
	}
	return err
}

func (w *Writer) writeInTurn(o *keys.Outcome, near bool) error {
	var failed error
	err := o.Keys.Each(func(key []int) bool {
		e := entry{key: key, excess: exact}
		if near {
			e.excess = o.Excess(key)
		}
		if w.Progress != nil && w.written%256 == 0 {
			w.Progress(float64(w.written))
		}
		failed = w.add(e)
		return failed == nil
	})
	return cmp.Or(failed, err)
}

func (w *Writer) add(e entry) error {
	w.written++
	e.number = w.written
	if w.key != nil {
		w.buffer = w.key(w.buffer, e)
	} else {
		w.buffer = w.line.Append(w.buffer, e.key)
	}
	if len(w.buffer) < 64<<10 {
		return nil
	}
	return w.flush()
}

func (w *Writer) flush() error {
	_, err := w.body.Write(w.buffer)
	w.buffer = w.buffer[:0]
	return err
}
