package catalog

// Rank 0 alone finds the tables. A folder gives its files and subfolders, and each
// file is one table, unless it is a workbook, a database or a zip archive of several.

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/base/parallel"
	"hitucc/internal/base/stopping"
	"hitucc/internal/source"
	"hitucc/internal/source/xlsx"
)

// lister is the state of one List.
type lister struct {
	Catalog
	options source.Options
	passed  []string // the names of files, folders and sheets that are no tables
	aside   []string // the paths of tables whose names start with _
	// jsonRows says that some .json file holds rows.
	jsonRows bool
}

// entry is a path that may hold tables.
type entry struct {
	path     string
	isFolder bool
	inFolder bool // of a source
	alone    bool // it is the only source, and so is read whatever it seems to be
	survey   source.Survey
}

func (l *lister) list(ctx context.Context, paths []string) error {
	switch {
	case l.options.Query != "":
		return fault.Inputf("%s gives one table, but here all tables of a database are read; choose some with %s", option.Query, option.Table)
	case l.options.Sheet != "":
		return fault.Inputf("%s gives one table, but here each sheet is a table; choose some with %s", option.Sheet, option.Table)
	case slices.Contains(paths, "-"):
		return fault.Inputf("standard input has no name for its table; save it as a file, and name that")
	}
	var entries []entry
	for _, path := range paths {
		found, err := l.entriesOf(path, len(paths) == 1)
		if err != nil {
			return err
		}
		entries = append(entries, found...)
	}
	parallel.Until(stopping.With(ctx), runtime.GOMAXPROCS(0), len(entries), func(_, i int) {
		entries[i].survey = source.Look(ctx, entries[i].path, l.options)
	})
	l.jsonRows = slices.ContainsFunc(entries, func(e entry) bool {
		return e.survey.Shape == source.JSONRows || slices.ContainsFunc(e.survey.Members, func(m source.Member) bool { return m.Shape == source.JSONRows })
	})
	for _, e := range entries {
		if err := cmp.Or(ctx.Err(), l.add(ctx, e)); err != nil {
			return err
		}
	}
	if len(l.passed) > 0 {
		l.Notices = slices.Insert(l.Notices, 0, "passed over as no tables: "+listed(l.passed))
	}
	if aside := slices.DeleteFunc(l.aside, func(path string) bool { return slices.Contains(paths, path) }); len(aside) > 0 {
		l.Warnings = append(l.Warnings, "passed over, as a name that starts with _ sets a file aside: "+listed(aside)+"; to read one, name it too")
	}
	if len(l.Tables) == 0 {
		return fault.Inputf("%s", strings.Join(slices.Concat([]string{"found no table in " + strings.Join(names.Map(paths, source.DisplayName), ", ")}, l.Notices, l.Warnings), "; "))
	}
	if t := &l.Tables[0]; len(l.Tables) == 1 && len(t.Survey.Stamps) > 1 {
		l.Notices = append(l.Notices, fmt.Sprintf("the %d files of %s are read as one table; if each is a table, name the files", len(t.Survey.Stamps), source.DisplayName(t.Paths[0])))
	}
	return nil
}

// isDocument takes an object on one line for a table of one row if other .json files are tables, as in a dump of MongoDB.
func (l *lister) isDocument(shape source.Shape) bool {
	return shape == source.JSONDocument || shape == source.JSONOneLine && !l.jsonRows
}

// listed shows more names than names.Brief does, since a table that is left out must not go unnoticed.
func listed(all []string) string {
	const most = 20
	list := strings.Join(names.Map(all[:min(most, len(all))], names.Quote), ", ")
	if len(all) > most {
		list += " and " + names.Plural(len(all)-most, "other")
	}
	return list
}

