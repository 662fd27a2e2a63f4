package prepared

import (
	"cmp"
	"slices"
	"time"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

// CountsFrom returns the date on which a version takes effect: the one that it
// was given, or else the day in UTC on which it was recorded.
func (v *Version) CountsFrom() string { return cmp.Or(v.Effective, v.Recorded.Format(time.DateOnly)) }

// lastToAdd returns the last to take effect of the versions that added some of the stored rows, which ascend.
func (f *File) lastToAdd(rows []uint32) (last *Version) {
	for i := range f.Versions {
		v := &f.Versions[i]
		at, _ := slices.BinarySearch(rows, uint32(v.firstRow))
		if at < len(rows) && int(rows[at]) < v.firstRow+v.Appended && (last == nil || v.CountsFrom() >= last.CountsFrom()) {
			last = v
		}
	}
	return last
}

// Timeline is one or more versions, in the order in which they are applied.
type Timeline []*Version

// Timeline returns the versions up to a known one that count by a date: by their dates, and
// on one date as they were recorded. For the empty text it returns all, as they were recorded.
func (f *File) Timeline(known *Version, date string) (Timeline, error) {
	t := make(Timeline, known.Number)
	for i := range t {
		t[i] = &f.Versions[i]
	}
	if date == "" {
		return t, nil
	}
	if _, err := time.Parse(time.DateOnly, date); err != nil {
		return nil, fault.Inputf("%s takes a date like 2026-03-31, not %s", option.EffectiveAt, names.Quote(date))
	}
	slices.SortStableFunc(t, func(a, b *Version) int { return cmp.Compare(a.CountsFrom(), b.CountsFrom()) })
	if first := t[0].CountsFrom(); date < first {
		return nil, fault.Inputf("%s had no version in effect on %s: as of version %d, the earliest counts from %s; hitucc log lists the dates",
			f.name, date, known.Number, names.Printable(first))
	}
	return slices.DeleteFunc(t, func(v *Version) bool { return v.CountsFrom() > date }), nil
}

// Plain returns the version whose table the timeline gives, if that is the file's
// first versions as they were recorded, and else nil.
func (t Timeline) Plain() *Version {
	for i, v := range t {
		if v.Number != i+1 {
			return nil
		}
	}
	return t[len(t)-1]
}

// TablesOf returns the table that a timeline gives. Its rows stand in the order in which they were recorded.
func (f *File) TablesOf(t Timeline, sel Selection) (Tables, error) {
	if v := t.Plain(); v != nil {
		return f.Tables(v, sel)
	}
	last := slices.MaxFunc(t, func(a, b *Version) int { return a.Number - b.Number })
	p := &player{file: f, versions: f.Versions[:last.Number], threads: sel.Threads}
	live, err := p.play(t)
	if err != nil {
		return Tables{}, f.explain(err)
	}
	tables, err := f.tables(p.versions, live, sel)
	return tables, f.explain(err)
}
