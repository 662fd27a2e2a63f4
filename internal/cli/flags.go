package cli

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"hitucc/internal/base/fault"
	"hitucc/internal/command"
	"hitucc/internal/job"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/output/page"
	"hitucc/internal/request"
)

// options are the flags of the main job.
type options struct {
	request request.Request

	output    command.Output
	count     bool
	tableName string
	statsPath string

	strategy      job.Strategy
	method        job.Search
	batches       int
	plainSchedule bool
	checkpoint    job.Checkpoint
	timeLimit     time.Duration
}

func (s *search) flags() []cli.Flag {
	r := &s.request
	plainSchedule := command.Switch("plain-schedule", "deal the tasks of pairs in turn, to measure the greedy schedule", &s.plainSchedule)
	plainSchedule.Hidden = true
	return slices.Concat(
		command.Section("Which keys",
			command.List("columns", "make keys of the columns in `LIST` only", &r.Columns),
			command.List("exclude", "leave out the columns in `LIST`", &r.Exclude),
			command.List("require", "find keys that hold the columns in `LIST`, and are minimal given those", &r.Require),
			command.Number("max-size", "find only keys of at most `K` columns", 1, &r.MaxSize),
			command.Number("limit", "find only the first `N` keys", 1, &r.Limit),
			command.Number("top", "list the `N` best candidates for a primary key, with reasons", 1, &r.Top),
			command.Text("tolerance", "find near-keys: unique once `N` rows, or a share such as 0.5%, are removed", &r.Tolerance),
			command.Switch("distinct-rows", "drop repeats of whole rows first", &r.DistinctRows),
		),
		s.output.Flags(append(keyreport.Formats(), page.Format)...),
		command.Section("Output",
			command.Switch("count", "print only the number of keys", &s.count),
			command.Switch("unsorted", "write keys as they are found, in no order", &r.Unsorted),
			command.Text("table-name", "the table's `NAME` in sql, dbt and metanome (default: from the file name)", &s.tableName),
			command.Path("stats", "write times and counters of all ranks to `FILE`, as JSON", &s.statsPath),
		),
		[]cli.Flag{command.NullsFlag(&r.Nulls)},
		command.InputFlags(&r.Input),
		s.env.Flags(),
		command.Section("Running",
			command.Choice("strategy", "the `WAY` to the difference sets: auto (default), pairs or sample", &s.strategy, job.Auto, job.Pairs, job.Sample),
			command.Choice("search", "the `WAY` from them to the keys: mmcs (default) or oracle", &s.method, job.MMCS, job.Oracle),
			command.Number("batches", "cut the rows into `N` batches for pairs (default: chosen)", 1, &s.batches),
			duration("time-limit", "stop after `TIME`, such as 90 (seconds) or 1h30m, and write the keys proved so far", &s.timeLimit),
			command.Path("checkpoint", "save the work in `DIR`, and resume from there", &s.checkpoint.Dir),
			duration("checkpoint-interval", "the `TIME` between saves", &s.checkpoint.Interval),
			plainSchedule,
		),
	)
}

func duration(name, usage string, target *time.Duration) cli.Flag {
	return command.Value(name, usage, func(text string) error {
		if strings.Trim(text, "0123456789.") == "" {
			text += "s"
		}
		d, err := time.ParseDuration(text)
		if err != nil || d <= 0 {
			return errors.New("want a time above zero: seconds, or a duration such as 500ms, 10m or 1h30m")
		}
		*target = d
		return nil
	})
}

// check refuses flags that make no sense together, other than within the request.
func (o *options) check() error {
	format := o.output.Format()
	declares := slices.Contains([]string{keyreport.SQL, keyreport.DBT, keyreport.Metanome}, format)
	switch {
	case o.request.Tolerance != "" && o.strategy == job.Pairs:
		return fault.Inputf("--strategy pairs cannot find near-keys; drop it, or drop --tolerance")
	case o.count && o.request.Top > 0:
		return fault.Inputf("--count lists no keys for --top to rank; drop one of the two")
	case o.count && !slices.Contains([]string{keyreport.Text, keyreport.Indexes, keyreport.JSON, keyreport.JSONL}, format):
		return fault.Inputf("--count prints a number, which the format %s cannot hold; drop it, or use --format text", format)
	case o.tableName != "" && !declares:
		return fault.Inputf("--table-name is for the formats sql, dbt and metanome; choose one with --format")
	case o.statsPath == "-" && command.IsStdout(o.output.Path):
		return fault.Inputf("--stats - would mix the statistics with the result; name a file for one of the two")
	case o.checkpoint.Interval > 0 && o.checkpoint.Dir == "":
		return fault.Inputf("--checkpoint-interval needs --checkpoint DIR")
	}
	return nil
}
