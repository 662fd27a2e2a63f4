package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hitucc/internal/engine"
	"hitucc/internal/testing/mpitest"
)

// inSmallParts makes a table of some hundred rows reach every path of partition.
var inSmallParts = []string{"--strategy", "partition", "--part-rows", "16"}

// untidyRows have nulls, a heavy value, a twin, a constant, line breaks, and values
// that only a text rule makes equal. Column 0 is a key.
func untidyRows(count int) [][]string {
	r := rand.New(rand.NewPCG(3, 3))
	spelt := func(values int, spellings ...string) string {
		return strings.ReplaceAll(spellings[r.IntN(len(spellings))], "#", fmt.Sprint(r.IntN(values)))
	}
	rows := make([][]string, count)
	for i := range rows {
		twin := spelt(40, "#")
		rows[i] = []string{
			fmt.Sprint(i), twin, "t" + twin, "same", spelt(30, "#", "#", ""), spelt(9, "oak#", "Oak#", " oak# "),
			spelt(90, "heavy", "heavy", "#"), spelt(20, "#", "a\n#,\"b\""), spelt(25, "#", "NA"), spelt(500, "#.5"),
		}
	}
	return rows
}

func writeGzip(t *testing.T, from string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(readFile(t, from))
	check(t, err)
	check(t, w.Close())
	return writeFile(t, "table.csv.gz", packed.String())
}

func writeJSONLines(t *testing.T, rows [][]string) string {
	var text bytes.Buffer
	for _, row := range rows {
		object := map[string]string{}
		for c, value := range row {
			if value != "" {
				object[fmt.Sprint("c", c)] = value
			}
		}
		check(t, json.NewEncoder(&text).Encode(object))
	}
	return writeFile(t, "table.jsonl", text.String())
}

// howItRan matches the lines that may differ: that of the time; the notes of like values, which blocks give
// only for columns with few values; and the key that leads the summary, as blocks rank only when asked to.
var howItRan = regexp.MustCompile(`(?m)^(done in |note: column.* values that differ only in ).*\n|^(best|a smallest|the only minimal) key.*\n(  .*\n)*`)

// Every case runs alone. Those with ranks also run under mpirun, and so do all with HITUCC_TEST_ALL.
func TestPartitionGivesTheBytesOfSample(t *testing.T) {
	rows := untidyRows(300)
	columns := len(rows[0])
	table := writeTable(t, rows, columns)
	repeated := writeTable(t, slices.Concat(rows, rows[7:9], rows[7:8]), columns)
	paths := map[string]string{
		"TABLE": table, "REPEATED": repeated, "GZIP": writeGzip(t, table), "JSONL": writeJSONLines(t, rows),
		"FIRST": writeTable(t, rows[:110], columns), "SECOND": writeTable(t, rows[110:], columns),
		"PARQUET": filepath.Join(mpitest.Root(t), "internal/source/testdata/orders.parquet"),
	}
	for line, ranks := range map[string]int{
		"TABLE":                      alone,
		"TABLE --format indexes":     alone,
		"TABLE --format json":        alone,
		"TABLE --format jsonl":       alone,
		"TABLE --format sql":         alone,
		"TABLE --format dbt":         alone,
		"TABLE --format metanome":    alone,
		"TABLE --format html":        3,
		"TABLE --top 5":              alone,
		"TABLE --count":              alone,
		"TABLE --nulls distinct":     alone,
		"TABLE --nulls forbid":       alone,
		"TABLE --trim --ignore-case": alone,
		"TABLE --columns c9,c1,2,4":  alone,
		"TABLE --exclude c0,c9":      alone,
		"TABLE --require c6,c3":      alone,
		"TABLE --max-size 2":         alone,
		"TABLE --limit 4":            alone,
		"TABLE --columns c3,c5":      alone,

		"TABLE --format html --trim --ignore-case --nulls distinct": alone,
		"TABLE --format json --top 3 --null NA --nulls forbid":      alone,

		"REPEATED":                                    2,
		"REPEATED --format html":                      alone,
		"REPEATED --exclude c0":                       alone,
		"REPEATED --nulls distinct --count":           alone,
		"REPEATED --distinct-rows --exclude c0":       alone,
		"REPEATED --distinct-rows --format html":      alone,
		"REPEATED --distinct-rows --top 4 --null NA":  alone,
		"GZIP --format json --top 4 --nulls distinct": 3,
		"- --format json --require c6 --max-size 4":   2,
		"FIRST SECOND --format json --ignore-case":    3,
		"FIRST SECOND FIRST":                          alone,
		"JSONL --format json --nulls forbid --trim":   2,
		"PARQUET --format json --top 2":               2,
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			args := strings.Fields(line)
			for i, arg := range args {
				if path, ok := paths[arg]; ok {
					args[i] = path
				}
			}
			run := func(ranks int, flags ...string) mpitest.Result {
				cmd := command(t, ranks, slices.Concat(args, flags)...)
				if args[0] == "-" {
					cmd.Stdin = bytes.NewReader(readFile(t, table))
				}
				r := mpitest.Wait(t, cmd)
				r.Stderr = howItRan.ReplaceAllString(r.Stderr, "")
				return r
			}
			want := run(alone, "--strategy", "sample")
			if want.Status != 0 || want.Stdout == "" && !strings.Contains(want.Stderr, "duplicate") {
				t.Fatalf("sample gave nothing to compare: %s", want)
			}
			if ranks == alone && mpitest.All {
				ranks = 3
			}
			for _, ranks := range slices.Compact([]int{alone, ranks}) {
				stats := filepath.Join(t.TempDir(), "stats.json")
				if got := run(ranks, append([]string{"--stats", stats}, inSmallParts...)...); got != want {
					t.Errorf("on %d ranks:\n%s\nwant:\n%s", ranks, got, want)
				} else if took := readStats(t, stats).Strategy; took != engine.StrategyPartition {
					t.Errorf("on %d ranks the strategy was %s", ranks, took)
				}
			}
		})
	}
}

// The rows above the first bad one hold line breaks, and the later one is another rank's.
func TestPartitionNamesTheFirstBadLineOnce(t *testing.T) {
	t.Parallel()
	rows := untidyRows(300)
	columns := len(rows[0])
	rows[170], rows[280] = []string{"first", "bad"}, []string{"second"}
	table := writeTable(t, rows, columns)
	above, _, _ := bytes.Cut(readFile(t, table), []byte("first,bad"))
	line := fmt.Sprintf("line %d", bytes.Count(above, []byte("\n"))+1)
	r := mpitest.Wait(t, command(t, 3, append([]string{table}, inSmallParts...)...))
	if r.Status != 2 || r.Stdout != "" || strings.Count(r.Stderr, "hitucc: ") != 1 || strings.Count(r.Stderr, line) != 1 {
		t.Errorf("want status 2 and once %q, got %s", line, r)
	}
}
