package cli

import (
	"slices"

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
			s.countFlag(),
			switchFlag("unsorted", "write keys as they are found, in no order", &r.Unsorted),
			textFlag("table-name", "the table's `NAME` in sql, dbt, metanome and html (default: from the file name)", &s.tableName),
			textFlag("table-schema", "the `NAME` of the schema that holds the table, in sql, dbt and html", &s.schema),
			s.statsFlag(),
		),
		[]cli.Flag{nullsFlag(&r.Nulls)},
		inputFlags(&r.Input),
		s.env.Flags(),
		section("Running",
			choiceFlag("strategy", "the `WAY` to the difference sets: auto (default), pairs, sample or partition", &s.tuning.Strategy, engine.StrategyAuto, engine.StrategyPairs, engine.StrategySample, engine.StrategyPartition),
			choiceFlag("search", "the `WAY` from them to the keys: mmcs (default) or oracle", &s.tuning.Algorithm, engine.MMCS, engine.Oracle),
			numberFlag("batches", "cut the rows into `N` batches for pairs (default: chosen)", 1, &s.tuning.Batches),
			plainSchedule, partRows,
		),
		s.stopFlags(),
	)
}

// check refuses flags that make no sense together, other than within the job.
func (s *search) check() error {
	if err := s.checkCount(s.request.Top); err != nil {
		return err
	}
	format := s.output.Format()
	declares := slices.Contains([]string{keyreport.SQL, keyreport.DBT, keyreport.Metanome, page.Format}, format)
	switch {
	case s.tableName != "" && !declares:
		return fault.Inputf("--table-name is for the formats sql, dbt, metanome and html; choose one with --format")
	case s.schema != "" && format != keyreport.SQL && format != keyreport.DBT && format != page.Format:
		return fault.Inputf("--table-schema is for the formats sql, dbt and html; choose one with --format")
	}
	return nil
}
