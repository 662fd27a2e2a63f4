package cli

import (
	"context"
	"encoding/json"
	"io"
	"math/big"
	"os"
	"time"

	"github.com/dustin/go-humanize/english"

	"hitucc/internal/command"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/groups"
	"hitucc/internal/job"
	"hitucc/internal/output/keyreport"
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
		o.Duplicates.WholeRows = s.distinctRowsWouldHelp(ctx)
	}
	for _, line := range keyreport.Summary(s.subject, o) {
		s.env.Sayf("%s", line)
	}
	s.env.Sayf("strategy %s, %s of %s, %.2f s", o.Strategy, english.Plural(s.env.World.Comm.Size(), "rank", ""),
		english.Plural(s.env.Threads(), "thread", ""), time.Since(s.started).Seconds())

	listed := keyreport.Count(o.Tally, s.request.Limit)
	if s.env.World.Launched && command.IsStdout(s.output.Path) && !s.count && s.request.Top == 0 && listed.Cmp(big.NewInt(largeResult)) >= 0 {
		s.env.Notice("mpirun loses write errors on standard output, so a full disk would cut this result short unnoticed; use -o FILE")
	}
}

// mostToReread is the size of the input up to which a hint is worth a second reading.
const mostToReread = 256 << 20

// distinctRowsWouldHelp looks at the columns that the run left unread, as rows
// that agree in the others may differ there. When in doubt it says no.
func (s *search) distinctRowsWouldHelp(ctx context.Context) bool {
	var size int64
	for _, path := range s.tables {
		info, err := os.Stat(path)
		if path == "-" || err != nil || !info.Mode().IsRegular() {
			return false
		}
		if size += info.Size(); size > mostToReread {
			return false
		}
	}
	options := source.Reading{Options: s.request.Input}
	options.Threads = s.env.ReadThreads()
	loaded, err := source.Files{Paths: s.tables}.Load(ctx, options)
	if err != nil {
		return false
	}
	choice := s.outcome.Choice
	choice.DistinctRows, choice.Require = true, nil
	folded, err := loaded.Table.Fold(choice, options.Threads)
	if err != nil {
		return false
	}
	columns := make([]*codes.Vector, len(folded.Columns))
	for i := range columns {
		columns[i] = &folded.Columns[i]
	}
	return groups.Of(folded.Rows, columns...).Excess() <= s.outcome.Tolerance
}

func (s *search) writeStats() error {
	if s.statsPath == "" {
		return nil
	}
	stats := s.outcome.Stats
	stats.Seconds[job.PhaseWrite] = time.Since(s.found).Seconds()
	stats.Ranks[0].ReadUsage()
	return s.env.WriteQuick(s.statsPath, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(stats)
	})
}
