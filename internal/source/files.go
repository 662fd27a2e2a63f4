package source

import (
	"context"
	"io"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/source/jsonl"
	"hitucc/internal/source/prepared"
)

// Files is the Source of one table in one or more files. It tells the format from
// the content, unpacks and decodes it, joins the files, and applies the text rules.
type Files struct {
	Paths []string  // "-" is standard input
	Stdin io.Reader // nil means the process's
	Hash  bool      // fill File.SHA256
}

// The values of File.Format.
const (
	Delimited = "delimited"
	Parquet   = "parquet"
	JSONLines = "jsonl"
	Workbook  = "xlsx"
	Prepared  = "prepared"
)

// loader is the state of one Load.
type loader struct {
	Reading
	Loaded
	from   Files
	layout layout
	meter  meter
	format string // of the files so far
	parts  []*encode.Table
	rows   int
	// objects takes the rows of all files of JSON Lines, whose columns are
	// known only after the last.
	objects jsonl.Reader
}

// Load reads the files in order.
func (f Files) Load(ctx context.Context, o Reading) (*Loaded, error) {
	l, paths := &loader{Reading: o, from: f, layout: layout{choose: o.Select}}, f.Paths
	if err := l.survey(paths); err != nil {
		return nil, err
	}
	for _, path := range paths {
		err := l.readFile(ctx, path)
		if ctx.Err() != nil {
			return nil, fault.Stopped(ctx, "stopped while reading "+DisplayName(path)+"; the result is incomplete")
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
