package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/option"
	"hitucc/internal/base/stopping"
	"hitucc/internal/source/coding"
	"hitucc/internal/source/jsonl"
)

// Files is the Source of one table in one or more files. It tells the format from
// the content, unpacks and decodes it, joins the files, and applies the text rules.
type Files struct {
	Paths []string  // of files or folders; "-" is standard input
	Stdin io.Reader // nil means the process's
	Hash  bool      // fill File.SHA256
	// Member, unless empty, is the file to read in a zip archive of several.
	Member string
	// Within, unless nil, has the table of the one database in Paths.
	Within *InSnapshot

	listing *listing              // is set once Paths has the files in place of the folders
	ahead   map[string]*readAhead // by path, the pipes that Measure has begun to read
	held    map[string][]byte     // by path, the pipes that Hold has read
	// stamps are those of the regular files when it began, as a pipe may keep it waiting.
	stamps map[string]stamp
}

// loader is the state of one Load.
type loader struct {
	Reading
	Loaded
	from       Files
	stamps     map[string]stamp // by path, of the regular files before any was opened
	layout     layout
	meter      meter
	budget     budget
	format     string // of the files so far
	parts      []*encode.Table
	rows       int
	arena      coding.Arena // of the parts
	partitions *partitions
	// objects takes the rows of all files of JSON Lines, whose columns are
	// known only after the last.
	objects jsonl.Reader
	// read, if set, takes each file in place of its format's reader.
	read func(ctx context.Context, c *content, about *File) error
}

// Load reads the files in order. If the table does not fit Reading.Memory, the error matches fault.ErrMemory.
func (f Files) Load(ctx context.Context, o Reading) (*Loaded, error) {
	// Joining files, applying rules and decoding a prepared table poll no stop.
	var loaded *Loaded
	err := stopping.Await(ctx, func() (err error) {
		loaded, err = f.load(ctx, o)
		return err
	})
	if errors.Is(err, stopping.Err) {
		return nil, stopped(ctx, f.Paths[len(f.Paths)-1])
	}
	return loaded, err
}

func (f Files) load(ctx context.Context, o Reading) (*Loaded, error) {
	l := &loader{Reading: o, from: f}
	if err := cmp.Or(l.findFiles(ctx), l.startTypes()); err != nil {
		return nil, err
	}
	paths := l.from.Paths
	reading, stop := l.watchMemory(ctx)
	defer stop()
	for _, path := range paths {
		err := l.readFile(reading, path)
		if ctx.Err() != nil {
			return nil, stopped(ctx, path)
		}
		if err = cmp.Or(context.Cause(reading), err); err != nil {
			return nil, err
		}
	}
	if l.format != Prepared {
		if err := l.join(paths); err != nil {
			return nil, err
		}
		if formatNamed(l.format).typed {
			l.Types = l.layout.types.Columns().Encode()
			if l.meter.total > 0 { // all are regular files
				l.readFormer = l.from.formerReader(ctx, o)
			}
		}
		if err := l.applyRules(); err != nil {
			return nil, err
		}
	}
	l.noteUnusedOptions()
	l.noteCollation()
	l.notePartitions()
	l.noteStrayJSON()
	loaded := l.Loaded // a copy, so that the parts can be freed
	return &loaded, nil
}

// applyRules makes Table from Exact.
func (l *loader) applyRules() error {
	l.Rules = l.Options.Rules(l.format)
	text := l.Rules.Text
	if err := l.budget.admit(l.Exact.ApplyBytes(text, l.Threads)); err != nil {
		return err
	}
	l.Table = l.Exact.Apply(text, l.Threads)
	l.noteNearValues(l.Table)
	return nil
}

// stopped is the error of a reading whose context has ended.
func stopped(ctx context.Context, path string) error {
	return fault.With(fault.Incomplete, fault.Mark(ctx.Err(), fmt.Errorf("stopped while reading %s: %w", DisplayName(path), context.Cause(ctx))))
}

// findFiles lists the folders, and readies the layout for the columns that they add.
func (l *loader) findFiles(ctx context.Context) error {
	if err := l.from.list(ctx); err != nil {
		return err
	}
	l.Notices, l.partitions = slices.Clone(l.from.listing.notices), newPartitions(&l.from, l.PartitionColumns)
	l.layout.choose = l.partitions.offering(l.Select)
	return l.statFiles(l.from.Paths)
}

