package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/base/fault"
	"hitucc/internal/source"
	"hitucc/internal/source/prepared"
	"hitucc/internal/testing/brute"
)

// plainRule is a key, or with a right side of 0 or more a dependency.
type plainRule struct {
	left  []int
	right int
}

func (p plainRule) flags() []string {
	var list []string
	for _, position := range p.left {
		list = append(list, fmt.Sprint("c", position))
	}
	if p.right < 0 {
		return []string{"--key", strings.Join(list, ",")}
	}
	return []string{"--fd", fmt.Sprint(strings.Join(list, ","), "->c", p.right)}
}

func (p plainRule) toRemove(rows [][]string, nulls encode.NullRule) int {
	counted := slices.DeleteFunc(slices.Clone(rows), func(row []string) bool {
		return nulls == encode.NullsForbid && (p.right >= 0 && row[p.right] == "" || slices.ContainsFunc(p.left, func(c int) bool { return row[c] == "" }))
	})
	if p.right < 0 {
		return len(rows) - len(counted) + brute.Excess(counted, p.left, nulls == encode.NullsDistinct)
	}
	return len(rows) - len(counted) + brute.RowsToRemove(counted, p.left, p.right, nulls == encode.NullsDistinct)
}

// guarded is a prepared file with rules, beside a plain account of it.
type guarded struct {
	model
	r        *rand.Rand
	file     string
	nulls    encode.NullRule
	rules    []plainRule
	versions []*plainVersion
}

// The empty date counts from today, which lies between the others.
var someDates = []string{"2001-01-01", "2001-02-01", "2001-03-01", "", "2999-01-01", "2999-02-01"}

