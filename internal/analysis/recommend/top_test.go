package recommend

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/base/names"
	"hitucc/internal/source"
	"hitucc/internal/testing/brute"
	"hitucc/internal/testing/mpitest"
)

// Find is rank.Find. As rank imports this package, only find_test.go can name it.
var Find func(context.Context, *collective.Comm, keys.Job) (*keys.Outcome, error)

func search(t *testing.T, table *encode.Table, choice encode.Choice, tolerance string) *keys.Outcome {
	t.Helper()
	r := keys.Request{
		Tolerance: tolerance, DistinctRows: choice.DistinctRows, Nulls: choice.Nulls,
		Columns: names.At(table.Names, choice.Use), Require: names.At(table.Names, choice.Require),
	}
	o, err := Find(t.Context(), collective.Solo(), keys.Job{Source: &source.Loaded{Table: table}, Request: r})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(o.Close)
	return o
}

func top(t *testing.T, o *keys.Outcome, n int) []Candidate {
	t.Helper()
	best, err := Top(o, n)
	if err != nil {
		t.Fatal(err)
	}
	return best
}

// tableOf has names that say nothing, and the empty field as null.
func tableOf(rows [][]string, columns int) *encode.Table {
	names := make([]string, columns)
	for i := range names {
		names[i] = fmt.Sprint("c", i)
	}
	return encode.FromRecords(names, rows).Apply(encode.Rules{Nulls: []string{""}}, 1)
}

