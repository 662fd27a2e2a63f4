package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/base/fault"
	"hitucc/internal/cluster/launch"
	"hitucc/internal/source"
	"hitucc/internal/testing/brute"
	"hitucc/rank"
)

// try runs a command line on so many ranks, and returns its standard output.
func try(ctx context.Context, ranks int, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	var result error
	err := collective.Local(ranks, collective.LocalOptions{}, func(c *collective.Comm) error {
		env := newEnv(&launch.World{Comm: c, Threads: 2, RootThreads: 2}, nil, &stdout, &stderr)
		app := &cli.App{Name: "hitucc", HideHelp: true, Commands: []*cli.Command{prepareCommand(env), updateCommand(env)}}
		for _, sub := range app.Commands {
			sub.HideHelp = true // the library's help flag is a global, which ranks in one process would share
		}
		if err := c.Agree(run(ctx, app, args)); c.Rank() == 0 {
			result = err
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	return stdout.String(), result
}

func mustRun(t *testing.T, ranks int, args ...string) string {
	t.Helper()
	stdout, err := try(t.Context(), ranks, args...)
	if err != nil {
		t.Fatalf("%q: %v", args, err)
	}
	return stdout
}

// keysOf returns what the main command finds.
func keysOf(t *testing.T, path string, r keys.Request) (found [][]int) {
	t.Helper()
	outcome, err := rank.Find(t.Context(), collective.Solo(), keys.Job{Source: source.Files{Paths: []string{path}}, Request: r})
	if err == nil {
		err = outcome.Keys.Each(func(key []int) bool { found = append(found, slices.Clone(key)); return true })
	}
	if err != nil || outcome.Keys.Close() != nil {
		t.Fatal(err)
	}
	return found
}

// model is a prepared file beside the plain rows that it should hold.
type model struct {
	t       *testing.T
	dir     string
	columns int
	rows    [][]string
	origins []string
}

// save writes rows as CSV, with columns named by position.
func (h *model) save(name string, rows [][]string) string {
	header := make([]string, h.columns)
	for i := range header {
		header[i] = fmt.Sprint("c", i)
	}
	return saveCSV(h.t, filepath.Join(h.dir, name), append([][]string{header}, rows...))
}

func (h *model) add(origin string, rows [][]string) {
	for i, row := range rows {
		h.rows, h.origins = append(h.rows, row), append(h.origins, fmt.Sprint(origin, ":", i+2))
	}
}

func (h *model) remove(row []string) {
	oldest := slices.IndexFunc(h.rows, func(other []string) bool { return slices.Equal(other, row) })
	h.rows, h.origins = slices.Delete(h.rows, oldest, oldest+1), slices.Delete(h.origins, oldest, oldest+1)
}

func (h *model) keys(rule encode.NullRule, o brute.Options) [][]int {
	o.NullsDistinct, o.NullsForbid = rule == encode.NullsDistinct, rule == encode.NullsForbid
	return brute.Keys(h.rows, h.columns, o)
}

type testPlace struct {
	File, Column string
	Line         int
}

type testEntry struct {
	Key        []string
	Rows       []testPlace `json:"colliding_rows"`
	ReplacedBy []string    `json:"replaced_by"`
	Null       *testPlace
}

func positions(key []string) []int {
	list := make([]int, len(key))
	for i, name := range key {
		list[i], _ = strconv.Atoi(name[1:])
	}
	return list
}

func sameKeys(a, b [][]int) bool { return slices.EqualFunc(a, b, slices.Equal) }

func holds(keys [][]int, key []int) bool {
	return slices.ContainsFunc(keys, func(other []int) bool { return slices.Equal(other, key) })
}

// checkReport compares an update's report with the keys before and after it.
func (h *model) checkReport(text string, rule encode.NullRule, before, after [][]int) {
	var got struct {
		GainedCount  int `json:"gained_count"`
		LostCount    int `json:"lost_count"`
		Gained, Lost []testEntry
		Complete     bool
	}
	if err := json.Unmarshal([]byte(text), &got); err != nil || !got.Complete {
		h.t.Fatalf("%v in\n%s", err, text)
	}
	check := func(entries []testEntry, count int, from, without [][]int) {
		var listed [][]int
		for _, e := range entries {
			listed = append(listed, positions(e.Key))
		}
		if want := slices.DeleteFunc(slices.Clone(from), func(key []int) bool { return holds(without, key) }); !sameKeys(listed, want) || count != len(want) {
			h.t.Fatalf("from %v to %v, the report is\n%s", before, after, text)
		}
	}
	check(got.Gained, got.GainedCount, after, before)
	check(got.Lost, got.LostCount, before, after)
	row := func(p testPlace) []string { return h.rows[slices.Index(h.origins, fmt.Sprint(p.File, ":", p.Line))] }
	for _, e := range got.Lost {
		var sound bool
		switch key := positions(e.Key); {
		case e.Rows != nil:
			sound = e.Rows[0] != e.Rows[1] && brute.Excess([][]string{row(e.Rows[0]), row(e.Rows[1])}, key, rule == encode.NullsDistinct) == 1
		case e.Null != nil:
			sound = rule == encode.NullsForbid && slices.Contains(e.Key, e.Null.Column) && row(*e.Null)[positions([]string{e.Null.Column})[0]] == ""
		case e.ReplacedBy != nil:
			sound = holds(after, positions(e.ReplacedBy)) && !slices.ContainsFunc(e.ReplacedBy, func(name string) bool { return !slices.Contains(e.Key, name) })
		}
		if !sound {
			h.t.Fatalf("the reason for losing %v is false in\n%s", e.Key, text)
		}
	}
}

var nullRules = []encode.NullRule{encode.NullsEqual, encode.NullsDistinct, encode.NullsForbid}

// forSeeds runs a subtest for each of some seeds, or of fewer under -short.
func forSeeds(t *testing.T, seeds, fewer uint64, follow func(*testing.T, uint64)) {
	if testing.Short() {
		seeds = fewer
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { follow(t, seed) })
	}
}

func TestAnyHistoryGivesTheKeysOfAFreshRun(t *testing.T) {
	forSeeds(t, 60, 24, followHistory)
}

func followHistory(t *testing.T, seed uint64) {
	r := rand.New(rand.NewPCG(seed, 7))
	h := &model{t: t, dir: t.TempDir(), columns: 2 + r.IntN(7)}
	pool, rule := brute.Table(r, 80, h.columns), nullRules[seed%3]
	draw := func(most int) (rows [][]string) {
		n := r.IntN(most + 1)
		if rows, pool = slices.Clone(pool[:n]), pool[n:]; len(h.rows) > 0 && r.IntN(8) == 0 {
			rows = append(rows, h.rows[r.IntN(len(h.rows))])
		}
		return rows
	}
	file, first := filepath.Join(h.dir, "t.hitucc"), draw(25)
	h.add(h.save("first.csv", first), first)
	mustRun(t, 1+r.IntN(3), "prepare", filepath.Join(h.dir, "first.csv"), "-o", file, "--keep-empty-rows", "--nulls", string(rule), fmt.Sprint("--no-sets=", r.IntN(4) == 0))

	versions := [][][]int{h.keys(rule, brute.Options{})}
	for version := 2; version <= 7; version++ {
		args := []string{"update", file, "--keep-empty-rows", "--format", "json", "-o", "-"}
		kind := r.IntN(4)
		if kind < 2 {
			var removed [][]string
			for n := min(len(h.rows), r.IntN(1<<r.IntN(6))); n > 0; n-- {
				removed = append(removed, h.rows[r.IntN(len(h.rows))])
				h.remove(removed[len(removed)-1])
			}
			args = append(args, "--delete", h.save("old.csv", removed))
		}
		if kind > 0 {
			added := draw(9)
			args = append(args, "--append", h.save("new.csv", added))
			h.add(fmt.Sprintf("%s (version %d)", args[len(args)-1], version), added)
		}
		versions = append(versions, h.keys(rule, brute.Options{}))
		h.checkReport(mustRun(t, 1+r.IntN(3), args...), rule, versions[version-2], versions[version-1])
		h.checkOtherOptions(r, file)
	}
	for i, want := range versions {
		if got := keysOf(t, file, keys.Request{Input: source.Options{AsOf: strconv.Itoa(i + 1)}}); !sameKeys(got, want) {
			t.Errorf("as of version %d: got %v, want %v", i+1, got, want)
		}
	}
}

// checkOtherOptions asks what the stored sets were not made for.
func (h *model) checkOtherOptions(r *rand.Rand, file string) {
	ask := keys.Request{Nulls: nullRules[r.IntN(3)], DistinctRows: r.IntN(3) == 0, MaxSize: r.IntN(4)}
	o := brute.Options{DistinctRows: ask.DistinctRows, MaxSize: ask.MaxSize}
	switch r.IntN(5) {
	case 0:
		ask.Exclude = []string{"c0"}
		for position := 1; position < h.columns; position++ {
			o.Use = append(o.Use, position)
		}
	case 1:
		if ask.Nulls != encode.NullsForbid {
			ask.Require, o.Require = []string{"c1"}, []int{1}
		}
	case 2:
		ask.Tolerance, o.Tolerance = "1", 1
	case 3: // the empty field becomes a value
		ask.Input.Nulls = []string{"no field has this text"}
	}
	rule := ask.Nulls
	if ask.Input.Nulls != nil {
		rule = encode.NullsEqual
	}
	if got, want := keysOf(h.t, file, ask), h.keys(rule, o); !sameKeys(got, want) {
		h.t.Fatalf("%+v: got %v, want %v", ask, got, want)
	}
}

func TestInterruptedUpdateChangesNothing(t *testing.T) {
	h := &model{t: t, dir: t.TempDir(), columns: 2}
	file, table := filepath.Join(h.dir, "t.hitucc"), h.save("t.csv", [][]string{{"1", "2"}})
	mustRun(t, 1, "prepare", table, "-o", file)
	before, _ := os.ReadFile(file)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := try(ctx, 2, "update", file, "--append", table)
	if after, _ := os.ReadFile(file); fault.Status(err) != fault.Incomplete || !bytes.Equal(before, after) {
		t.Errorf("got %v, and %d bytes in place of %d", err, len(after), len(before))
	}
	if out := mustRun(t, 1, "update", file, "--append", table); !strings.HasPrefix(out, "version 2:") {
		t.Errorf("the next update says %q", out)
	}
}