// entriesOf returns a source itself, or what its folder holds.
func (l *lister) entriesOf(path string, alone bool) (entries []entry, _ error) {
	if source.IsServer(path) {
		return []entry{{path: path}}, nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, source.MissingFile(path, err)
	case info.IsDir():
	case !alone && source.IsNoTable(info.Name(), false) && !strings.HasPrefix(info.Name(), "_"): // as the shell's dump/* gives them
		l.passed = append(l.passed, info.Name())
		return nil, nil
	default:
		return []entry{{path: path, alone: alone}}, nil
	}
	inside, err := os.ReadDir(path)
	if err != nil {
		return nil, fault.CannotRead(source.DisplayName(path), err)
	}
	var passed, aside []string
	parts := 0
	for _, d := range inside {
		e := entry{path: strings.TrimSuffix(path, "/") + "/" + d.Name(), inFolder: true}
		info, err := os.Stat(e.path) // a broken link is a table that cannot be read
		switch e.isFolder = err == nil && info.IsDir(); {
		case strings.HasPrefix(d.Name(), "."):
		case !e.isFolder && strings.HasPrefix(d.Name(), "_") && source.HasTableExtension(d.Name()):
			aside = append(aside, e.path)
		case source.IsNoTable(d.Name(), e.isFolder), err == nil && !e.isFolder && !info.Mode().IsRegular():
			passed = append(passed, d.Name())
		case source.IsPart(d.Name(), e.isFolder):
			parts++
			fallthrough
		default:
			entries = append(entries, e)
		}
	}
	if parts > 0 && parts == len(entries) {
		return []entry{{path: path, isFolder: true}}, nil
	}
	l.passed, l.aside = append(l.passed, passed...), append(l.aside, aside...)
	return entries, nil
}

// add takes the tables of an entry.
func (l *lister) add(ctx context.Context, e entry) error {
	s := e.survey
	t := Table{Name: Stem(e.path, e.isFolder), Paths: []string{e.path}, Survey: source.Survey{Bytes: s.Bytes, Stamps: s.Stamps}, InFolder: e.isFolder && e.inFolder}
	switch {
	case s.Database:
		return l.addDatabase(ctx, e.path)
	case s.NoFiles && e.inFolder, l.isDocument(s.Shape) && !e.alone:
		l.passed = append(l.passed, filepath.Base(e.path))
	case l.isDocument(s.Shape):
		return fault.Inputf("%s is one JSON object, and no list of rows; name the tables' files or their folder", source.DisplayName(e.path))
	case s.Members != nil:
		return l.addMembers(t, s.Members)
	case s.Sheets != nil:
		l.addSheets(t, s.Sheets, e.alone)
	default:
		l.Tables = append(l.Tables, t)
	}
	return nil
}

// addSheets names a workbook's only table after the file, if there are other files: all may call it Sheet1.
func (l *lister) addSheets(t Table, sheets []xlsx.Sheet, alone bool) {
	var filled []xlsx.Sheet
	for _, s := range sheets {
		if s.Blank {
			l.passed = append(l.passed, fmt.Sprintf("%s in %s", s.Name, filepath.Base(t.Paths[0])))
		} else {
			filled = append(filled, s)
		}
	}
	for _, s := range filled {
		if t.Sheet, t.Survey.Bytes = s.Name, s.Bytes; alone || len(filled) > 1 {
			t.Name = s.Name
		}
		l.Tables = append(l.Tables, t)
	}
}

func (l *lister) addMembers(t Table, members []source.Member) error {
	for _, m := range members {
		folder, file := path.Split(m.Path)
		switch {
		case l.isDocument(m.Shape) || source.IsNoTable(file, false):
			l.passed = append(l.passed, file)
		case source.IsPart(file, false) || source.IsPart(path.Base(folder), true):
			return fault.Inputf("%s holds the parts of a table, such as %s; unpack it, and name the folder", source.DisplayName(t.Paths[0]), names.Quote(m.Path))
		default:
			t.Name, t.Member, t.Survey.Bytes = Stem(file, false), m.Path, m.Bytes
			l.Tables = append(l.Tables, t)
		}
	}
	return nil
}

// Stem returns the name of a file's or a folder's table. A folder may have a dot in its name, or be called orders.parquet.
func Stem(path string, isFolder bool) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	name := filepath.Base(path)
	bare := source.UnpackedName(name)
	extension := filepath.Ext(bare)
	if !isFolder || slices.Contains([]string{".parquet", ".csv", ".tsv", ".json", ".jsonl", ".arrow"}, strings.ToLower(extension)) {
		bare = strings.TrimSuffix(bare, extension)
	}
	if strings.EqualFold(extension, ".parquet") { // as in orders.snappy.parquet
		bare = source.UnpackedName(strings.TrimSuffix(strings.TrimSuffix(bare, ".snappy"), ".gzip"))
	}
	return names.Valid(cmp.Or(bare, name))
}
