//go:build cluster && linux

package clustertest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hitucc/internal/base/fault"
	"hitucc/internal/engine"
	"hitucc/internal/testing/mpitest"
)

// inSmallParts makes partition give every rank some blocks and parts of a small table.
var inSmallParts = []string{"--strategy", "partition", "--part-rows", "20"}

func readStats(t *testing.T, path string) (stats engine.Stats) {
	t.Helper()
	check(t, json.Unmarshal([]byte(read(path)), &stats))
	return stats
}

// wantRowsMovedOnAllHosts fails unless ranks of every host sent rows to parts.
func wantRowsMovedOnAllHosts(t *testing.T, stats engine.Stats) {
	t.Helper()
	moved := map[string]int64{}
	for _, rank := range stats.Ranks {
		moved[rank.Host] += rank.RowsMoved
	}
	for _, host := range hostNames {
		if moved[host] == 0 {
			t.Errorf("%s moved no rows: %v", host, moved)
		}
	}
}

// testPartition takes a table that only the first host has.
func testPartition(t *testing.T, c *cluster, table, keys string, mpirun func(*testing.T, ...[]string) mpitest.Result) {
	program, statsFile := mpitest.OpenMPI.Binary(t), filepath.Join(c.shared, "stats.json")
	on := func(host int, path string) string { return "/proc/" + c.hosts[host] + "/root" + path }
	text := read(on(0, table))
	everywhere, unlike := filepath.Join(c.shared, "everywhere.csv"), filepath.Join(c.local, "unlike.csv")
	write(t, everywhere, text)
	// The last host's copy has the same size and time, but other keys.
	info, err := os.Stat(everywhere)
	check(t, err)
	header, rows, _ := strings.Cut(text, "\n")
	for host, rows := range []string{rows, rows, strings.ReplaceAll(rows, "1", "0")} {
		write(t, on(host, unlike), header+"\n"+rows)
		check(t, os.Chtimes(on(host, unlike), info.ModTime(), info.ModTime()))
	}
	for name, path := range map[string]string{"seen by all": everywhere, "seen by the first": table, "other on the last": unlike} {
		t.Run(name, func(t *testing.T) {
			if r := mpirun(t, []string{program, "--format", "indexes", "--stats", statsFile, path}, inSmallParts); r.Status != 0 || r.Stdout != keys {
				t.Fatal(r)
			}
			wantRowsMovedOnAllHosts(t, readStats(t, statsFile))
		})
	}

	t.Run("a full disk on the last", func(t *testing.T) {
		temporary, bulky := filepath.Join(c.local, "tmp"), filepath.Join(c.shared, "bulky.csv")
		for host := range c.hosts {
			check(t, os.Mkdir(on(host, temporary), 0o755))
		}
		c.shell(t, 2, "mount -t tmpfs -o size=100k small "+temporary)
		text := []byte("n,note\n")
		for row := range 160_000 {
			text = fmt.Appendf(text, "%d,%0490d\n", row, row/2)
		}
		write(t, bulky, string(text))
		r := mpirun(t, []string{"env", "TMPDIR=" + temporary, program, "--memory", "32M", "--threads", "1", bulky})
		if r.Status != fault.Failure || r.Stdout != "" || strings.Count(r.Stderr, temporary+" on cedar: no space left") != 1 {
			t.Error(r)
		}
	})
}
