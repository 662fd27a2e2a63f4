package cli

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"hitucc/internal/base/fault"
	"hitucc/internal/engine"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/output/page"
)

func (s *search) flags() []cli.Flag {
	r := &s.request
	plainSchedule := switchFlag("plain-schedule", "deal the tasks of pairs in turn, to measure the greedy schedule", &s.tuning.PlainSchedule)
	partRows := numberFlag("part-rows", "give partition blocks and parts of about `N` rows, to test it on small tables", 1, &s.tuning.PartRows)
	plainSchedule.Hidden, partRows.Hidden = true, true
	return slices.Concat(
		section("Which keys",
			listFlag("columns", "make keys of the columns in `LIST` only", &r.Columns),
			listFlag("exclude", "leave out the columns in `LIST`", &r.Exclude),
			listFlag("require", "find keys that hold the columns in `LIST`, and are minimal given those", &r.Require),
			numberFlag("max-size", "find only keys of at most `K` columns", 1, &r.MaxSize),
			numberFlag("limit", "find only the first `N` keys", 1, &r.Limit),
			numberFlag("top", "list the `N` best candidates for a primary key, with reasons", 1, &r.Top),
			textFlag("tolerance", "find near-keys: unique once `N` rows, or a share such as 0.5%, are removed", &r.Tolerance),
			switchFlag("distinct-rows", "drop repeats of whole rows first", &r.DistinctRows),
		),
		s.output.Flags(append(keyreport.Formats(), page.Format)...),
		section("Output",
			switchFlag("count", "print only the number of keys", &s.count),
			switchFlag("unsorted", "write keys as they are found, in no order", &r.Unsorted),
			textFlag("table-name", "the table's `NAME` in sql, dbt and metanome (default: from the file name)", &s.tableName),
			textFlag("table-schema", "the `NAME` of the schema that holds the table, in sql and dbt", &s.schema),
			pathFlag("stats", "write times and counters of all ranks to `FILE`, as JSON", &s.statsPath),
		),
		[]cli.Flag{nullsFlag(&r.Nulls)},
		inputFlags(&r.Input),
		s.env.Flags(),
		section("Running",
			choiceFlag("strategy", "the `WAY` to the difference sets: auto (default), pairs, sample or partition", &s.tuning.Strategy, engine.StrategyAuto, engine.StrategyPairs, engine.StrategySample, engine.StrategyPartition),
			choiceFlag("search", "the `WAY` from them to the keys: mmcs (default) or oracle", &s.tuning.Algorithm, engine.MMCS, engine.Oracle),
			numberFlag("batches", "cut the rows into `N` batches for pairs (default: chosen)", 1, &s.tuning.Batches),
			durationFlag("time-limit", "stop after `TIME`, such as 90 (seconds) or 1h30m, and write the keys proved so far", &s.timeLimit),
			pathFlag("checkpoint", "save the work in `DIR`, and resume from there", &s.tuning.CheckpointDir),
			durationFlag("checkpoint-interval", "the `TIME` between saves", &s.tuning.CheckpointInterval),
			plainSchedule, partRows,
		),
	)
}

func durationFlag(name, usage string, target *time.Duration) cli.Flag {
	return valueFlag(name, usage, func(text string) error {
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

// check refuses flags that make no sense together, other than within the job.
func (s *search) check() error {
	format := s.output.Format()
	declares := slices.Contains([]string{keyreport.SQL, keyreport.DBT, keyreport.Metanome}, format)
	switch {
	case s.count && s.request.Top > 0:
		return fault.Inputf("--count lists no keys for --top to rank; drop one of the two")
	case s.count && !slices.Contains([]string{keyreport.Text, keyreport.Indexes, keyreport.JSON, keyreport.JSONL}, format):
		return fault.Inputf("--count prints a number, which the format %s cannot hold; drop it, or use --format text", format)
	case s.tableName != "" && !declares:
		return fault.Inputf("--table-name is for the formats sql, dbt and metanome; choose one with --format")
	case s.schema != "" && format != keyreport.SQL && format != keyreport.DBT:
		return fault.Inputf("--table-schema is for the formats sql and dbt; choose one with --format")
	case s.statsPath == "-" && isStdout(s.output.Path):
		return fault.Inputf("--stats - would mix the statistics with the result; name a file for one of the two")
	case s.tuning.CheckpointInterval > 0 && s.tuning.CheckpointDir == "":
		return fault.Inputf("--checkpoint-interval needs --checkpoint DIR")
	}
	return nil
}
