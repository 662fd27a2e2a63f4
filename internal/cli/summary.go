package cli

import (
	"context"
	"io"
	"math/big"
	"os"
	"time"

	"github.com/dustin/go-humanize/english"

	"hitucc/internal/engine"
	"hitucc/internal/output"
	"hitucc/internal/source"
)

// largeResult is the number of keys from which a lost write is a real risk.
const largeResult = 10_000

func (s *search) summarise(ctx context.Context) {
	if s.env.Quiet {
		return
	}
	o := s.outcome
	if o.Duplicates != nil && len(o.Table.Columns) < len(o.Table.Names) {
		s.compareWholeRows(ctx)
	}
	for _, line := range (summary{o}).lines() {
		s.env.Sayf("%s", line)
	}
	s.env.Sayf("strategy %s, %s of %s, %.2f s", o.Stats.Strategy, english.Plural(s.env.Comm.Size(), "rank", ""),
		english.Plural(s.env.Threads, "thread", ""), time.Since(s.started).Seconds())

	if s.env.Launched && isStdout(s.output.Path) && !s.count && s.request.Top == 0 && o.Count().Cmp(big.NewInt(largeResult)) >= 0 {
		s.env.Notice("mpirun loses write errors on standard output, so a full disk would cut this result short unnoticed; use -o FILE")
	}
}

// mostToReread is the size of the input up to which a hint is worth a second reading.
const mostToReread = 256 << 20

// compareWholeRows reads the columns that the run left out, as duplicates may differ there.
func (s *search) compareWholeRows(ctx context.Context) {
	var size int64
	for _, path := range s.tables {
		info, err := os.Stat(path)
		if path == "-" || err != nil || !info.Mode().IsRegular() {
			return
		}
		if size += info.Size(); size > mostToReread {
			return
		}
	}
	if whole, err := (source.Files{Paths: s.tables}).Load(ctx, source.Reading{Options: s.request.Input, Threads: s.env.ReadThreads}); err == nil {
		s.outcome.CompareWholeRows(s.outcome.Duplicates, whole.Table)
	}
}

func (s *search) writeStats() error {
	if s.statsPath == "" {
		return nil
	}
	stats := s.outcome.Stats
	stats.Seconds[engine.PhaseWrite] = time.Since(s.found).Seconds()
	stats.Ranks[0].ReadUsage()
	return s.env.WriteQuick(s.statsPath, func(w io.Writer) error { return output.JSON{Indent: true}.Write(w, stats) })
}
