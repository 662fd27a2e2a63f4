package prepared

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"hitucc/encode"
)

// Rules say when two values of a file agree. They are the same in all its
// versions. Values are stored as the inputs spelt them, so a reader may apply
// other rules; the stored difference sets hold under these.
type Rules struct {
	// Format is that of the inputs, as each format spells values in its own way.
	Format string
	// QuotedEmpty says that the empty fields of delimited text were read as real nulls, and "" as a value.
	QuotedEmpty bool
	Text        encode.Rules
	Nulls       encode.NullRule
}

// Label is what a version says of itself, apart from its rows.
type Label struct {
	Recorded  time.Time // whole milliseconds; later than the version before
	Effective string    // a date, or empty
	Program   string    // the release that wrote the version
	Inputs    []Input
	// Types has by name a text for the type of each column over all stored rows, or none if
	// it is unknown. It is nil unless the file has format 3. Commit takes nil for no change.
	Types map[string]string
	// Reading is how the inputs of version 1 were read, in the words of the caller. Later versions inherit it.
	Reading string
	Guard
}

// Input is a file whose rows a version appended or deleted.
type Input struct {
	Deleted      bool
	Path, SHA256 string
	// ByKey says that its rows were upserted, or were keys to delete.
	ByKey bool
	Sheet string // of a workbook, if one was named
}

// Version is one state of the table.
type Version struct {
	Label
	Number                  int // from 1
	Rows, Appended, Deleted int
	Upserted                int // the first so many of the appended rows
	HasSets                 bool

	firstRow                 int // the stored rows before it
	digest                   [sha256.Size]byte
	deletions, origins, sets block
	segments                 []segment
	// causes has one for each deleted row. It is empty unless the version went by a key.
	causes block
	// spellings has one for each column, over all stored rows so far. It is nil but in format 2.
	spellings []encode.Spelling
}

// ID is a SHA-256 that covers the manifests of this version and all before it.
func (v *Version) ID() string { return hex.EncodeToString(v.digest[:]) }

// segmentRows is the most rows in a segment: few enough to decode within a core's cache.
const segmentRows = 1 << 16

// segment is a run of stored rows. Stored rows are all that were ever appended,
// deleted or not, and each column numbers its values by first appearance among them.
type segment struct {
	first, rows int
	parts       []part // one a column
}

// part is one column of a segment.
type part struct {
	known, added  int // how many values came before the segment, and how many it adds
	null, empty   int // the codes of null and of the empty text, or absent if no row so far holds it
	codes, values block
}

// absent is the code of a value that a column does not hold.
const absent = encode.NoNull

// blocks lists a version's blocks in the order in which they stand in its record.
func (v *Version) blocks() []*block {
	all := []*block{&v.deletions, &v.origins, &v.sets}
	for _, s := range v.segments {
		for i := range s.parts {
			all = append(all, &s.parts[i].codes, &s.parts[i].values)
		}
	}
	return append(all, &v.causes)
}

// totals counts the rows and the values that are stored up to some version.
type totals struct {
	stored, live int
	last         []part // of the latest segment
}

func emptyTotals(columns int) totals {
	return totals{last: slices.Repeat([]part{{null: absent, empty: absent}}, columns)}
}

func (t totals) distinct(column int) int { return t.last[column].known + t.last[column].added }

func (t totals) after(v *Version) totals {
	t.stored, t.live = t.stored+v.Appended, v.Rows
	if n := len(v.segments); n > 0 {
		t.last = v.segments[n-1].parts
	}
	return t
}

// quotedEmpty is stored as the end of the inputs' format, so that a release which does not know it adds no rows.
const quotedEmpty = "+quoted-empty"

func (w *fieldWriter) schema(names []string, rules Rules) {
	w.texts(names)
	if rules.QuotedEmpty {
		rules.Format += quotedEmpty
	}
	w.text(rules.Format)
	w.text(string(rules.Nulls))
	w.flag(rules.Text.Trim)
	w.flag(rules.Text.IgnoreCase)
	w.texts(rules.Text.Nulls)
}

