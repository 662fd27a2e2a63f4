package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"hitucc/internal/base/fault"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/testing/brute"
	"hitucc/internal/testing/mpitest"
)

// randomBits writes a table without a header. At 150 columns no run can list its keys.
func randomBits(t *testing.T, columns int) (path string, rows [][]string) {
	r := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for range 40 {
		row := make([]string, columns)
		for i := range row {
			row[i] = fmt.Sprint(r.IntN(2))
		}
		rows = append(rows, row)
		fmt.Fprintln(&text, strings.Join(row, ","))
	}
	path = filepath.Join(t.TempDir(), "bits.csv")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return path, rows
}

// running is a search that never ends by itself, and has begun to print.
type running struct {
	*exec.Cmd
	pipe   io.Closer
	stdout *bufio.Reader
	stderr bytes.Buffer
}

func startEndless(t *testing.T, args ...string) *running {
	path, _ := randomBits(t, 150)
	r := &running{Cmd: mpitest.Command(t, "hitucc", append(args, "--no-header", "--unsorted", "--threads", "1", path)...)}
	r.Stderr = &r.stderr
	pipe, err := r.StdoutPipe()
	if err == nil {
		err = r.Start()
	}
	if err == nil {
		r.pipe, r.stdout = pipe, bufio.NewReader(pipe)
		_, err = r.stdout.Peek(1)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *running) send(t *testing.T, signal syscall.Signal) {
	if err := r.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
}

func (r *running) end() syscall.WaitStatus {
	_ = r.Wait() // the status tells
	return r.ProcessState.Sys().(syscall.WaitStatus)
}

func TestSignalEndsTheResultAsIncomplete(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		r := startEndless(t, "--format", "json")
		r.send(t, syscall.SIGUSR1)
		r.send(t, signal)
		var d struct {
			Keys [][]string
			keyreport.Tail
		}
		if err := json.NewDecoder(r.stdout).Decode(&d); err != nil {
			t.Fatal(err)
		}
		if status := r.end(); status.ExitStatus() != fault.Incomplete || d.Complete || len(d.Keys) == 0 ||
			int(d.Count.Int64()) != len(d.Keys) || !strings.Contains(r.stderr.String(), "incomplete: the run was interrupted") {
			t.Errorf("%v: status %v, %d keys, %+v\n%s", signal, status, len(d.Keys), d.Tail, &r.stderr)
		}
	}
}

// Nobody reads the output here, so the first signal cannot end the run.
func TestSecondSignalKills(t *testing.T) {
	r := startEndless(t, "--format", "metanome")
	r.send(t, syscall.SIGTERM)
	time.Sleep(4 * echoTime)
	r.send(t, syscall.SIGTERM)
	if status := r.end(); status.Signal() != syscall.SIGTERM {
		t.Errorf("status %v\n%s", status, &r.stderr)
	}
}

func TestClosedPipeEndsTheRunQuietly(t *testing.T) {
	r := startEndless(t, "--quiet")
	if err := r.pipe.Close(); err != nil {
		t.Fatal(err)
	}
	if status := r.end(); status.Signal() != syscall.SIGPIPE || r.stderr.Len() > 0 {
		t.Errorf("status %v\n%s", status, &r.stderr)
	}
}

func TestFormatsEndWithTheirMark(t *testing.T) {
	for format, mark := range map[string]string{"jsonl": `{"complete":false}`, "sql": "-- INCOMPLETE", "dbt": "# INCOMPLETE"} {
		r := startEndless(t, "--format", format, "--quiet")
		r.send(t, syscall.SIGINT)
		var last string
		for lines := bufio.NewScanner(r.stdout); lines.Scan(); {
			last = lines.Text()
		}
		if status := r.end(); status.ExitStatus() != fault.Incomplete || !strings.HasPrefix(last, mark) || !strings.Contains(r.stderr.String(), "incomplete") {
			t.Errorf("%s: status %v, last line %q\n%s", format, status, last, &r.stderr)
		}
	}
}

// How far the run gets depends on the machine, so any number of keys will do.
func TestTimeLimitGivesTrueKeys(t *testing.T) {
	path, rows := randomBits(t, 150)
	r := mpitest.Wait(t, mpitest.Command(t, "hitucc", "--no-header", "--quiet", "--top", "5", "--time-limit", "0.3", "--format", "indexes", path))
	if r.Status != fault.Incomplete || !strings.Contains(r.Stderr, "incomplete") {
		t.Error(r)
	}
	for line := range strings.Lines(r.Stdout) {
		var key []int
		if json.Unmarshal([]byte("["+strings.ReplaceAll(line, " ", ",")+"]"), &key) != nil || brute.Excess(rows, key, false) > 0 {
			t.Errorf("%q is no key", line)
		}
	}
}

func TestMillionsOfKeysAreAnnounced(t *testing.T) {
	// Ten columns of bits tell 1,024 rows apart, and each has three twins.
	var table strings.Builder
	for row := range 1024 {
		for column := range 40 {
			fmt.Fprint(&table, row>>(column/4)&1, ",")
		}
		table.WriteString("\n")
	}
	cmd := mpitest.Command(t, "hitucc", "--no-header", "--format", "indexes", "-o", os.DevNull, "-")
	cmd.Stdin = strings.NewReader(table.String())
	if r := mpitest.Wait(t, cmd); !strings.Contains(r.Stderr, "1,048,576 minimal keys") || strings.Count(r.Stderr, "millions; --max-size") != 1 {
		t.Error(r)
	}
}
