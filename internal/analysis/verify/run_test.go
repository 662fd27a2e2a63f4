package verify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hitucc/collective"
	"hitucc/internal/base/fault"
	"hitucc/internal/source"
	"hitucc/internal/spread"
)

// cramped is a table that rank 0 cannot hold.
type cramped struct{ source.Files }

func (*cramped) Load(context.Context, source.Reading) (*source.Loaded, error) {
	return nil, fault.ErrMemory
}

func TestRunFallsBackToBlocksAndStops(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(path, []byte("a,b\n"+strings.Repeat("1,2\n1,3\n", 50)), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, stop := range []bool{false, true} {
		if err := collective.Local(3, collective.LocalOptions{}, func(c *collective.Comm) error {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			report, _, err := Run(ctx, c, Job{
				Source: &cramped{source.Files{Paths: []string{path}}}, Rules: []Rule{{Columns: []string{"a"}, Dependents: []string{"b"}}},
				Blocks: spread.Options{Stop: func() bool { return ctx.Err() != nil }}, Progress: func(int, float64, float64) {
					if stop {
						cancel()
					}
				},
			})
			if stop && fault.Status(err) != fault.Incomplete || !stop && (err != nil || report.Summaries[0].Remove != 50) {
				return errors.Join(err, fmt.Errorf("rank %d got %+v", c.Rank(), report))
			}
			return nil
		}); err != nil {
			t.Errorf("stop %v: %v", stop, err)
		}
	}
}

func TestSpreadingPaysOnlyWithManyCores(t *testing.T) {
	tall, small := source.Size{Parallel: true, Bytes: 7e9, Rows: 6e7}, source.Size{Parallel: true, Bytes: 7e6, Rows: 6e4}
	j := Job{Rules: make([]Rule, 1)}
	if j.spreadPays(tall, 1) || j.spreadPays(tall, 2) || !j.spreadPays(tall, 8) || j.spreadPays(small, 128) {
		t.Error("the wrong way was chosen")
	}
}
