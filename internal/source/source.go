// Package source turns what a user calls a table into a coded one. A Source
// is where the rows come from, and each file format has a package below this
// one. docs/input.md describes how they are read.
package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"hitucc/encode"
	"hitucc/internal/core/diffset"
	"hitucc/internal/source/delimited"
	"hitucc/internal/source/prepared"
)

// Source is where a table comes from.
type Source interface {
	// Load reads the whole table. It stops when the context ends.
	Load(ctx context.Context, r Reading) (*Loaded, error)
}

// Reading is what a Source is asked for. The zero value reads all columns by the defaults.
type Reading struct {
	Options
	Threads int
	// Memory is the most bytes that the process may take; 0 means no bound.
	Memory int64
	// BlockBytes is about how much text Spread codes as one block; 0 means the default.
	BlockBytes int
	// Select is called once, before any row is read, and returns the positions of
	// the columns to code. A nil function or result means all.
	Select func(names []string) ([]int, error)
	// Onto, unless nil, is the prepared table that Load's rows will join. Their values are spelt as its own are.
	Onto *prepared.File
	// OntoTypes, unless nil, stand for its types, as other new rows have left them.
	OntoTypes map[string]string
	// Progress, unless nil, is told of the bytes read, by one goroutine at a time.
	// The total is 0 if unknown.
	Progress func(done, total int64)

	former bool // as former.go says
}

// Options say how to read a table. Result files record them, so the JSON names are a promise.
type Options struct {
	Delimiter     delimited.Separator `json:"delimiter,omitempty"` // empty recognises it
	Quote         byte                `json:"quote,omitempty"`     // 0 means the double quote
	Escape        byte                `json:"escape,omitempty"`    // 0 means none
	NoQuote       bool                `json:"no_quote,omitempty"`
	NoHeader      bool                `json:"no_header,omitempty"`
	SkipBadRows   bool                `json:"skip_bad_rows,omitempty"`
	KeepEmptyRows bool                `json:"keep_empty_rows,omitempty"`
	SkipRows      int                 `json:"skip_rows,omitempty"`
	SkipFooter    int                 `json:"skip_footer,omitempty"` // lines that are not blank
	Comment       string              `json:"comment,omitempty"`     // starts the lines to drop
	PadRows       bool                `json:"pad_rows,omitempty"`
	LineEnd       delimited.LineEnd   `json:"line_end,omitempty"`
	QuotedEmpty   bool                `json:"quoted_empty,omitempty"` // "" is a value, and the bare empty field a real null
	Encoding      string              `json:"encoding,omitempty"`
	Sheet         string              `json:"sheet,omitempty"`
	// Table or Query chooses the rows of a database.
	Table string `json:"table,omitempty"`
	Query string `json:"query,omitempty"`
	// Nulls are the texts that stand for null. Nil means the empty text in
	// formats that have no nulls of their own, and none in the others.
	Nulls      []string `json:"nulls,omitzero"`
	Trim       bool     `json:"trim,omitempty"`
	IgnoreCase bool     `json:"ignore_case,omitempty"`
	AsOf       string   `json:"as_of,omitempty"` // the version of a prepared table
	// EffectiveAt is the date on which to read a prepared table, by what that version knew.
	EffectiveAt string `json:"effective_at,omitempty"`
	// PartitionColumns makes columns of the folders such as day=2024-01-01 in the paths that
	// are given. Those below a given folder are columns in any case.
	PartitionColumns bool `json:"partition_columns,omitempty"`
}

// Rules returns the rules that the options mean for a format.
func (o *Options) Rules(format string) prepared.Rules {
	r := prepared.Rules{Format: format, QuotedEmpty: o.QuotedEmpty && format == Delimited}
	if !formatNamed(format).ownNulls && !r.QuotedEmpty {
		r.Text.Nulls = []string{""}
	}
	r.Text = o.Over(r)
	return r
}

// Over returns the text rules that the options mean for a table prepared with
// others: null texts replace those, and the switches add to them.
func (o *Options) Over(stored prepared.Rules) encode.Rules {
	r := stored.Text
	r.Trim, r.IgnoreCase = r.Trim || o.Trim, r.IgnoreCase || o.IgnoreCase
	if o.Nulls != nil {
		r.Nulls = o.Nulls
	}
	if o.QuotedEmpty && stored.QuotedEmpty { // the empty field is a real null, so the empty text is the quoted one
		r.Nulls = slices.DeleteFunc(slices.Clone(r.Nulls), func(null string) bool { return null == "" })
	}
	return r
}

