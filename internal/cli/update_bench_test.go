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

// compare returns how many times as long slow takes as fast. Reset, which is not timed, runs before each.
func compare(b *testing.B, reset, slow, fast func()) float64 {
	var seconds [2][]float64
	for b.Loop() {
		for i, do := range []func(){slow, fast} {
			reset()
			start := time.Now()
			do()
			seconds[i] = append(seconds[i], time.Since(start).Seconds())
		}
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	ratio := median(seconds[0]) / median(seconds[1])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*median(seconds[0]), "csv-ms")
	b.ReportMetric(1000*median(seconds[1]), "prepared-ms")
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
			logs = append(logs, math.Log(compare(b, debug.FreeOSMemory, load(table), load(file))))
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

// BenchmarkAppend compares an update by 1% of a table's rows with counting the
// keys of the whole CSV, as whole processes.
func BenchmarkAppend(b *testing.B) {
	for _, table := range benchTables(b) {
		b.Run(filepath.Base(table)+"/last", func(b *testing.B) {
			benchAppend(b, table, func(row, rows int) bool { return row >= rows-rows/100 })
		})
		b.Run(filepath.Base(table)+"/scattered", func(b *testing.B) {
			benchAppend(b, table, func(row, _ int) bool { return row%100 == 99 })
		})
	}
}

func benchAppend(b *testing.B, table string, isNew func(row, rows int) bool) {
	text, err := os.ReadFile(table)
	check(b, err)
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	check(b, err)
	old, added := [][]string{rows[0]}, [][]string{rows[0]}
	for i, row := range rows[1:] {
		if isNew(i, len(rows)-1) {
			added = append(added, row)
		} else {
			old = append(old, row)
		}
	}
	dir := b.TempDir()
	file, addedPath := filepath.Join(dir, "t.hitucc"), saveCSV(b, filepath.Join(dir, "new.csv"), added)
	execute(b, "prepare", saveCSV(b, filepath.Join(dir, "old.csv"), old), "-o", file)
	start, err := os.Stat(file)
	check(b, err)
	first, err := os.ReadFile(file)
	check(b, err)
	debug.FreeOSMemory()
	reset := func() {
		disk, err := os.OpenFile(file, os.O_WRONLY|os.O_TRUNC, start.Mode())
		check(b, err)
		_, err = disk.Write(first)
		check(b, cmp.Or(err, disk.Sync(), disk.Close())) // or the update would sync all of it
	}
	var count string
	compare(b, reset, func() { count = execute(b, "--count", table) }, func() { execute(b, "update", file, "--append", addedPath) })
	if got := execute(b, "--count", file); got != count {
		b.Errorf("the updated table has %s keys, and the CSV %s", got, count)
	}
}
