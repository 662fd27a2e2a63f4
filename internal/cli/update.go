package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"hitucc/encode"
	"hitucc/internal/analysis/history"
	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/fault"
	"hitucc/internal/output/historyreport"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/source"
	"hitucc/internal/source/catalog"
	"hitucc/internal/source/prepared"
)

// shownKeys is how many keys of each kind are listed without -o.
const shownKeys = 20

const updateDescription = `Deletes apply first, then upserts, then appends. An update that would break an
enforced rule changes nothing, shows the rows and has status 1. The report
counts the keys gained and lost; -o lists them all. Tables are read and compared
as the file was prepared.

Examples:

    hitucc update orders.hitucc --append new.csv --delete cancelled.csv
    hitucc update orders.hitucc --enforce --key id
    hitucc update orders.hitucc --upsert fixes.csv --effective 2026-03-01 --once`

// update is one call of hitucc update.
type update struct {
	history.Update
	env       *Env
	rows      history.Rows
	guard     guardFlags
	dropRules bool
	nulls     encode.NullRule
	output    Output
}

func updateCommand(env *Env) *cli.Command {
	u := &update{env: env, Update: history.Update{Label: prepared.Label{Program: Version}, Notice: env.Notice, Warn: env.Alert}}
	return &cli.Command{
		Name:        "update",
		Usage:       "add a version to a prepared table, and report the keys gained and lost",
		ArgsUsage:   "FILE",
		Description: updateDescription,
		Flags: slices.Concat(
			section("Changing",
				textsFlag("append", "append the rows of `TABLE`; repeatable", &u.rows.Append),
				textsFlag("delete", "delete the oldest row that equals each of `TABLE`; repeatable", &u.rows.Delete),
				textsFlag("upsert", "append the rows of `TABLE` in place of those with their first enforced key; repeatable", &u.rows.Upsert),
				textsFlag("delete-keys", "delete the rows whose first enforced key is in `TABLE`; repeatable", &u.rows.DeleteKeys),
				effectiveFlag(&u.Label),
				switchFlag("once", "leave out the files whose bytes an earlier version took", &u.Once),
				switchFlag("dry-run", "report and exit as the update would, but change nothing", &u.DryRun)),
			u.guard.flags("make these the file's rules, in place of any before", "add the version even if it breaks an enforced rule"),
			section("Checking", switchFlag("drop-rules", "enforce no rule from now on", &u.dropRules)),
			u.output.Flags("text", "json"), overrulingFlags(&u.rows.Given), []cli.Flag{nullsFlag(&u.nulls)}, env.Flags()),
		Action: u.run,
	}
}

// tables returns the paths of each flag that names tables.
func (u *update) tables() [][]string {
	return [][]string{u.rows.Delete, u.rows.DeleteKeys, u.rows.Upsert, u.rows.Append}
}

func (u *update) checkUsage(c *cli.Context) error {
	all := slices.Concat(u.tables()...)
	fromStdin := slices.DeleteFunc(u.tables(), func(paths []string) bool { return !slices.Contains(paths, "-") })
	switch u.Path = c.Args().First(); {
	case c.NArg() != 1 || u.Path == "-":
		return fault.Inputf("name one prepared file, and each table after an --append or --delete of its own; see '%s --help'", c.Command.HelpName)
	case u.guard.given() && !u.guard.enforce:
		return fault.Inputf("add --enforce to make these the file's rules, or check them once with hitucc verify")
	case u.dropRules && u.guard.enforce:
		return fault.Inputf("give --enforce or --drop-rules, not both; --enforce alone replaces the rules")
	case len(all) == 0 && !u.guard.enforce && !u.dropRules:
		return fault.Inputf("say what changes, as in --append new.csv or --delete old.csv")
	case len(fromStdin) > 1:
		return fault.Inputf("standard input can hold the rows of one of --append, --delete, --upsert and --delete-keys, not of two")
	}
	return cmp.Or(u.guard.check(all), u.env.CheckOutputs(append(all, u.Path, u.guard.file), u.output.Path))
}

func (u *update) run(c *cli.Context) error {
	ctx, env := c.Context, u.env
	if err := u.checkUsage(c); err != nil {
		return err
	}
	var recorded source.Options
	rules, err := u.guard.readFile(c, env, catalog.Stem(u.Path, false), u.rows.Given.Table)
	if err != nil {
		return err
	}
	if rules != nil {
		recorded = rules.Input
	}
	if u.Ranks, u.Force = env.ranks(), u.guard.force; u.guard.enforce || u.dropRules {
		u.Enforce = &u.guard.stated
	}
	defer u.Close()
	if err := env.Comm.OnRoot(func() error { return u.plan(c, recorded) }); err != nil {
		return err
	}
	if err := u.FindSets(ctx); err != nil {
		return err
	}
	return env.Comm.OnRoot(func() error { return u.finish(ctx) })
}

