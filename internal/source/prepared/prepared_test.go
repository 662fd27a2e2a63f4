package prepared

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/diffset"
	"hitucc/internal/testing/brute"
)

// memoryDisk is a Disk and a source that lives in a slice.
type memoryDisk struct{ data []byte }

func (m *memoryDisk) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(m.data).ReadAt(p, offset)
}

func (m *memoryDisk) WriteAt(p []byte, offset int64) (int, error) {
	m.data = append(m.data, make([]byte, max(0, int(offset)+len(p)-len(m.data)))...)
	return copy(m.data[offset:], p), nil
}

func (m *memoryDisk) Truncate(size int64) error { m.data = m.data[:size]; return nil }
func (m *memoryDisk) Sync() error               { return nil }

var (
	plain = Rules{Format: "delimited", Text: encode.Rules{Nulls: []string{""}}, Nulls: encode.NullsEqual}
	noon  = time.Date(2026, 3, 31, 12, 0, 0, 0, time.UTC)
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func code(header []string, rows [][]string) *encode.Table {
	t := encode.FromRecords(header, rows)
	t.Origins.Files = []string{"t.csv"}
	return t
}

func fromText(lines ...string) *encode.Table {
	var rows [][]string
	for _, line := range lines {
		rows = append(rows, strings.Split(line, ","))
	}
	return code(rows[0], rows[1:])
}

func setsOf(t *encode.Table) *diffset.List {
	var columns []codes.Vector
	for _, c := range t.Columns {
		columns = append(columns, c.Codes)
	}
	return brute.DifferenceSets(columns)
}

func create(t *encode.Table, rules Rules, sets *diffset.List) *memoryDisk {
	var file bytes.Buffer
	must(0, Create(&file, t, rules, Label{Recorded: noon}, sets, 2))
	return &memoryDisk{file.Bytes()}
}

func commit(disk Disk, source io.ReaderAt, change Change, label Label) error {
	f, err := Open(source, "t.hitucc")
	if err != nil {
		return err
	}
	for _, t := range []**encode.Table{&change.Delete, &change.Upsert, &change.Append} {
		if *t != nil {
			if *t, err = f.Arrange(*t); err != nil {
				return err
			}
		}
	}
	if change.Key = label.Key(); change.DeleteKeys != nil {
		if change.DeleteKeys, err = f.ArrangeKeys(change.DeleteKeys, change.Key); err != nil {
			return err
		}
	}
	d, err := f.Draft(change, 2)
	if err != nil {
		return err
	}
	var sets *diffset.List
	if d.Ruled.Rows < 100 {
		sets = setsOf(d.Ruled)
	}
	_, err = f.Commit(disk, d, label, sets)
	return err
}

func load(source io.ReaderAt, when string, sel Selection) (*encode.Table, error) {
	f, err := Open(source, "t.hitucc")
	if err != nil {
		return nil, err
	}
	v, err := f.AsOf(when)
	if err != nil {
		return nil, err
	}
	sel.Text = f.Rules.Text
	t, err := f.Tables(v, sel)
	return t.Ruled, err
}

// dump returns a table's rows as text, each with its origin.
func dump(t *encode.Table) string {
	var text strings.Builder
	for row := range t.Rows {
		file, line := t.Origins.Of(row)
		fmt.Fprintf(&text, "%s:%d", t.Origins.Files[file], line)
		for i := range t.Columns {
			if c := &t.Columns[i]; c.IsNull(row) {
				text.WriteString(" null")
			} else {
				fmt.Fprintf(&text, " %q", c.Value(row))
			}
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func sameColumns(t *testing.T, got, want []encode.Column) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d columns, want %d", len(got), len(want))
	}
	for i := range want {
		g, w := &got[i], &want[i]
		if g.Position != w.Position || g.Null != w.Null || g.Codes.Distinct != w.Codes.Distinct ||
			g.Values.Len() != w.Values.Len() || !bytes.Equal(g.Codes.Bytes(), w.Codes.Bytes()) {
			t.Fatalf("column %d is coded otherwise than in a fresh table", w.Position)
		}
		for code := range w.Values.Len() {
			if !bytes.Equal(g.Values.At(code), w.Values.At(code)) {
				t.Fatalf("column %d has %q for code %d, want %q", w.Position, g.Values.At(code), code, w.Values.At(code))
			}
		}
	}
}

func TestTallTableAcrossSegmentsAndWidths(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	header := []string{"255", "256", "257", "65535", "65536", "unique", "late null", "not UTF-8 \xff"}
	rows := make([][]string, segmentRows+5000)
	for i := range rows {
		for _, distinct := range []int{255, 256, 257, 65535, 65536} {
			rows[i] = append(rows[i], fmt.Sprint(i%distinct))
		}
		rows[i] = append(rows[i], fmt.Sprint(i), strings.Repeat("x", r.IntN(3)+1-i/(segmentRows+100)), "\x00\xfe")
	}
	want := code(header, rows).Apply(plain.Text, 1)
	whole, grown := create(code(header, rows), plain, nil), create(code(header, rows[:200]), plain, nil)
	must(0, commit(grown, grown, Change{Append: code(header, rows[200:])}, Label{}))
	for _, file := range []*memoryDisk{whole, grown} {
		got := must(load(file, "", Selection{Threads: 2}))
		if sameColumns(t, got.Columns, want.Columns); !slices.Equal(got.Names, header) {
			t.Errorf("names are %q", got.Names)
		}
		some := must(load(file, "", Selection{Positions: []int{2, 6}, values: true}))
		sameColumns(t, some.Columns, []encode.Column{want.Columns[2], want.Columns[6]})
	}
}

func TestTokensOfFourPlanes(t *testing.T) {
	const known = 1<<24 - 1
	want := []uint32{known, 0, known + 1, known, known - 1, known + 1}
	p := part{known: known}
	var s scratch
	p.setCodes(slices.Clone(want), &s)
	got := codes.New(len(want), known+2)
	if err := p.decodeCodes(must(s.read(nil, &p.codes)), &got, 0); err != nil || p.planes() != 4 || !slices.Equal(got.U32, want) {
		t.Errorf("got %v from %d planes (%v), want %v", got.U32, p.planes(), err, want)
	}
}

func TestEveryVersionEqualsAFreshTable(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 2))
		header := strings.Split("a b c d", " ")[:1+r.IntN(4)]
		random := func() (rows [][]string) {
			for range r.IntN(8) {
				rows = append(rows, nil)
				for range header {
					rows[len(rows)-1] = append(rows[len(rows)-1], strings.Repeat("v", r.IntN(4)))
				}
			}
			return rows
		}
		states := [][][]string{random()}
		file := create(code(header, states[0]), plain, nil)
		for range 6 {
			rows, added := slices.Clone(states[len(states)-1]), random()
			var removed [][]string
			for n := r.IntN(len(rows) + 1); n > 0; n-- {
				row := rows[r.IntN(len(rows))]
				oldest := slices.IndexFunc(rows, func(other []string) bool { return slices.Equal(other, row) })
				rows, removed = slices.Delete(rows, oldest, oldest+1), append(removed, row)
			}
			must(0, commit(file, file, Change{Delete: code(header, removed), Append: code(header, added)}, Label{}))
			states = append(states, append(rows, added...))
		}
		f := must(Open(file, "t.hitucc"))
		for i, rows := range states {
			want := code(header, rows)
			for _, text := range []encode.Rules{{}, plain.Text, {Nulls: []string{"v", "vv"}}} {
				got := must(f.Tables(&f.Versions[i], Selection{Text: text}))
				sameColumns(t, got.Exact.Columns, want.Columns)
				sameColumns(t, got.Ruled.Columns, want.Apply(text, 1).Columns)
			}
			if sets := must(f.Sets(&f.Versions[i])); i > 0 && !bytes.Equal(sets.Encode(), setsOf(want).Encode()) || i == 0 && sets != nil {
				t.Fatalf("seed %d: version %d has other sets than it was given", seed, i+1)
			}
		}
	}
}

