// Package input reads files of any supported format into one coded table. It
// tells the format from the content, unpacks and decodes it, joins several
// files, and applies the text rules. docs/input.md describes all of that.
package input

import (
	"context"
	"fmt"
	"io"

	"hitucc/encode"
	"hitucc/internal/diffset"
	"hitucc/internal/fault"
	"hitucc/internal/input/jsonl"
	"hitucc/internal/prepared"
)

// Options say how to read a table. The zero value reads any file by the
// defaults. Result files record the fields that have a JSON name.
type Options struct {
	Delimiter     byte   `json:"delimiter,omitempty"` // 0 recognises it
	Quote         byte   `json:"quote,omitempty"`     // 0 means the double quote
	Escape        byte   `json:"escape,omitempty"`    // 0 means none
	NoQuote       bool   `json:"no_quote,omitempty"`
	NoHeader      bool   `json:"no_header,omitempty"`
	SkipBadRows   bool   `json:"skip_bad_rows,omitempty"`
	KeepEmptyRows bool   `json:"keep_empty_rows,omitempty"`
	SkipRows      int    `json:"skip_rows,omitempty"`
	Encoding      string `json:"encoding,omitempty"`
	Sheet         string `json:"sheet,omitempty"`
	// Nulls are the texts that stand for null. Nil means the empty text in
	// formats that have no nulls of their own, and none in the others.
	Nulls      []string `json:"nulls,omitzero"`
	Trim       bool     `json:"trim,omitempty"`
	IgnoreCase bool     `json:"ignore_case,omitempty"`
	AsOf       string   `json:"as_of,omitempty"` // the version of a prepared table

	Threads int       `json:"-"`
	Hash    bool      `json:"-"` // fill Source.SHA256
	Stdin   io.Reader `json:"-"` // what the path "-" reads; nil means the process's
	// Select is called once, and returns the positions of the columns to code.
	// A nil function or result means all.
	Select func(names []string) ([]int, error) `json:"-"`
	// Progress is told of the files' bytes, by one goroutine at a time. The
	// total is 0 if unknown.
	Progress func(done, total int64) `json:"-"`
}

// The values of Source.Format.
const (
	Delimited = "delimited"
	Parquet   = "parquet"
	JSONLines = "jsonl"
	Workbook  = "xlsx"
	Prepared  = "prepared"
)

// Source describes one file that was read.
type Source struct {
	Path, Format string
	SHA256       string // of the file as stored, in hexadecimal; of a prepared table, its version's ID
	Delimiter    byte   // of delimited text
	Version      int    // of a prepared table
	PreparedFrom string // the format that a prepared table's rows came in
}

// Loaded is a table and how it came about.
type Loaded struct {
	Table *encode.Table
	// Exact has the rows and columns of Table, with the values as the files
	// spell them, for showing to people.
	Exact   *encode.Table
	Sources []Source
	Notices []string // printable sentences for the user
	// Rules made Table from Exact. Only a prepared table has a null rule among them.
	Rules prepared.Rules

	sets *diffset.List // stored in a prepared table, under Rules
}

// loader is the state of one Load.
type loader struct {
	Options
	Loaded
	layout layout
	meter  meter
	files  int
	format string // of the files so far
	parts  []*encode.Table
	rows   int
	// objects takes the rows of all files of JSON Lines, whose columns are
	// known only after the last.
	objects jsonl.Reader
}

// Load reads the files, in order, as one table. The path "-" is standard input.
func Load(ctx context.Context, paths []string, o Options) (*Loaded, error) {
	l := &loader{Options: o, layout: layout{choose: o.Select}, files: len(paths)}
	if err := l.survey(paths); err != nil {
		return nil, err
	}
	for _, path := range paths {
		err := l.readFile(ctx, path)
		if ctx.Err() != nil {
			return nil, fault.With(fault.Incomplete, fmt.Errorf("stopped while reading %s: %w", DisplayName(path), context.Cause(ctx)))
		}
		if err != nil {
			return nil, err
		}
	}
	if l.format != Prepared {
		if err := l.join(paths); err != nil {
			return nil, err
		}
		l.Loaded.Rules = prepared.Rules{Format: l.format, Text: o.Rules(l.format)}
		l.Table = l.Exact.Apply(l.Loaded.Rules.Text, o.Threads)
		l.noteNearValues()
	}
	l.noteIdleFlags()
	l.notePartitions(paths)
	loaded := l.Loaded // a copy, so that the parts can be freed
	return &loaded, nil
}

// Rules returns the text rules that the options mean for a format.
func (o *Options) Rules(format string) encode.Rules {
	r := encode.Rules{Nulls: o.Nulls, Trim: o.Trim, IgnoreCase: o.IgnoreCase}
	if r.Nulls == nil && format != Parquet && format != JSONLines {
		r.Nulls = []string{""}
	}
	return r
}

// join makes Exact from what the files gave.
func (l *loader) join(paths []string) error {
	if l.format == JSONLines {
		table, notices, err := l.objects.Table()
		if err != nil {
			return err
		}
		l.Notices = append(l.Notices, notices...)
		if err := l.addWhole(table, table.Origins.Files[0]); err != nil {
			return err
		}
	}
	switch {
	case len(l.parts) > 0:
		l.Exact = encode.Concat(l.parts...)
		return nil
	case len(paths) == 1:
		return fault.Inputf("%s is empty", DisplayName(paths[0]))
	default:
		return fault.Inputf("all %d files are empty", len(paths))
	}
}

// addWhole takes a file's table in which every column is coded and has its raw name.
func (l *loader) addWhole(t *encode.Table, name string) (err error) {
	if t.Names, _, err = l.layout.header(name, t.Names); err != nil {
		return err
	}
	return l.add(t, name)
}

// add takes a file's table whose header the layout has seen.
func (l *loader) add(t *encode.Table, name string) error {
	if l.rows += t.Rows; l.rows > encode.MaxRows {
		return fault.Inputf("%s: the table has more than %d rows, which is the limit", name, encode.MaxRows)
	}
	l.layout.arrange(t)
	l.parts = append(l.parts, t)
	return nil
}
