package cli

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hitucc/internal/analysis/profile"
	"hitucc/internal/testing/brute"
	"hitucc/internal/testing/mpitest"
)

func writeTable(t *testing.T, header []string, rows [][]string) string {
	var text strings.Builder
	path := filepath.Join(t.TempDir(), "t.csv")
	if err := csv.NewWriter(&text).WriteAll(append([][]string{header}, rows...)); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func alone(t *testing.T, args ...string) string {
	t.Helper()
	r := mpitest.Wait(t, exec.Command(mpitest.Default.Binary(t), args...))
	if r.Status != 0 {
		t.Fatal(r)
	}
	return r.Stdout
}

func TestProfileHasTheSameBytesUnderMPI(t *testing.T) {
	header := strings.Split("a b c d e f g h i j k l m n", " ")
	table := writeTable(t, header, brute.Table(rand.New(rand.NewPCG(1, 1)), 3000, len(header)))
	for ranks, format := range map[int]string{2: "html", 3: "json"} {
		args := []string{"profile", "--summaries", "2", "--limit", "7", "--format", format, table}
		want := alone(t, append(args, "--threads", "1")...)
		if r := mpitest.Default.Run(t, ranks, append(args, "--threads", "2")...); r.Status != 0 || r.Stdout != want {
			t.Errorf("%s on %d ranks differs from the plain run: %v", format, ranks, r)
		}
	}
	r := mpitest.Default.Run(t, 3, "profile", "--summaries", "1", "--load", table+".missing", table)
	if r.Status != 2 || strings.Count(r.Stderr, "--load:") != 1 {
		t.Errorf("a missing load: %v", r)
	}
}

func TestProfileKeysAndSQLAgainstOthers(t *testing.T) {
	header := []string{`a"); DROP TABLE t; --`, "row_count", "select", "two\nlines", "e", "f"}
	rows := brute.Table(rand.New(rand.NewPCG(2, 3)), 60, len(header))
	var r profile.Report
	text := alone(t, "profile", "--distinct-rows", "--summaries", "4", "--format", "json", writeTable(t, header, rows))
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		t.Fatal(err)
	}

	keys := brute.Keys(rows, len(header), brute.Options{DistinctRows: true})
	holding := map[string]int{}
	for _, key := range keys {
		for _, column := range key {
			holding[header[column]]++
		}
	}
	if r.Keys.Count != len(keys) || len(r.Keys.First) != len(keys) || len(r.Keys.Shares) != len(holding) || len(keys) < 2 {
		t.Errorf("keys: %+v, want %v", r.Keys, keys)
	}
	for _, share := range r.Keys.Shares {
		if share.Keys != holding[share.Column] {
			t.Errorf("%+v, want %d", share, holding[share.Column])
		}
	}

	if _, err := exec.LookPath("sqlite3"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("the rest needs sqlite3")
	}
	script := `CREATE TABLE t ("a""); DROP TABLE t; --", row_count, "select", "two` + "\n" + `lines", e, f);`
	for _, row := range rows {
		values := strings.ReplaceAll(strings.Join(row, ","), "'", "''")
		script += "INSERT INTO t VALUES ('" + strings.ReplaceAll(values, ",", "','") + "');"
	}
	var want string
	for i, table := range r.Summaries.Tables {
		script += fmt.Sprintf("%s SELECT COUNT(*) FROM t_summary_%d;", table.SQL, i+1)
		want += fmt.Sprintln(table.Rows)
	}
	if got, err := exec.Command("sqlite3", "-bail", ":memory:", script).CombinedOutput(); err != nil || string(got) != want || want == "" {
		t.Errorf("%v; SQLite counts\n%swant\n%s", err, got, want)
	}
}