func TestChangesFollowTheTextRulesAndColumnNames(t *testing.T) {
	rules := Rules{Text: encode.Rules{Nulls: []string{"", "NA"}, Trim: true, IgnoreCase: true}, Nulls: encode.NullsForbid}
	file := create(fromText("a,b", "Oslo,1", "Rome,NA", "Oslo,1"), rules, nil)
	change := Change{
		Delete: fromText("a,b", " OSLO,1", "rome,"),
		Append: fromText("b,a", "2,oslo "),
	}
	must(0, commit(file, file, change, Label{}))
	got := must(load(file, "", Selection{}))
	if lines := dump(got); lines != "t.csv:4 \"oslo\" \"1\"\nt.csv (version 2):2 \"oslo\" \"2\"\n" || got.Columns[0].Codes.Distinct != 1 {
		t.Errorf("got\n%s", lines)
	}
	if f := must(Open(file, "")); !reflect.DeepEqual(f.Rules, rules) {
		t.Errorf("rules are %+v", f.Rules)
	}
}

func TestNullsOfTheFormatStayApartFromTheEmptyText(t *testing.T) {
	b := encode.NewColumnBuilder(0)
	b.Add(nil)
	b.AddNull()
	exact := fromText("a", "1", "2")
	exact.Columns[0] = b.Column()
	f := must(Open(create(exact, Rules{Nulls: encode.NullsEqual}, nil), ""))
	for _, text := range []encode.Rules{{}, plain.Text} {
		got := must(f.Tables(&f.Versions[0], Selection{Text: text}))
		sameColumns(t, got.Exact.Columns, exact.Columns)
		sameColumns(t, got.Ruled.Columns, exact.Apply(text, 1).Columns)
	}
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if fault.Status(err) != fault.BadInput || !strings.Contains(err.Error(), words) {
		t.Errorf("got error %v, want bad input with %q", err, words)
	}
}

