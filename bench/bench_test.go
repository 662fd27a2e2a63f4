package main

import (
	"bytes"
	"encoding/csv"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"hitucc/internal/base/fault"
	"hitucc/internal/testing/mpitest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// bench runs a subcommand, and returns the report's folder and the log.
func bench(t *testing.T, subcommand, program string, args ...string) (out, log string, err error) {
	for _, setting := range mpitest.Env {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	var logged strings.Builder
	app := newApp()
	app.Writer, app.ErrWriter = io.Discard, &logged
	out = t.TempDir()
	err = app.RunContext(t.Context(), append([]string{"bench", subcommand, "--program", program, "--out", out}, args...))
	return out, logged.String(), err
}

func contents(t *testing.T, out, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(out, name))
	must(t, err)
	return data
}

// cells returns one column of a sheet, joined by commas.
func cells(t *testing.T, out, sheet, column string) string {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(contents(t, out, sheet+".csv"))).ReadAll()
	must(t, err)
	at := slices.Index(rows[0], column)
	if at < 0 {
		t.Fatalf("%s has no column %q: %q", sheet, column, rows[0])
	}
	var all []string
	for _, row := range rows[1:] {
		all = append(all, row[at])
	}
	return strings.Join(all, ",")
}

func wantCells(t *testing.T, out, sheet, column, want string) {
	t.Helper()
	if got := cells(t, out, sheet, column); got != want {
		t.Errorf("%s, column %q: got %s, want %s", sheet, column, got, want)
	}
}

func wantPositive(t *testing.T, out, sheet, column string) {
	t.Helper()
	for cell := range strings.SplitSeq(cells(t, out, sheet, column), ",") {
		if value, err := strconv.ParseFloat(cell, 64); err != nil || value <= 0 {
			t.Errorf("%s, column %q holds %q", sheet, column, cell)
		}
	}
}

func wantCharts(t *testing.T, out string, charts ...string) {
	t.Helper()
	for _, name := range charts {
		_, err := png.DecodeConfig(bytes.NewReader(contents(t, out, name+".png")))
		must(t, err)
	}
}

// threeKeys has the keys ab, ac and bc.
const threeKeys = "a,b,c\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"

func tableFile(t *testing.T, dir, name string, data []byte) string {
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, data, 0o666))
	return path
}

func TestCompareOnGeneratedTables(t *testing.T) {
	program := mpitest.Default.Binary(t)
	out, _, err := bench(t, "compare", program, "--rows", "600", "--runs", "1", "--shuffle", "--tenfold", "--phases",
		"--variant", "pairs", "--variant", "sample", "--peer", strconv.Quote(program)+" --format indexes {table}")
	must(t, err)
	wantCells(t, out, "ratios", "table", "generated-tall,generated-medium,generated-wide,geometric mean")
	wantPositive(t, out, "ratios", "sample")
	wantPositive(t, out, "memory", "peer")
	wantPositive(t, out, "shuffled", "default / better strategy")
	wantPositive(t, out, "tenfold", "growth in MB")
	wantPositive(t, out, "phases", "start-up s")
	wantCharts(t, out, "seconds", "ratios", "memory")
	if left, _ := filepath.Glob(filepath.Join(out, "scratch*")); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
}

func TestCompareAlternatesAndKeepsNamesAsText(t *testing.T) {
	program, dir := mpitest.Default.Binary(t), t.TempDir()
	encoder, err := zstd.NewWriter(nil)
	must(t, err)
	tableFile(t, dir, "=it's $HOME | {out}.csv", []byte(threeKeys))
	tableFile(t, dir, "packed.csv.zst", encoder.EncodeAll([]byte(threeKeys), nil))
	tableFile(t, dir, "notes.txt", []byte("no table"))
	out, log, err := bench(t, "compare", program, "--runs", "2", "--peer", "tail -n 3 {table}", dir)
	must(t, err)
	wantCells(t, out, "seconds", "table", "'=it's $HOME | {out},packed")
	wantCells(t, out, "trials", "keys", "3,3,3,3")
	if report := contents(t, out, "report.md"); !bytes.Contains(report, []byte(`$HOME \| {out}`)) {
		t.Errorf("the name is not escaped in\n%s", report)
	}
	var order []string
	for line := range strings.Lines(log) {
		if name, _, timed := strings.Cut(line, ":"); timed {
			order = append(order, strings.TrimSpace(name))
		}
	}
	if !slices.Equal(order, slices.Repeat([]string{"default", "peer"}, 4)) {
		t.Errorf("ran %v", order)
	}
}