// File describes one file that was read. Results record it, so the JSON names are a promise.
type File struct {
	Path   string `json:"path"`
	Format string `json:"format"`
	Folder string `json:"folder,omitempty"` // that was given, and holds the file
	// Partition has the folders of Path that are columns, as in year=2024/month=1.
	Partition string `json:"partition,omitempty"`
	// SHA256 is of the file as stored, in hexadecimal, or the ID of a prepared table's version.
	// Of a database it stands for the values that were read.
	SHA256  string `json:"sha256,omitempty"`
	Version int    `json:"version,omitempty"` // of a prepared table
	// Recorded is the time of that version, if the table was read on an effective date.
	Recorded  string              `json:"recorded,omitempty"`
	Delimiter delimited.Separator `json:"-"` // of delimited text
	// Table is of a database, unless a query was read. Schema is set if SQL needs it to find the table.
	Table  string `json:"table,omitempty"`
	Schema string `json:"schema,omitempty"`
}

// Size returns that of a regular file. Any other, such as a pipe, cannot be read again.
func (f File) Size() (bytes int64, isRegular bool) {
	s, isRegular := stampOf(f.Path, false)
	return s.Size, isRegular
}

// Loaded is a table and how it came about. No search changes it.
type Loaded struct {
	Table *encode.Table
	// Exact has the rows and columns of Table, with the values as the files
	// spell them, for showing to people.
	Exact   *encode.Table
	Files   []File
	Notices []string // printable sentences for the user
	// Rules made Table from Exact. Their format is the one that the rows first came
	// in, and only a prepared table has a null rule among them.
	Rules prepared.Rules
	// Types is as a prepared.Label has it. Spread leaves it nil.
	Types map[string]string
	// Undecoded says that some bytes may have been no character in their encoding. Spread leaves it false.
	Undecoded bool
	// Stored is what a prepared table knows of its difference sets, under Rules.
	Stored diffset.Known
	// Version is that of a prepared table, or else nil.
	Version *prepared.Version
	// Dealt says that in a Spread only rank 0 read the files, and dealt them to the others.
	Dealt bool

	readFormer func(positions []int) (*Loaded, error) // for FormerTable
	// filled has the indexes of the Files that are not empty, which are those of the table's origins.
	filled []int
}

// FileOf returns the index among Files of the one that a row of Load came from.
func (l *Loaded) FileOf(row int) int {
	if len(l.Files) == 1 {
		return 0
	}
	origin, _ := l.Exact.Origins.Of(row)
	return l.filled[origin]
}

// Load makes a loaded table a Source for further searches. It was read already,
// so the reading changes nothing.
func (l *Loaded) Load(_ context.Context, r Reading) (_ *Loaded, err error) {
	if r.Select != nil {
		_, err = r.Select(l.Table.Names)
	}
	return new(*l), err
}

// NullRule returns the given rule, or if that is empty the one that the table
// was prepared with, or else the default.
func (l *Loaded) NullRule(given encode.NullRule) encode.NullRule {
	return cmp.Or(given, l.Rules.Nulls, encode.NullsEqual)
}

// Known returns Stored if it holds for the coded columns under a null rule.
func (l *Loaded) Known(rule encode.NullRule) diffset.Known {
	hasNull := func(c encode.Column) bool { return c.Null != encode.NoNull }
	if prepared.SetsRule(rule) != prepared.SetsRule(l.NullRule("")) && slices.ContainsFunc(l.Table.Columns, hasNull) {
		return diffset.Known{}
	}
	return l.Stored
}

// Place names a row as the input numbers it, as in "line 7 of a.csv".
func (l *Loaded) Place(row uint32) string { return l.PlaceIn(&l.Table.Origins, row) }

// PlaceIn is Place for a row of some part of the table.
func (l *Loaded) PlaceIn(origins *encode.Origins, row uint32) string {
	unit := "line"
	if formatNamed(l.Rules.Format).numbersRows {
		unit = "row"
	}
	file, line := origins.Of(int(row))
	if len(origins.Files) == 1 {
		return fmt.Sprintf("%s %d", unit, line)
	}
	return fmt.Sprintf("%s %d of %s", unit, line, DisplayName(origins.Files[file]))
}