// statFiles adds up the sizes of all files. So a wrong path fails before any is read.
func (l *loader) statFiles(paths []string) error {
	if len(paths) == 0 {
		return fault.Inputf("no table given; name a file, or - for standard input")
	}
	l.meter.report, l.stamps = l.Progress, map[string]stamp{}
	sized, seen := true, map[string]bool{}
	for _, path := range paths {
		if seen[stdinPath] && path == stdinPath {
			return fault.Inputf("- is given twice, but standard input can be read only once")
		}
		if seen[filepath.Clean(path)] {
			l.notef("%s is given more than once", DisplayName(path))
		}
		seen[filepath.Clean(path)] = true
		if path == stdinPath || IsServer(path) {
			sized = false
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return MissingFile(path, err)
		}
		if info.Mode().IsRegular() {
			l.stamps[path] = unsampled(info)
		} else {
			sized = false
		}
		l.meter.total += info.Size()
	}
	if !sized {
		l.meter.total = 0
	}
	maps.Copy(l.stamps, l.from.stamps)
	return nil
}

// readFile adds one file's rows and its File.
func (l *loader) readFile(ctx context.Context, path string) error {
	if IsServer(path) {
		return l.readServer(ctx, path)
	}
	ctx, closeFile := context.WithCancel(ctx)
	f, err := l.open(ctx, path)
	if err != nil {
		closeFile()
		return err
	}
	c, err := unpack(f)
	defer c.release()
	defer closeFile() // first, since release waits for a read that is under way
	about := File{Path: path}
	if err == nil {
		err = l.readContent(ctx, c, &about)
	}
	if failure := c.failure.Load(); failure != nil {
		err = *failure
	}
	if err == nil && about.SHA256 == "" { // a prepared table or a database gives its own
		about.SHA256, err = f.sum()
	}
	// A change explains whatever else seems to be wrong.
	if changed := f.guard.check(f.name); errors.Is(changed, errChanged) || err == nil {
		err = changed
	}
	if err != nil {
		return err
	}
	if c.decoder != nil && c.decoder.Doubtful {
		l.Undecoded = true
		l.notef("%s holds characters that could not be decoded, now or when it was written; they are compared by their bytes, so check %s", f.name, option.Encoding)
	}
	l.Files = append(l.Files, about)
	l.meter.tell()
	return nil
}

func (l *loader) readContent(ctx context.Context, c *content, about *File) (err error) {
	name := c.file.name
	if about.Format, err = c.recognise(about.Path, &l.Options); err != nil {
		return err
	}
	if len(c.head) == 0 {
		l.notef("%s is empty, and adds no rows", name)
		return nil
	}
	return l.readAs(ctx, c, about)
}

// readAs reads content whose format is known.
func (l *loader) readAs(ctx context.Context, c *content, about *File) error {
	name := c.file.name
	if err := l.checkQuery(name, about.Format); err != nil {
		return err
	}
	if (l.AsOf != "" || l.EffectiveAt != "") && about.Format != Prepared {
		given := option.AsOf
		if l.AsOf == "" {
			given = option.EffectiveAt
		}
		return fault.Inputf("%s is %s, which has no versions; %s needs a file made by hitucc prepare", name, Title(about.Format), given)
	}
	if l.format != "" && l.format != about.Format {
		return fault.Inputf("%s is %s, unlike the files before it, which are %s; formats spell values differently, so the files of one table must have one format%s",
			name, Title(about.Format), Title(l.format), l.from.listing.strayAdvice())
	}
	l.filled = append(l.filled, len(l.Files))
	if l.format = about.Format; l.read != nil {
		return l.read(ctx, c, about)
	}
	return formatNamed(l.format).read(l, ctx, c, about)
}

// join makes Exact from what the files gave.
func (l *loader) join(paths []string) error {
	if finish := formatNamed(l.format).finish; finish != nil {
		if err := finish(l); err != nil {
			return err
		}
	}
	if len(l.parts) == 0 {
		return allEmpty(paths)
	}
	if err := l.budget.admit(encode.ConcatBytes(l.Threads, l.parts...)); err != nil {
		return err
	}
	l.Exact, l.parts = encode.Concat(l.parts...), nil
	return l.addPartitionColumns()
}

func allEmpty(paths []string) error {
	if len(paths) == 1 {
		return fault.Blankf("%s is empty", DisplayName(paths[0]))
	}
	return fault.Blankf("all %d files are empty", len(paths))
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