// plan accepts flags, and options that a file of rules records, if they repeat how the file compares values.
func (u *update) plan(c *cli.Context, recorded source.Options) error {
	f, err := u.Open(c.Context)
	if err != nil {
		return err
	}
	rules, r := f.Rules, &u.rows
	differs := func(o source.Options) bool {
		return !o.Over(rules).Equal(rules.Text) || o.QuotedEmpty && !rules.QuotedEmpty
	}
	if differs(r.Given) || cmp.Or(u.nulls, rules.Nulls) != rules.Nulls {
		return fault.Inputf("%s was prepared with %s, and all its versions keep to that; leave those flags out, or prepare a new file from it with the others", u.Path, flagsOf(rules))
	}
	if differs(recorded) {
		return fault.Inputf("%s records other flags for comparing values than %s was prepared with, which are %s; take the rules from the prepared table, or prepare a new file from it with --rules",
			u.guard.file, u.Path, flagsOf(rules))
	}
	remembered, err := history.Remembered(f)
	if err != nil {
		return err
	}
	if c.IsSet("query") {
		remembered.Table = ""
	}
	r.FooterLikeRows = remembered.FooterLikeRows
	r.Merged, r.Stdin, u.Progress = underFlags(c, r.Given, remembered.Options), u.env.Stdin, u.env.readProgress
	if flags := readingFlags(underFlags(c, source.Options{}, remembered.Options)); flags != "" && len(slices.Concat(u.tables()...)) > 0 {
		u.env.Sayf("%s remembers %s", u.Path, flags)
	}
	return u.Draft(c.Context, r)
}

// finish commits the version before the keys are compared, of which there may be too many to wait for.
func (u *update) finish(ctx context.Context) error {
	shown := verify.DefaultShown
	if u.listsAll() {
		shown = math.MaxInt32
	}
	if err := u.Judge(ctx, shown); err != nil {
		return err
	}
	switch {
	case u.Verdict == history.Refused:
		return cmp.Or(u.report(), u.refusal())
	case u.Verdict == history.Skipped:
		u.env.warnOfBroken(u.Path, &prepared.Guard{Enforced: u.Version.Enforced, Broken: u.Version.Broken}, u.Names)
		return u.report()
	case u.DryRun:
		u.env.Sayf("%s is unchanged: this was a dry run", u.Path)
		return u.compare(ctx)
	}
	inPlace, err := u.Commit()
	if !inPlace {
		return err
	}
	u.env.Sayf("%s: added version %d", u.Path, u.Version.Number)
	u.env.warnOfBroken(u.Path, &u.Label.Guard, u.Names)
	if err := cmp.Or(err, u.compare(ctx)); err != nil {
		return fmt.Errorf("version %d was added to %s, so do not repeat the update, but its report is incomplete: %w", u.Version.Number, u.Path, err)
	}
	return nil
}

func (u *update) listsAll() bool { return u.output.Path != "" }

func (u *update) refusal() error {
	remedy := "mend the rows"
	if len(u.rows.Append) > 0 && u.Label.Key() != nil {
		remedy += ", replace rows by their key with --upsert"
	}
	return fault.With(fault.Violated, fmt.Errorf("the update would break %s, so %s is unchanged; %s, or add it all the same with --force",
		historyreport.Rules(u.Offended, u.Names), u.Path, remedy))
}

func (u *update) compare(ctx context.Context) error {
	limit := shownKeys
	if u.listsAll() {
		limit = 0
	}
	slowNotice := time.AfterFunc(5*time.Second, func() {
		u.env.Notice("very many keys changed, and they are still being counted; the file needs nothing more, so it is safe to interrupt")
	})
	err := u.Compare(ctx, limit)
	if slowNotice.Stop(); err != nil {
		return err
	}
	if err = u.report(); !isStdout(u.output.Path) {
		u.env.Sayf("%s", historyreport.Counts(u.Keys))
	}
	if err == nil && !u.Keys.Complete {
		err = fault.With(fault.Incomplete, context.Cause(ctx))
	}
	return err
}

func (u *update) report() error {
	return u.env.WriteReport(&u.output, func(w io.Writer) error {
		if u.output.Format() == keyreport.JSON {
			return historyreport.WriteChangesJSON(w, &u.Changes)
		}
		return historyreport.WriteChanges(w, &u.Changes, u.listsAll())
	})
}