// planted returns rows whose last three columns are a grid with holes, after the given columns.
func planted(r *rand.Rand, before func() []string) [][]string {
	var rows [][]string
	for cell := range 12 * 20 * 8 {
		if r.IntN(4) > 0 {
			rows = append(rows, append(before(), fmt.Sprintf("STORE-%03d", cell%12), fmt.Sprintf("2024-05-%02d", 1+cell/12%20), fmt.Sprint(cell/240)))
		}
	}
	r.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

func TestPlantedKeyBeatsShorterAccidents(t *testing.T) {
	var r *rand.Rand
	whole := func(below int) string { return fmt.Sprint(r.IntN(below)) }
	for name, accident := range map[string]func() []string{
		"two whole numbers": func() []string { return []string{whole(5000), whole(5000)} },
		"two codes":         func() []string { return []string{"a" + whole(5000), "b" + whole(5000)} },
		"nearly unique":     func() []string { return []string{whole(300_000), whole(200)} },
		"one large number":  func() []string { return []string{whole(1e9)} },
		"a measurement":     func() []string { return []string{fmt.Sprint(r.NormFloat64())} },
		"a moment":          func() []string { return []string{time.Unix(1.7e9+r.Int64N(1e8), 0).UTC().Format(time.DateTime)} },
		"a remark":          func() []string { return []string{"left at door " + whole(1e9) + " as asked"} },
	} {
		for seed := range uint64(5) {
			r = rand.New(rand.NewPCG(seed, 1))
			rows := planted(r, accident)
			width := len(rows[0])
			best := top(t, search(t, tableOf(rows, width), encode.Choice{}, ""), 100)
			if !slices.Equal(best[0].Key, []int{width - 3, width - 2, width - 1}) || best[0].ByChance {
				t.Errorf("%s, seed %d: the best is %+v", name, seed, best[0])
			}
			if shorter := slices.IndexFunc(best, func(c Candidate) bool { return len(c.Key) < 3 }); shorter < 0 || !best[shorter].ByChance {
				t.Errorf("%s, seed %d: no shorter key is marked among %+v", name, seed, best)
			}
		}
	}
}

func TestIdentifierBeatsPlantedKey(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	next := 0
	for name, id := range map[string]func() string{
		"serial":      func() string { return fmt.Sprint(next) },
		"with gaps":   func() string { return fmt.Sprint(7e9 + next*10 + r.IntN(10)) },
		"wide steps":  func() string { return fmt.Sprint(next * 100_000) },
		"random code": func() string { return fmt.Sprintf("x%016x", r.Uint64()) },
		"hourly":      func() string { return time.Unix(int64(next)*3600, 0).UTC().Format(time.RFC3339) },
	} {
		rows := planted(r, func() []string { next++; return []string{id()} })
		if best := top(t, search(t, tableOf(rows, 4), encode.Choice{}, ""), 1)[0]; !slices.Equal(best.Key, []int{0}) || best.ByChance {
			t.Errorf("%s: the best is %+v", name, best)
		}
	}
}

func TestReasons(t *testing.T) {
	var rows [][]string
	for i := range 40 {
		rows = append(rows, []string{fmt.Sprint(i), fmt.Sprint(float64(i) / 4), fmt.Sprint("a long remark on number ", 100+i), fmt.Sprint(i / 4), fmt.Sprint(i % 4)})
	}
	rows[0][0] = ""
	var got []string
	for _, c := range top(t, search(t, tableOf(rows, 5), encode.Choice{}, ""), 9) {
		got = append(got, strings.Join(c.Reasons, "; "))
	}
	want := []string{
		// Of 780 pairs, 60 agree in c3 and 180 in c4.
		"2 columns; no nulls; no measurements or free text; 2 bytes a row; strong evidence: no repeats where chance would give 14",
		"1 column; no nulls; measurements in c1; 3 bytes a row; MAYBE BY CHANCE: new rows may break it",
		"1 column; no nulls; free text in c2; 27 bytes a row; MAYBE BY CHANCE: new rows may break it",
		"1 column; nulls in c0; no measurements or free text; 2 bytes a row; strong evidence: no repeats where chance would give 20",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

// Noise has as many repeats as chance gives, whether they are tolerated or left out.
func TestRepeatsOfNoiseAreWeakEvidence(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var noise, designed [][]string
	for i := range 1000 {
		noise = append(noise, []string{fmt.Sprint(r.IntN(10)), fmt.Sprint(r.IntN(10)), fmt.Sprint(r.IntN(10))})
		designed = append(designed, []string{fmt.Sprint(i / 100), fmt.Sprint(i / 10 % 10), fmt.Sprint(i % 10)})
	}
	designed[1] = designed[0]
	for want, rows := range map[string][][]string{"weak evidence: ": noise, "strong evidence: ": designed} {
		table := tableOf(rows, 3)
		for _, o := range []*keys.Outcome{search(t, table, encode.Choice{}, "400"), search(t, table, encode.Choice{DistinctRows: true}, "")} {
			if reasons := top(t, o, 1)[0].Reasons; !strings.HasPrefix(reasons[len(reasons)-1], want) {
				t.Errorf("%+v: got %q; want %q", o.Request, reasons, want)
			}
		}
	}
}

func TestRowsLoadedTwiceLeaveTheEvidenceStrong(t *testing.T) {
	var rows [][]string
	for i := range 2000 {
		rows = append(rows, []string{fmt.Sprint(i % 1000), fmt.Sprint(i % 4)})
	}
	reasons := top(t, search(t, tableOf(rows, 2), encode.Choice{DistinctRows: true}, ""), 1)[0].Reasons
	if !strings.HasPrefix(reasons[len(reasons)-1], "strong evidence: no repeats") {
		t.Errorf("got %q", reasons)
	}
}

func TestExpectedRepeats(t *testing.T) {
	// Two tosses of a coin repeat half of the time, and 150 draws of 3 values all but 3 times.
	if few, many := expectedRepeats(2, 0.5), expectedRepeats(150, 1.0/3); math.Abs(few-0.5) > 1e-9 || math.Abs(many-147) > 1e-9 {
		t.Errorf("got %g and %g; want 0.5 and 147", few, many)
	}
}

func TestKinds(t *testing.T) {
	for values, want := range map[string]kind{
		"1|2|3": identifier, "1.0|2.0|3.00": identifier, "-1|5|6": identifier, "1.2.3|1.2.4": identifier, "Jan 5, 2013|Jan 6, 2013": identifier,
		"-3|-1|4": measurement, "2,5|3,5": measurement, "0.5|.25|NA": measurement, "1.5e-3|2.5e-3": measurement,
		"please leave it at the door|rang twice, but nobody came": freeText,
	} {
		if got := kindOf(strings.Split(values, "|")); got != want {
			t.Errorf("%s: got kind %d", values, got)
		}
	}
}

// Top prunes and stops early; neither may change the ranking of all keys.
func TestTopIsTheHeadOfTheWholeRanking(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 3))
		choice := encode.Choice{DistinctRows: true, Nulls: []encode.NullRule{encode.NullsEqual, encode.NullsDistinct}[r.IntN(2)]}
		o := search(t, tableOf(brute.Table(r, 1+r.IntN(80), 12), 12), choice, []string{"", "2"}[r.IntN(2)])
		all := top(t, o, math.MaxInt)
		if int64(len(all)) != o.Tally.Total().Int64() {
			t.Fatalf("seed %d: ranked %d of %v keys", seed, len(all), o.Tally.Total())
		}
		for _, n := range []int{1, 2, 7} {
			if got := top(t, o, n); fmt.Sprint(got) != fmt.Sprint(all[:min(n, len(all))]) {
				t.Errorf("seed %d: the best %d are %v, of %v", seed, n, got, all)
			}
		}
	}
}

func TestRealTables(t *testing.T) {
	for name, isRight := range map[string]func(key string) bool{
		"diabetes130": func(key string) bool { return key == "encounter_id" },
		"nycflights13": func(key string) bool {
			return !slices.ContainsFunc(strings.Split(key, ","), func(column string) bool {
				return slices.Contains([]string{"dep_time", "dep_delay", "arr_time", "arr_delay", "air_time"}, column)
			})
		},
	} {
		path := filepath.Join(mpitest.Root(t), "../shared/tables", name+".csv.zst")
		if _, err := os.Stat(path); err != nil {
			t.Skip("the real table is missing:", err)
		} else if testing.Short() {
			t.Skip("too slow for -short")
		}
		// The second reading takes no value as null, so that nulls alone cannot decide.
		for _, nulls := range [][]string{nil, {"no such value"}} {
			loaded, err := source.Files{Paths: []string{path}}.Load(t.Context(), source.Reading{Threads: 2, Options: source.Options{Nulls: nulls}})
			if err != nil {
				t.Fatal(err)
			}
			var key []string
			for _, position := range top(t, search(t, loaded.Table, encode.Choice{}, ""), 1)[0].Key {
				key = append(key, loaded.Table.Names[position])
			}
			if !isRight(strings.Join(key, ",")) {
				t.Errorf("%s with nulls %q: the best is %v", name, nulls, key)
			}
		}
	}
}