func TestBadChangesAreRefused(t *testing.T) {
	file := create(fromText("a,b", "1,x", "2,y"), plain, nil)
	before := bytes.Clone(file.data)
	for words, change := range map[string]Change{
		"t.csv, line 3: t.hitucc has no such row": {Delete: fromText("a,b", "1,x", "1,y")},
		"t.csv, line 4: t.hitucc has no such row": {Delete: fromText("a,b", "1,x", "2,y", "1,x")},
		"(1 of 1 rows are not there)":             {Delete: fromText("a,b", "3,z"), Append: fromText("a,b", "3,z")},
		`lacks "b" and has "c"`:                   {Append: fromText("a,c", "1,x")},
		`also has "c"`:                            {Append: fromText("a,b,c", "1,x,0")},
		`it lacks "a";`:                           {Delete: fromText("b", "x")},
	} {
		refused(t, commit(file, file, change, Label{}), words)
	}
	if !bytes.Equal(file.data, before) {
		t.Error("a refused change altered the file")
	}
}

func TestAsOf(t *testing.T) {
	file := create(fromText("a", "1"), plain, nil)
	for _, recorded := range []time.Time{noon.Add(-time.Hour), noon.Add(90*time.Second + 500*time.Millisecond), noon.Add(12 * time.Hour)} {
		must(0, commit(file, file, Change{Append: fromText("a", "2")}, Label{Recorded: recorded}))
	}
	f := must(Open(file, "t.hitucc"))
	for when, want := range map[string]int{
		"": 4, "1": 1, "3": 3, "2026-03-31": 3, "2026-04-01": 4, "2026-03-31T12:00:00.000Z": 1, "2026-03-31T12:00:00.001Z": 2,
		"2026-03-31 12:00": 2, "2026-03-31T12:01:29": 2, "2026-03-31T12:01:30Z": 3, "2026-03-31T12:01:30.4Z": 2, "2026-03-31T14:01+02:00": 3,
	} {
		if v, err := f.AsOf(when); err != nil || v.Number != want {
			t.Errorf("as of %q: got %+v, %v, want version %d", when, v, err, want)
		}
	}
	for when, words := range map[string]string{"0": "no version 0", "5": "its latest is 4", "2026-03-30": "had no version by", "March": "AsOf takes"} {
		_, err := f.AsOf(when)
		refused(t, err, words)
	}
}
