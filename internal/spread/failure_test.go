package spread_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/stopping"
	"hitucc/internal/spread"
	"hitucc/internal/testing/spreadtest"
)

func numbers(rows int) *encode.Table {
	records := make([][]string, rows)
	for i := range records {
		records[i] = []string{strconv.Itoa(i)}
	}
	return encode.FromRecords([]string{"a"}, records)
}

// Only rank 1 needs a file, and there also for the rows that others send it.
func TestNoRoomIsOneErrorOnAllRanks(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", dir)
	onTable(t, numbers(500), 20, spread.Options{Threads: 2, PartRows: 10}, func(table *spread.Table) error {
		_, err := table.Group(spread.Grouping{Positions: []int{0}}, collective.Vote(table.Comm.Rank() != 1)<<20)
		text := fmt.Sprint(err)
		if first := collective.BroadcastValue(table.Comm, text); fault.Status(err) != fault.Failure || !strings.Contains(text, dir) || text != first {
			return fmt.Errorf("got %q", text)
		}
		return table.DropRepeats() // the ranks are still in step
	})
}

func TestNoFileIsLeft(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	onTable(t, numbers(500), 20, spread.Options{Memory: 1}, func(table *spread.Table) error {
		err := table.DropRepeats()
		left, readErr := os.ReadDir(dir)
		return errors.Join(err, readErr, differs("files", len(left), 0), differs("spilled", table.BytesSpilled > 0, true))
	})
}

func TestStopOnOneRankEndsAll(t *testing.T) {
	whole := numbers(60)
	for polls, stopped := int64(0), true; stopped; polls += 1 + polls/2 {
		errs := make([]error, 3)
		_ = collective.Local(len(errs), collective.LocalOptions{}, func(c *collective.Comm) error { // it returns nil
			var polled atomic.Int64
			table, closeTable, err := spreadtest.Of(c, whole, 5, 1, spread.Options{Threads: 2, Stop: func() bool { return c.Rank() == 2 && polled.Add(1) > polls }})
			defer closeTable()
			if err == nil {
				_, err = table.Summarise(0)
			}
			errs[c.Rank()] = err
			return nil
		})
		stopped = errs[0] != nil
		for _, err := range errs {
			if errors.Is(err, stopping.Err) != stopped || stopped && fault.Status(err) != fault.Incomplete || polls == 0 && !stopped {
				t.Fatalf("after %d polls: %v", polls, errs)
			}
		}
	}
}
