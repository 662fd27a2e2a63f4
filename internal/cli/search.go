package cli

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/urfave/cli/v2"

	"hitucc/internal/analysis/keys"
	"hitucc/internal/analysis/recommend"
	"hitucc/internal/engine"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/output/page"
	"hitucc/rank"
)

// search is one run of the main job.
type search struct {
	searchRun

	// The flags set these.
	request   keys.Request
	tableName string
	schema    string

	page page.Run
	// compareWholeRows reads the table again only once, though the page and the summary both ask.
	compareWholeRows func()

	// These are set on rank 0 only.
	writer  *keyreport.Writer
	outcome *keys.Outcome
	ranked  []recommend.Candidate // what --top lists, in a format other than the page
}

func newSearch(env *Env) *search {
	return &search{searchRun: searchRun{env: env, one: "key", many: "keys"}}
}

func (s *search) run(c *cli.Context) error {
	ctx, cancel, err := s.begin(c, s.check)
	if err != nil {
		return err
	}
	defer cancel()
	if s.output.Format() == page.Format {
		s.page = pageRun(c)
	}
	s.summarise, s.compareWholeRows = s.summary, sync.OnceFunc(func() { s.env.compareWholeRows(ctx, s.outcome, s.tables) })
	if s.request.Limit == 0 {
		s.fewer = "--max-size K finds the small ones, --limit N the first, and --top N lists the best"
	}
	if s.request.Unsorted && !s.count && s.request.Tolerance == "" && s.output.Format() != page.Format {
		err = s.findWhileWriting(ctx, s.job())
	} else if err = s.find(ctx, s.job()); err == nil {
		s.env.Comm.Work(func() { err = s.toOutput(s.write) }) // which may have to rank the keys first
	}
	defer s.outcome.Close()
	if err != nil || !s.env.IsRoot() {
		return err
	}
	if s.output.Format() == keyreport.DBT {
		s.env.Notice("these tests need " + keyreport.DBTNeeds)
	}
	if s.request.Top == 0 {
		s.warnOfLauncher(s.outcome.Count())
	}
	return s.end(c.Context, ending{s.outcome.Complete, s.outcome.Saved, s.outcome.Stats})
}

func (s *search) job() keys.Job {
	format := s.output.Format()
	j := s.env.job(s.env.files(s.tables, format == keyreport.JSON && !s.count || format == page.Format), s.request)
	j.Tuning, j.Hooks.Progress = s.env.tuned(s.tuning), s.progress
	j.InBlocks, j.Ranked = true, s.request.Top > 0 || format == page.Format
	if s.count {
		j.Request.Keep = engine.KeepCount
	}
	if s.request.Top > 0 && format != page.Format {
		j.Hooks.Sieve = recommend.Sieve
	}
	if format != page.Format {
		toStdout := isStdout(s.output.Path)
		// A table that the format cannot express is refused before the search.
		j.Hooks.Loaded = func(subject *keys.Subject) (err error) {
			s.writer, err = keyreport.NewWriter(format, keyreport.Options{
				Subject: subject, Version: Version, TableName: s.tableName, TableSchema: s.schema,
				ToTerminal: toStdout, ToFile: !toStdout || s.env.stdoutIsFile(), ToSpreadsheet: s.output.forSpreadsheet(),
			})
			return err
		}
	}
	return j
}

func (s *search) find(ctx context.Context, j keys.Job) (err error) {
	s.outcome, err = rank.Find(ctx, s.env.Comm, j)
	return s.searched(err)
}

// findWhileWriting opens the output first. All ranks agree on whether that
// worked, so that none starts the search alone.
func (s *search) findWhileWriting(ctx context.Context, j keys.Job) error {
	var out io.Writer
	j.Hooks.Stream = func(found [][]int) error {
		s.introduce(false)
		return s.writer.Stream(out, found)
	}
	find := func(openErr error) error {
		if err := s.env.Comm.Agree(openErr); err != nil {
			return err
		}
		return s.find(ctx, j)
	}
	err := s.toOutput(func(w io.Writer) error {
		out = w
		if err := find(nil); err != nil {
			return err
		}
		return s.write(w)
	})
	if out == nil {
		return find(err)
	}
	return err
}

func (s *search) write(w io.Writer) error {
	if s.output.Format() == page.Format {
		s.compareWholeRows()
		named := keyreport.Options{Subject: s.outcome.Subject, TableName: s.tableName, TableSchema: s.schema}
		s.page.TableName, s.page.TableSchema = named.NameOfTable(), named.SchemaOfTable()
		return page.Keys(w, s.outcome, Version, s.page)
	}
	count := s.outcome.Count()
	if s.count {
		_, err := fmt.Fprintln(w, count)
		return err
	}
	if s.request.Top > 0 {
		s.env.Progress(engine.Progress{Phase: "ranking"})
	} else {
		s.writer.Progress = s.writeProgress(count)
	}
	var err error
	if s.ranked, err = s.writer.Rank(s.outcome); err != nil {
		return err
	}
	s.introduce(isShort(count, s.request.Top))
	return s.writer.Finish(w, s.outcome)
}
