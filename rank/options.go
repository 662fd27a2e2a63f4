package rank

import (
	"cmp"
	"runtime"

	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/analysis/recommend"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/cluster/allowance"
	"hitucc/internal/engine"
	"hitucc/internal/source"
)

// Options say which keys to find. Only Tables is needed, or else Header and Rows. A
// field with the name of one of the command's flags means what that flag does, and its
// zero value means that the flag is not given. Later releases may add fields.
type Options struct {
	// Tables are the files, folders or databases of one table, in any format that the command reads.
	Tables []string

	// Header and Rows are a table in memory. Each row has a value for each name. As
	// in delimited text, the empty string is null unless Null is set.
	Header []string
	Rows   [][]string

	Columns      []string // the columns that keys may hold, beside Require; none means all
	Exclude      []string
	Require      []string
	DistinctRows bool

	MaxSize   int    // 0 means any
	Limit     int    // 0 means all
	Top       int    // list so many of the best candidates for a primary key, the best first
	Tolerance string // find near-keys: rows as in "10", or a share of them as in "0.5%"
	Count     bool   // leave Result.Keys empty

	// How values are compared.
	Nulls       string   // "equal", "distinct" or "forbid"; empty means the default
	Null        []string // the texts that are null, in place of the empty one
	QuotedEmpty bool
	Trim        bool
	IgnoreCase  bool

	// How Tables are read.
	Delimiter        string // any text, with escapes such as `\x01`, or "tab" or "whitespace"
	Quote            string // one ASCII character, or "none"
	Escape           string // one ASCII character
	LineEnd          string // "lf" or "crlf"
	NoHeader         bool
	SkipRows         int
	SkipFooter       int
	Comment          string
	PadRows          bool
	SkipBadRows      bool
	KeepEmptyRows    bool
	Encoding         string
	Sheet            string
	Table            string // of a database
	Query            string // SQL, in place of Table
	PartitionColumns bool
	AsOf             string // a version of a prepared table, or a recorded time
	EffectiveAt      string // a date, on which to read a prepared table as it was in the world

	Threads int // 0 means all cores

	// Notice, unless nil, is given the command's notes on the table, such as that rows
	// were dropped. It is called before the search, one call at a time. The wording may change.
	Notice func(text string) `json:"-"`
}

// job returns what the options ask for, as one rank.
func (o *Options) job() (keys.Job, error) {
	input, err := o.input()
	memory := allowance.Read().Each(1)
	j := keys.Job{
		Source: &source.Files{Paths: o.Tables}, InBlocks: true,
		Request: keys.Request{
			Input: input, Columns: o.Columns, Exclude: o.Exclude, Require: o.Require, DistinctRows: o.DistinctRows,
			Nulls: encode.NullRule(o.Nulls), MaxSize: o.MaxSize, Limit: o.Limit, Top: o.Top, Tolerance: o.Tolerance,
		},
		Tuning: engine.Tuning{Threads: cmp.Or(o.Threads, runtime.GOMAXPROCS(0)), Memory: memory, RootMemory: memory},
	}
	inMemory := len(o.Header) > 0 || len(o.Rows) > 0
	switch {
	case inMemory && len(o.Tables) > 0:
		return j, fault.Inputf("give Tables, or Header and Rows, but not both")
	case o.Count && o.Top > 0:
		return j, fault.Inputf("Count lists no keys for %s to rank; drop one of the two", option.Top)
	case inMemory:
		j.Source = source.Records{Header: o.Header, Rows: o.Rows}
	}
	if o.Count {
		j.Request.Keep = engine.KeepCount
	}
	if o.Top > 0 {
		j.Ranked, j.Hooks.Sieve = true, recommend.Sieve
	}
	if o.Notice != nil {
		j.Hooks.Loaded = func(s *keys.Subject) error {
			for _, text := range s.Notices {
				o.Notice(text)
			}
			return nil
		}
	}
	return j, err
}

func (o *Options) input() (source.Options, error) {
	input := source.Options{
		Nulls: append([]string(nil), o.Null...), QuotedEmpty: o.QuotedEmpty, Trim: o.Trim, IgnoreCase: o.IgnoreCase,
		NoHeader: o.NoHeader, SkipRows: o.SkipRows, SkipFooter: o.SkipFooter, Comment: o.Comment,
		PadRows: o.PadRows, SkipBadRows: o.SkipBadRows, KeepEmptyRows: o.KeepEmptyRows, Encoding: o.Encoding,
		Sheet: o.Sheet, Table: o.Table, Query: o.Query, PartitionColumns: o.PartitionColumns, AsOf: o.AsOf, EffectiveAt: o.EffectiveAt,
	}
	if min(o.SkipRows, o.SkipFooter) < 0 {
		return input, fault.Inputf("%s and %s cannot be negative", option.SkipRows, option.SkipFooter)
	}
	err := cmp.Or(
		parse(option.Delimiter, o.Delimiter, input.SetDelimiter), parse(option.Quote, o.Quote, input.SetQuote),
		parse(option.Escape, o.Escape, input.SetEscape), parse(option.LineEnd, o.LineEnd, input.SetLineEnd),
	)
	return input, err
}

// parse sets an option from its text, unless that is empty.
func parse(name option.Name, text string, set func(string) error) error {
	if text == "" {
		return nil
	}
	if err := set(text); err != nil {
		return fault.Inputf("%s %s: %w", name, names.Quote(text), err)
	}
	return nil
}