func (r *fieldReader) schema() (names []string, rules Rules) {
	names = r.texts()
	rules.Format, rules.QuotedEmpty = strings.CutSuffix(r.text(), quotedEmpty)
	rules.Nulls = r.nullRule()
	rules.Text.Trim, rules.Text.IgnoreCase = r.flag(), r.flag()
	rules.Text.Nulls = r.texts()
	distinct := slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) == 0 || len(names) > encode.MaxColumns || len(distinct) != len(names) {
		r.fail()
	}
	return names, rules
}

func (r *fieldReader) nullRule() encode.NullRule {
	rule := encode.NullRule(r.text())
	if !slices.Contains([]encode.NullRule{encode.NullsEqual, encode.NullsDistinct, encode.NullsForbid}, rule) {
		r.fail()
	}
	return rule
}

func (w *fieldWriter) version(v *Version) {
	w.number(int(v.Recorded.UnixMilli()))
	w.text(v.Effective)
	w.text(v.Program)
	w.number(len(v.Inputs))
	for _, input := range v.Inputs {
		w.flag(input.Deleted)
		w.text(input.Path)
		w.text(input.SHA256)
	}
	w.number(v.Deleted)
	w.block(&v.deletions)
	w.block(&v.origins)
	w.flag(v.HasSets)
	w.block(&v.sets)
	w.number(len(v.segments))
	for _, s := range v.segments {
		w.number(s.rows)
		for _, p := range s.parts {
			w.number(p.added)
			w.number(max(0, p.null+1-p.known))
			w.number(max(0, p.empty+1-p.known))
			w.block(&p.codes)
			w.block(&p.values)
		}
	}
	for _, spelling := range v.spellings {
		w.flag(spelling == encode.Quoted)
	}
}

// spellings reads what follows a version in a format with kinds.
func (r *fieldReader) spellings(columns int) []encode.Spelling {
	spellings := slices.Repeat([]encode.Spelling{encode.Marked}, columns)
	for i := range spellings {
		if r.flag() {
			spellings[i] = encode.Quoted
		}
	}
	return spellings
}

// types follow a version in the format that has them.
func (w *fieldWriter) types(names []string, types map[string]string) {
	for _, name := range names {
		w.text(types[name])
	}
}

func (r *fieldReader) types(names []string) map[string]string {
	types := map[string]string{}
	for _, name := range names {
		types[name] = r.text()
	}
	return types
}

// version reads the version that follows those with the given totals.
func (r *fieldReader) version(before totals) Version {
	v := Version{firstRow: before.stored}
	v.Recorded = time.UnixMilli(int64(r.number(noLimit))).UTC()
	v.Effective, v.Program = r.text(), r.text()
	for n := r.count(); n > 0 && !r.failed; n-- {
		v.Inputs = append(v.Inputs, Input{Deleted: r.flag(), Path: r.text(), SHA256: r.text()})
	}
	v.Deleted = r.number(before.live)
	v.deletions, v.origins = r.block(), r.block()
	v.HasSets, v.sets = r.flag(), r.block()
	last := before.last
	for n := r.count(); n > 0 && !r.failed; n-- {
		s := segment{first: before.stored + v.Appended, parts: make([]part, len(last))}
		s.rows = r.number(min(segmentRows, encode.MaxRows-s.first))
		for i, previous := range last {
			s.parts[i] = r.part(previous, s.rows)
		}
		v.segments, v.Appended, last = append(v.segments, s), v.Appended+s.rows, s.parts
	}
	v.Rows = before.live - v.Deleted + v.Appended
	return v
}

func (r *fieldReader) part(previous part, rows int) part {
	p := part{known: previous.known + previous.added, added: r.number(rows)}
	special := func(before int) int {
		nth := r.number(p.added)
		if nth == 0 {
			return before
		}
		if before != absent {
			r.fail()
		}
		return p.known + nth - 1
	}
	p.null, p.empty = special(previous.null), special(previous.empty)
	p.codes, p.values = r.block(), r.block()
	if rows == 0 || p.codes.size != rows*p.planes() || p.values.size < p.added {
		r.fail()
	}
	return p
}
