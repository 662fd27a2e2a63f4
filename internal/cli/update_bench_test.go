package cli

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"hitucc/internal/base/fault"
	"hitucc/internal/source"
	"hitucc/internal/testing/brute"
	"hitucc/internal/testing/mpitest"
)

// The benchmarks alternate the two things that they compare, and report the
// ratio of the median times. They take the plain CSV files that $TABLES lists,
// separated by spaces, or else a generated one:
//
//	TABLES='a.csv b.csv' go test ./internal/cli -run - -bench . -benchtime 7x

func benchTables(b *testing.B) []string {
	if tables := strings.Fields(os.Getenv("TABLES")); len(tables) > 0 {
		return tables
	}
	rows := brute.Table(rand.New(rand.NewPCG(1, 1)), 200_000, 20)
	for i := range rows {
		rows[i][0] = fmt.Sprint(i)
	}
	return []string{saveCSV(b, filepath.Join(b.TempDir(), "generated.csv"), rows)}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func saveCSV(tb testing.TB, path string, rows [][]string) string {
	var text bytes.Buffer
	check(tb, csv.NewWriter(&text).WriteAll(rows))
	check(tb, os.WriteFile(path, text.Bytes(), 0o600))
	return path
}

// execute runs the program without a launcher, and returns its standard output.
func execute(tb testing.TB, args ...string) string {
	tb.Helper()
	r := mpitest.Wait(tb, mpitest.Command(tb, mpitest.Default.Binary(tb), args...))
	if r.Status != 0 {
		tb.Fatalf("%q: %v", args, r)
	}
	return r.Stdout
}

// A way is one of the two things that a benchmark compares.
type way struct {
	name string
	do   func()
}

// compare returns how many times as long slow takes as fast. Reset, which is not timed, runs before each.
func compare(b *testing.B, reset func(), slow, fast way) float64 {
	var seconds [2][]float64
	for b.Loop() {
		for i, do := range []func(){slow.do, fast.do} {
			reset()
			start := time.Now()
			do()
			seconds[i] = append(seconds[i], time.Since(start).Seconds())
		}
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	ratio := median(seconds[0]) / median(seconds[1])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*median(seconds[0]), slow.name+"-ms")
	b.ReportMetric(1000*median(seconds[1]), fast.name+"-ms")
	b.ReportMetric(ratio, "times")
	return ratio
}

// BenchmarkLoad compares loading a prepared table with reading its CSV. Memory
// is given back before each, so that both pay for their pages as a new process does.
func BenchmarkLoad(b *testing.B) {
	var logs []float64
	for _, table := range benchTables(b) {
		b.Run(filepath.Base(table), func(b *testing.B) {
			file := filepath.Join(b.TempDir(), "t.hitucc")
			execute(b, "prepare", table, "-o", file)
			load := func(path string) func() {
				return func() {
					_, err := source.Files{Paths: []string{path}}.Load(b.Context(), source.Reading{Threads: runtime.GOMAXPROCS(0)})
					check(b, err)
				}
			}
			logs = append(logs, math.Log(compare(b, debug.FreeOSMemory, way{"csv", load(table)}, way{"prepared", load(file)})))
			info, err := os.Stat(file)
			check(b, err)
			b.ReportMetric(float64(info.Size())/1e6, "prepared-MB")
		})
	}
	var mean float64
	for _, log := range logs {
		mean += log / float64(len(logs))
	}
	fmt.Printf("geometric mean of %d tables: %.1f times\n", len(logs), math.Exp(mean))
}

// eachAppend runs a benchmark for two ways of taking 1% of each table's rows.
func eachAppend(b *testing.B, bench func(b *testing.B, table, old, added string)) {
	for _, table := range benchTables(b) {
		for _, which := range []string{"last", "scattered"} {
			b.Run(filepath.Base(table)+"/"+which, func(b *testing.B) {
				rows, err := csv.NewReader(bytes.NewReader(fault.Must(os.ReadFile(table)))).ReadAll()
				check(b, err)
				old, added, count := [][]string{rows[0]}, [][]string{rows[0]}, len(rows)-1
				for i, row := range rows[1:] {
					if which == "last" && i >= count-count/100 || which == "scattered" && i%100 == 99 {
						added = append(added, row)
					} else {
						old = append(old, row)
					}
				}
				dir := b.TempDir()
				oldPath, addedPath := saveCSV(b, filepath.Join(dir, "old.csv"), old), saveCSV(b, filepath.Join(dir, "new.csv"), added)
				debug.FreeOSMemory()
				bench(b, table, oldPath, addedPath)
			})
		}
	}
}

// prepareAgain prepares a table, and returns the file with a function that puts it back.
func prepareAgain(b *testing.B, table string, flags ...string) (file string, reset func()) {
	file = filepath.Join(b.TempDir(), "t.hitucc")
	execute(b, append([]string{"prepare", table, "-o", file}, flags...)...)
	first := fault.Must(os.ReadFile(file))
	return file, func() {
		disk, err := os.OpenFile(file, os.O_WRONLY|os.O_TRUNC, 0)
		check(b, err)
		_, err = disk.Write(first)
		check(b, cmp.Or(err, disk.Sync(), disk.Close())) // or the update would sync all of it
	}
}

// BenchmarkAppend compares an update by 1% of a table's rows with counting the
// keys of the whole CSV, as whole processes.
func BenchmarkAppend(b *testing.B) {
	eachAppend(b, func(b *testing.B, table, old, added string) {
		file, reset := prepareAgain(b, old)
		var count string
		compare(b, reset, way{"csv", func() { count = execute(b, "--count", table) }}, way{"prepared", func() { execute(b, "update", file, "--append", added) }})
		if got := execute(b, "--count", file); got != count {
			b.Errorf("the updated table has %s keys, and the CSV %s", got, count)
		}
	})
}

// BenchmarkEnforce compares that update with and without rules: the table's best key, and its five strongest dependencies.
func BenchmarkEnforce(b *testing.B) {
	eachAppend(b, func(b *testing.B, table, old, added string) {
		rules := filepath.Join(b.TempDir(), "rules.json")
		execute(b, "dependencies", "--top", "5", table, "-o", rules)
		flags := []string{"--enforce", "--rules", rules}
		if key, _, found := strings.Cut(execute(b, "--top", "1", table), "\t"); found {
			flags = append(flags, "--key", key)
		}
		guarded, resetGuarded := prepareAgain(b, old, flags...)
		plain, resetPlain := prepareAgain(b, old)
		update := func(file string) func() { return func() { execute(b, "update", file, "--append", added) } }
		compare(b, func() { resetGuarded(); resetPlain() }, way{"rules", update(guarded)}, way{"plain", update(plain)})
	})
}
