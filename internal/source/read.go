package source

import (
	"context"
	"fmt"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/option"
	"hitucc/internal/source/delimited"
	"hitucc/internal/source/jsonl"
	"hitucc/internal/source/parquetfile"
	"hitucc/internal/source/xlsx"
)

var formatTitles = map[string]string{Delimited: "delimited text", Parquet: "Parquet", JSONLines: "JSON Lines", Workbook: "an xlsx workbook", Prepared: "a prepared table"}

// Title returns the name of a format, for a sentence.
func Title(format string) string { return formatTitles[format] }

// readFile adds one file's rows and its File.
func (l *loader) readFile(ctx context.Context, path string) error {
	ctx, closeFile := context.WithCancel(ctx)
	f, err := l.open(ctx, path)
	if err != nil {
		closeFile()
		return err
	}
	c, err := unpack(f)
	defer c.release()
	defer closeFile() // first, since release waits for a read that is under way
	source := File{Path: path}
	if err == nil {
		err = l.readContent(ctx, c, &source)
	}
	if failure := c.failure.Load(); failure != nil {
		return *failure
	}
	if err != nil {
		return err
	}
	if c.replaced {
		l.notef("%s holds characters that could not be decoded, now or when it was written; they all count as U+FFFD, so check %s", f.name, option.Encoding)
	}
	if source.Format != Prepared {
		source.SHA256, err = f.sum()
	}
	l.Files = append(l.Files, source)
	l.meter.tell()
	return err
}

func (l *loader) readContent(ctx context.Context, c *content, source *File) (err error) {
	name := c.file.name
	if source.Format, err = l.recognise(c, source.Path); err != nil {
		return err
	}
	if len(c.head) == 0 {
		l.notef("%s is empty, and adds no rows", name)
		return nil
	}
	if l.AsOf != "" && source.Format != Prepared {
		return fault.Inputf("%s is %s, which has no versions; %s needs a file made by hitucc prepare", name, formatTitles[source.Format], option.AsOf)
	}
	if l.format != "" && l.format != source.Format {
		return fault.Inputf("%s is %s, unlike the files before it; formats spell values differently, so the files of one table must have one format", name, formatTitles[source.Format])
	}
	l.format = source.Format
	switch source.Format {
	case Prepared:
		return l.readPrepared(c, source)
	case Parquet:
		return l.readParquet(ctx, c)
	case Workbook:
		return l.readWorkbook(ctx, c)
	case JSONLines:
		return l.objects.Read(c, name, jsonl.Options{SkipRows: l.SkipRows, SkipBadRows: l.SkipBadRows, Progress: l.meter.tell})
	default:
		source.Delimiter, err = l.readDelimited(ctx, c)
		return err
	}
}

// recognise returns the format of the content, and decodes it if it is text.
func (l *loader) recognise(c *content, path string) (string, error) {
	if format, err := c.binaryFormat(); format != "" || err != nil {
		return format, err
	}
	if err := c.decode(l.Encoding); err != nil {
		return "", err
	}
	return c.textFormat(path, l.Delimiter, l.SkipRows)
}

func (l *loader) readDelimited(ctx context.Context, c *content) (delimiter byte, err error) {
	name := c.file.name
	table, info, err := delimited.Read(ctx, c.text(), name, delimited.Options{
		Delimiter: l.Delimiter, Quote: l.Quote, Escape: l.Escape, NoQuote: l.NoQuote, NoHeader: l.NoHeader,
		SkipBadRows: l.SkipBadRows, KeepEmptyRows: l.KeepEmptyRows, SkipRows: l.SkipRows, Threads: l.Threads,
		Header:   func(raw []string) ([]string, []bool, error) { return l.layout.header(name, raw) },
		Progress: func(int64) { l.meter.tell() },
	})
	if err != nil {
		return 0, err
	}
	l.Notices = append(l.Notices, info.Notices...)
	return info.Delimiter, l.add(table, name)
}

func (l *loader) readParquet(ctx context.Context, c *content) error {
	name := c.file.name
	data, err := c.whole()
	if err != nil {
		return err
	}
	table, err := parquetfile.Read(ctx, data, name, parquetfile.Options{
		Threads:  l.Threads,
		Header:   func(raw []string) ([]string, []bool, error) { return l.layout.header(name, raw) },
		Progress: l.meter.tell,
	})
	if err != nil {
		return err
	}
	return l.add(table, name)
}

func (l *loader) readWorkbook(ctx context.Context, c *content) error {
	data, err := c.whole()
	if err != nil {
		return err
	}
	table, notices, err := xlsx.Read(ctx, data, c.file.name, xlsx.Options{
		Sheet: l.Sheet, SkipRows: l.SkipRows, NoHeader: l.NoHeader, KeepEmptyRows: l.KeepEmptyRows, Progress: l.meter.tell,
	})
	if err != nil {
		return err
	}
	l.Notices = append(l.Notices, notices...)
	return l.addWhole(table, c.file.name)
}

func (l *loader) notef(format string, args ...any) {
	l.Notices = append(l.Notices, fmt.Sprintf(format, args...))
}
