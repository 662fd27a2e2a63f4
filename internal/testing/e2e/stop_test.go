package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"hitucc/internal/engine/checkpoint"
	"hitucc/internal/testing/mpitest"
)

// A stop is a way to end a run early: SIGTERM to one rank, or else a time limit.
type stop struct {
	ranks, victim int
	limit         string
}

var stops = []stop{{ranks: 2, victim: 0}, {ranks: 3, victim: 2}, {ranks: 2, limit: "0.5"}}

// run starts partition, stops it once ready is closed, and wants an incomplete result.
func (s stop) run(t *testing.T, log *mpitest.Log, ready <-chan struct{}, args ...string) {
	pids := t.TempDir()
	if s.limit != "" {
		args, ready = append(args, "--time-limit", s.limit), nil
	}
	cmd := commandAfter(t, s.ranks, fmt.Sprintf(`echo $$ >'%s'/"$RANK"`, pids), slices.Concat(args, []string{"--strategy", "partition", "--threads", "1"})...)
	cmd.Stderr = log
	check(t, cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the status tells
		close(ended)
	}()
	select {
	case <-ended:
	case <-ready:
		pid, err := strconv.Atoi(strings.TrimSpace(string(readFile(t, filepath.Join(pids, strconv.Itoa(s.victim))))))
		check(t, err)
		check(t, syscall.Kill(pid, syscall.SIGTERM))
		<-ended
	}
	if status := cmd.ProcessState.ExitCode(); status != 3 || strings.Count(log.String(), "the result is incomplete") != 1 {
		t.Errorf("want status 3 and one word of an incomplete result, got status %d:\n%s", status, log)
	}
}

// endlessTable returns a named pipe that gives rows until its reader leaves, and a
// channel that is closed once many blocks have been taken.
func endlessTable(t *testing.T) (path string, begun chan struct{}) {
	path, begun = filepath.Join(t.TempDir(), "endless.csv"), make(chan struct{})
	check(t, syscall.Mkfifo(path, 0o600))
	go func() {
		pipe, err := os.OpenFile(path, os.O_WRONLY, 0)
		defer func() { _ = pipe.Close() }() // it may be nil
		rows := strings.Repeat("1,"+strings.Repeat("x", 61)+"\n", 1<<10)
		for sent := 0; err == nil; sent++ {
			if _, err = pipe.WriteString(rows); sent == 32 {
				close(begun)
			}
			time.Sleep(2 * time.Millisecond)
		}
	}()
	return path, begun
}

func TestPartitionStopsWhileReading(t *testing.T) {
	for _, s := range stops {
		t.Run(fmt.Sprintf("%+v", s), func(t *testing.T) {
			t.Parallel()
			table, begun := endlessTable(t)
			s.run(t, mpitest.NewLog(""), begun, table, "--part-rows", "1000")
		})
	}
}

func TestPartitionStopsInAPass(t *testing.T) {
	// Nearly all columns must be closed, and each takes many parts.
	const columns = 100
	table := writeTable(t, randomRows(rand.New(rand.NewPCG(4, 4)), 1500, columns, 150), columns)
	for _, s := range stops {
		t.Run(fmt.Sprintf("%+v", s), func(t *testing.T) {
			t.Parallel()
			saves, log := t.TempDir(), mpitest.NewLog("saved a checkpoint")
			s.run(t, log, log.Said, table, "--count", "--part-rows", "50", "--checkpoint", saves)
			state := checkpoint.Peek(saves)
			if s.limit == "" && (state == nil || len(state.ClosedColumns) == 0) {
				t.Errorf("the run was not stopped between its first pass and its last:\n%s", log)
			}
		})
	}
}