func TestCompareStopsWhenCountsDisagree(t *testing.T) {
	dir := t.TempDir()
	tableFile(t, dir, "first.csv", []byte(threeKeys))
	tableFile(t, dir, "second.csv", []byte("a,b\n1,1\n2,1\n"))
	out, _, err := bench(t, "compare", mpitest.Default.Binary(t), "--runs", "1", "--count", "--peer", "sh -c 'echo 3' {table}", dir)
	if err == nil || !strings.Contains(err.Error(), "second: the counts disagree: default found 1 keys, but peer found 3") {
		t.Fatalf("got %v", err)
	}
	wantCells(t, out, "seconds", "table", "first")
	if !bytes.Contains(contents(t, out, "report.md"), []byte("Incomplete")) {
		t.Error("the report does not say that it is incomplete")
	}
}

func TestTimedOutPeerGivesNoRatio(t *testing.T) {
	table := tableFile(t, t.TempDir(), "t.csv", []byte(threeKeys))
	out, _, err := bench(t, "compare", mpitest.Default.Binary(t), "--peer", "tail -f {table}", "--peer-timeout", "50ms", table)
	must(t, err)
	wantCells(t, out, "ratios", "default", ",")
	wantCells(t, out, "trials", "runs", "3,")
}

func TestScalingUnderMPI(t *testing.T) {
	out, _, err := bench(t, "scaling", mpitest.Default.Binary(t), "--launcher", mpitest.Default.Launcher+" -np {ranks}",
		"--rows", "20000", "--runs", "1", "--ranks", "4,1", "--batches", "6", "--flags", "--strategy pairs")
	must(t, err)
	wantCells(t, out, "strong", "ranks", "1,4")
	wantCells(t, out, "weak", "rows", "1000,2000")
	wantCells(t, out, "cpu", "phase", "phase1,phase1,phase2,phase2")
	wantCells(t, out, "schedule", "batches", "6")
	wantPositive(t, out, "schedule", "plain MB moved")
	wantCells(t, out, "projection", "projected cores", "128,1024")
	wantCharts(t, out, "speed-up", "efficiency", "phases", "weak-efficiency", "weak-phases", "cpu",
		"schedule-bytes", "schedule-seconds", "projection")
}

func TestScalingNoticesALauncherThatStartsOneRank(t *testing.T) {
	_, _, err := bench(t, "scaling", mpitest.Default.Binary(t), "--launcher", "env RANKS={ranks}", "--rows", "100", "--runs", "1")
	if err == nil || !strings.Contains(err.Error(), "check --launcher") {
		t.Fatalf("got %v", err)
	}
}

func TestBadUsageNamesItsCause(t *testing.T) {
	for want, args := range map[string][]string{
		"lacks {table}":       {"compare", "--peer", "peer"},
		"without a shell":     {"compare", "--peer", "peer {table} > {out}"},
		"quotes":              {"compare", "--peer", "peer '{table}"},
		"known variant":       {"compare", "--variant", "pair"},
		"name is taken":       {"compare", "--variant", "peer={hitucc}"},
		"holds no .csv":       {"compare", t.TempDir()},
		"at least 1":          {"compare", "--runs", "0"},
		"build it with make":  {"compare", "--program", "./missing"},
		"not a count":         {"scaling", "--ranks", "1,two"},
		"lacks {ranks}":       {"scaling", "--launcher", "mpirun"},
		"none of strong":      {"scaling", "--studies", "fast"},
		"one table, not 2":    {"scaling", "main.go", "chart.go"},
		"no such file or dir": {"scaling", "missing.csv"},
	} {
		_, _, err := bench(t, args[0], "true", args[1:]...)
		if fault.Status(err) != fault.BadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}
