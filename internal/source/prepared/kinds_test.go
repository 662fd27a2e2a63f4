package prepared

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hitucc/encode"
	"hitucc/internal/source/jsonl"
)

// fromJSON reads a table whose one column has the values.
func fromJSON(values ...string) *encode.Table {
	var r jsonl.Reader
	must(0, r.Read(strings.NewReader(`{"id":`+strings.Join(values, "}\n"+`{"id":`)+"}"), "t.jsonl", jsonl.Options{}))
	t, _, err := r.Table(nil)
	return must(t, err)
}

// shown returns the latest version's first column, as people see it.
func shown(file *memoryDisk) string {
	t := must(load(file, "", Selection{}))
	var values []string
	for row := range t.Rows {
		values = append(values, string(t.Columns[0].Value(row)))
	}
	return strings.Join(values, " ")
}

// meaning says what a JSON value is under rules, without the package encode.
func meaning(value string, rules encode.Rules) string {
	text, kind := value, "other "
	if content, err := strconv.Unquote(value); err == nil {
		text, kind = content, "string "
	}
	if rules.Trim {
		text = strings.TrimSpace(text)
	}
	if rules.IgnoreCase {
		text = strings.ToLower(text)
	}
	if value == "null" || slices.Contains(rules.Nulls, text) {
		return "null"
	}
	return kind + text
}

func TestAValueHasItsOwnKind(t *testing.T) {
	pool := []string{`7`, `"7"`, `" 7"`, `"\u00a07"`, `"\"7\""`, `0`, `"0"`, `"0 "`, `true`, `"true"`, `"TRUE"`,
		`null`, `"null"`, `""`, `" "`, `"x"`, `" X"`, `[7]`, `"[7]"`, `-1E5`, `"-1e5"`}
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 3))
		text := encode.Rules{Trim: r.IntN(2) == 0, IgnoreCase: r.IntN(2) == 0, Nulls: [][]string{nil, {""}, {"0", "true"}}[r.IntN(3)]}
		random := func() (values []string) {
			for range 1 + r.IntN(5) {
				values = append(values, pool[r.IntN(len(pool))])
			}
			return values
		}
		rows := random()
		file := create(fromJSON(rows...), Rules{Format: "jsonl", Text: text, Nulls: encode.NullsEqual}, nil)
		for range 4 {
			added, removed := random(), pool[r.IntN(len(pool))]
			if r.IntN(2) == 0 {
				removed = rows[r.IntN(len(rows))]
			}
			err := commit(file, file, Change{Delete: fromJSON(removed), Append: fromJSON(added...)}, Label{})
			oldest := slices.IndexFunc(rows, func(row string) bool { return meaning(row, text) == meaning(removed, text) })
			if (err != nil) != (oldest < 0) {
				t.Fatalf("seed %d: deleting %s from %s: %v", seed, removed, rows, err)
			}
			if err == nil {
				rows = append(slices.Delete(rows, oldest, oldest+1), added...)
			}
		}
		got := &must(load(file, "", Selection{})).Columns[0]
		for a := range rows {
			// A table of just this row must give it the same bytes.
			alone := &fromJSON(rows[a]).Apply(text, 1).Columns[0]
			if null := meaning(rows[a], text) == "null"; got.IsNull(a) != null || alone.IsNull(0) != null ||
				!null && !bytes.Equal(alone.Values.At(0), got.Values.At(int(got.Codes.At(a)))) {
				t.Fatalf("seed %d: %s is %q in the file, and %q alone", seed, rows[a], got.Value(a), alone.Value(0))
			}
			for b := range a {
				want := meaning(rows[a], text) == meaning(rows[b], text)
				if (got.Codes.At(a) == got.Codes.At(b)) != want || (got.IsNull(a) == got.IsNull(b) && (got.IsNull(a) || bytes.Equal(got.Value(a), got.Value(b)))) != want {
					t.Fatalf("seed %d: under %+v, %s and %s must agree, and look alike: %t", seed, text, rows[a], rows[b], want)
				}
			}
		}
	}
}

// keptWithKinds is a file of format 2, which every release must read. It must never be written again.
func keptWithKinds() []byte { return must(os.ReadFile("testdata/format2.hitucc")) }

func TestFormat2StillOpensAndGrows(t *testing.T) {
	file := &memoryDisk{keptWithKinds()}
	if got, err := describe(file.data); got != string(must(os.ReadFile("testdata/format2.txt"))) {
		t.Fatalf("got %v and\n%s", err, got)
	}
	var r jsonl.Reader
	must(0, r.Read(strings.NewReader(`{"id":"7","note":"2026-03-31"}`), "t.jsonl", jsonl.Options{}))
	row, _, err := r.Table(nil)
	must(0, commit(file, file, Change{Delete: must(row, err)}, Label{}))
	if got := shown(file); got != `8 7 "8"` {
		t.Errorf("after a delete: %s", got)
	}
}

func TestOnlyKindsNeedFormat2(t *testing.T) {
	for want, table := range map[uint32]*encode.Table{formatPlain: fromText("id", "7"), formatWithKinds: fromJSON(`7`)} {
		file := create(table, plain, nil)
		if got := must(Open(file, "")).spelling; got != want {
			t.Errorf("got format %d, want %d", got, want)
		}
		file.data[len(magic)] ^= formatPlain ^ formatWithKinds
		_, err := Open(file, "")
		refused(t, err, "is damaged")
	}
}

func TestRowsWithoutKindsCannotJoinFormat2(t *testing.T) {
	file := create(fromJSON(`"7"`), plain, nil)
	refused(t, commit(file, file, Change{Append: fromText("id", "7")}, Label{}), "format 1")
	refused(t, commit(file, file, Change{Delete: fromText("id", "7")}, Label{}), "format 1")
}

func TestChangesToFormat1FollowItsQuotes(t *testing.T) {
	for _, c := range []struct{ stored, deleted, appended, want string }{
		{stored: `7 8`, deleted: `"8"`, appended: `"7"`, want: `7 7`},
		{stored: `7`, appended: `"7" "8" 8`, want: `7 7 "8" 8`},
		{stored: `"7" 8 "8"`, deleted: `"8"`, appended: `"7" 7`, want: `"7" 8 "7" 7`},
		{stored: `"7" 8 "8"`, deleted: `8`, appended: `"7"`, want: `"7" "8" "7"`},
		{stored: `8 "8" 9`, appended: `"9" 1 "1"`, want: `8 "8" 9 "9" 1 "1"`},
		{stored: `7 "7"`, deleted: `"7"`, want: `7`},
		{stored: `7 7 "7"`, deleted: `"7" "7"`, want: `"7"`}, // an earlier version had the string without quotes
		{stored: `"7"`, appended: `"7"`, want: `"7" 7`},      // the stored quotes are content
		{stored: `x`, appended: `1 "1" "\"1\""`, want: `x 1 "1" "\"1\""`},
	} {
		file := create(fromText(strings.Fields("id "+c.stored)...), Rules{Format: "jsonl", Nulls: encode.NullsEqual}, nil)
		var change Change
		if c.deleted != "" {
			change.Delete = fromJSON(strings.Fields(c.deleted)...)
		}
		if c.appended != "" {
			change.Append = fromJSON(strings.Fields(c.appended)...)
		}
		if err := commit(file, file, change, Label{}); err != nil || shown(file) != c.want {
			t.Errorf("%+v: got %s and %v", c, shown(file), err)
		}
	}
}