func (g *guarded) someRows(most int) (rows [][]string) {
	for range g.r.IntN(most + 1) {
		row := make([]string, g.columns)
		for c := range row {
			if value := g.r.IntN(7 - 2*c); value > 0 || g.nulls == encode.NullsForbid && g.r.IntN(8) > 0 {
				row[c] = fmt.Sprint(value)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (g *guarded) someRules() (flags []string, rules []plainRule) {
	rules = []plainRule{{[][]int{{0}, {0}, {1, 0}, {0, 2}}[g.r.IntN(4)], -1}, {[]int{g.r.IntN(2)}, 2}}[:1+g.r.IntN(2)]
	for _, rule := range rules {
		flags = append(flags, rule.flags()...)
	}
	return append(flags, "--enforce"), rules
}

// plan returns a random update whose deletes all find their rows.
func (g *guarded) plan(key []int) (*plainVersion, []string) {
	v := &plainVersion{number: len(g.versions) + 1, date: someDates[g.r.IntN(len(someDates))], key: key}
	for _, at := range g.r.Perm(len(g.rows))[:g.r.IntN(3)*len(g.rows)/5] {
		v.deletes = append(v.deletes, g.rows[at])
	}
	v.findDeleted(plainRows(g.versions, g.nulls))
	for _, row := range plainTable(append(slices.Clip(g.versions), v), g.nulls) {
		if g.r.IntN(7) == 0 && brute.Excess([][]string{row, row}, key, g.nulls == encode.NullsDistinct) == 1 {
			v.keys = append(v.keys, row)
		}
	}
	v.upserts, v.appends = g.someRows(2), g.someRows(2)
	args := []string{"update", g.file, "--format", "json", "--append", g.save("append.csv", v.appends)}
	for flag, rows := range map[string][][]string{"delete": v.deletes, "delete-keys": v.keys, "upsert": v.upserts} {
		if rows != nil {
			args = append(args, "--"+flag, g.save(flag+".csv", rows))
		}
	}
	if v.date != "" {
		args = append(args, "--effective", v.date)
	}
	return v, args
}

type plainCheck struct {
	Remove int `json:"rows_to_remove"`
}

// update makes a random one, and checks its verdict.
func (g *guarded) update() {
	rules, enforce := g.rules, []string(nil)
	if g.r.IntN(6) == 0 {
		enforce, rules = g.someRules()
	}
	v, args := g.plan(rules[0].left)
	after := plainTable(append(slices.Clip(g.versions), v), g.nulls)
	left := after[:len(after)-len(v.upserts)-len(v.appends)]
	var toRemove []plainCheck
	offends := false
	for _, rule := range rules {
		toRemove = append(toRemove, plainCheck{rule.toRemove(after, g.nulls)})
		allowed := 0
		if slices.ContainsFunc(g.rules, func(old plainRule) bool { return slices.Equal(old.flags(), rule.flags()) }) {
			allowed = rule.toRemove(left, g.nulls)
		}
		offends = offends || rule.toRemove(after, g.nulls) > allowed
	}
	force, dry := g.r.IntN(3) == 0, g.r.IntN(8) == 0
	before := fault.Must(os.ReadFile(g.file))
	text, err := try(g.t.Context(), 1+g.r.IntN(2), slices.Concat(args, enforce, []string{fmt.Sprint("--force=", force), fmt.Sprint("--dry-run=", dry)})...)
	var got struct {
		Outcome string
		Checks  []plainCheck
		Version struct {
			Rows   int
			Forced bool
		}
	}
	refused := offends && !force
	if json.Unmarshal([]byte(text), &got) != nil || refused != (got.Outcome == "refused") || refused != (err != nil) || refused && fault.Status(err) != fault.Violated ||
		got.Version.Rows != len(after) || got.Version.Forced != (offends && force) || !slices.Equal(got.Checks, toRemove) {
		g.t.Fatalf("from %q to %q under %v, want refused %t and %v to remove; got %v and\n%s", g.rows, after, rules, refused, toRemove, err, text)
	}
	if unchanged := bytes.Equal(before, fault.Must(os.ReadFile(g.file))); unchanged != (refused || dry) {
		g.t.Fatalf("%q: the file is unchanged: %t", args, unchanged)
	}
	if !refused && !dry {
		g.rows, g.rules, g.versions = after, rules, append(g.versions, v)
	}
}

// wantTable compares the rows that the options read with the plain ones, and now and then their keys.
func (g *guarded) wantTable(o source.Options, versions []*plainVersion) {
	loaded, err := source.Files{Paths: []string{g.file}}.Load(g.t.Context(), source.Reading{Options: o, Threads: 2})
	if len(versions) == 0 && fault.Status(err) == fault.BadInput {
		return
	}
	check(g.t, err)
	got, want := make([][]string, loaded.Table.Rows), plainTable(versions, g.nulls)
	for row := range got {
		for c := range g.columns {
			got[row] = append(got[row], string(loaded.Exact.Columns[c].Value(row)))
		}
	}
	if len(versions) == 0 || !slices.EqualFunc(got, want, slices.Equal) {
		g.t.Fatalf("as of %s, on %s: got %q, want %q", o.AsOf, o.EffectiveAt, got, want)
	}
	if then := (model{rows: want, columns: g.columns}); g.r.IntN(10) == 0 && !sameKeys(keysOf(g.t, g.file, keys.Request{Input: o}), then.keys(g.nulls, brute.Options{})) {
		g.t.Fatalf("as of %s, on %s: wrong keys of %q", o.AsOf, o.EffectiveAt, want)
	}
}

func TestRulesAndDatesOfAnyHistory(t *testing.T) {
	forSeeds(t, 90, 12, followGuarded)
}

func followGuarded(t *testing.T, seed uint64) {
	g := &guarded{model: model{t: t, dir: t.TempDir(), columns: 3}, r: rand.New(rand.NewPCG(seed, 8)), nulls: nullRules[seed%3]}
	g.file, g.rows = filepath.Join(g.dir, "t.hitucc"), g.someRows(4)
	g.versions = []*plainVersion{{number: 1, date: someDates[g.r.IntN(2)], appends: g.rows}}
	var flags []string
	flags, g.rules = g.someRules()
	mustRun(t, 1, append([]string{"prepare", g.save("t.csv", g.rows), "-o", g.file, "--keep-empty-rows", "--force",
		"--nulls", string(g.nulls), "--effective", g.versions[0].date}, flags...)...)
	for range 14 {
		g.update()
	}
	f := fault.Must(prepared.Open(bytes.NewReader(fault.Must(os.ReadFile(g.file))), ""))
	for i, v := range g.versions {
		v.date = cmp.Or(v.date, f.Versions[i].Recorded.Format("2006-01-02"))
	}
	for known := 1; known <= len(g.versions); known++ {
		g.wantTable(source.Options{AsOf: strconv.Itoa(known)}, g.versions[:known])
		for _, date := range someDates {
			date = cmp.Or(date, "2500-01-01")
			counting := slices.DeleteFunc(slices.Clone(g.versions[:known]), func(v *plainVersion) bool { return v.date > date })
			slices.SortStableFunc(counting, func(a, b *plainVersion) int { return strings.Compare(a.date, b.date) })
			g.wantTable(source.Options{AsOf: strconv.Itoa(known), EffectiveAt: date}, counting)
		}
	}
}
