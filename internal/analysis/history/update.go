package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/analysis/history/keydiff"
	"hitucc/internal/base/fault"
	"hitucc/internal/command"
	"hitucc/internal/core/diffset"
	"hitucc/internal/core/keyset"
	"hitucc/internal/source"
	"hitucc/internal/source/prepared"
)

// shownKeys is how many keys of each kind are listed without -o.
const shownKeys = 20

// update is one call of hitucc update.
type update struct {
	env              *command.Env
	path             string
	appends, deletes []string
	input            source.Options
	nulls            encode.NullRule
	label            prepared.Label
	output           command.Output

	// These are set on rank 0 only.
	disk  *os.File
	file  *prepared.File
	draft *prepared.Draft
	// old is the latest version. Its table is loaded only if its sets are not
	// stored, or do not alone give its keys.
	old     problem
	oldRows int
	oldSets *diffset.List
}

// Command returns hitucc update.
func Command(env *command.Env) *cli.Command {
	u := &update{env: env}
	files := func(name, usage string, paths *[]string) cli.Flag {
		return command.Repeated(name, usage, func(path string) error {
			*paths = append(*paths, path)
			return nil
		})
	}
	reading := slices.DeleteFunc(command.InputFlags(&u.input), func(f cli.Flag) bool { return f.Names()[0] == "as-of" })
	return &cli.Command{
		Name:      "update",
		Usage:     "add a version to a prepared table, and report the keys gained and lost",
		ArgsUsage: "FILE",
		Description: `Deletes apply first, and each removes the oldest equal row. The report counts all
keys gained and lost, and lists the first 20 of each; -o lists all. Values are
compared by the rules that the table was prepared with.

Example:

    hitucc update orders.hitucc --append new.csv --delete cancelled.csv`,
		Flags: slices.Concat(
			command.Section("Changing",
				files("append", "append the rows of `TABLE`; repeatable", &u.appends),
				files("delete", "delete the rows of `TABLE`; repeatable", &u.deletes),
				effectiveFlag(&u.label)),
			u.output.Flags("text", "json"), reading, []cli.Flag{command.NullsFlag(&u.nulls)}, env.Flags()),
		Action: u.run,
	}
}

func (u *update) run(c *cli.Context) error {
	ctx, env := c.Context, u.env
	switch u.path = c.Args().First(); {
	case c.NArg() != 1 || u.path == "-":
		return fault.Inputf("name one prepared file, and each table after an --append or --delete of its own; see '%s --help'", c.Command.HelpName)
	case len(u.appends)+len(u.deletes) == 0:
		return fault.Inputf("say what changes, as in --append new.csv or --delete old.csv")
	case slices.Contains(u.appends, "-") && slices.Contains(u.deletes, "-"):
		return fault.Inputf("standard input can hold the rows to append or those to delete, not both")
	}
	if err := env.CheckOutputs(slices.Concat([]string{u.path}, u.appends, u.deletes), u.output.Path); err != nil {
		return err
	}
	defer func() { _ = u.disk.Close() }() // it may be nil or closed, and all that counts was synced
	err := env.OnRoot(func() error { return u.plan(ctx) })
	if err == nil && collective.BroadcastValue(env.World.Comm, u.oldSets == nil) {
		u.oldSets, err = findSets(ctx, env, u.old)
	}
	if err != nil {
		return err
	}
	var next problem
	if env.IsRoot() {
		next = problem{u.draft.Ruled, u.nulls, surviving(u.oldSets, u.oldRows, u.draft.Removed)}
	}
	sets, err := findSets(ctx, env, next)
	if err != nil {
		return err
	}
	return env.OnRoot(func() error { return u.finish(ctx, sets) })
}

// plan locks the file and drafts its next version.
func (u *update) plan(ctx context.Context) (err error) {
	if u.disk, err = prepared.Lock(u.path); err != nil {
		return err
	}
	if u.file, err = prepared.Open(u.disk, u.path); err != nil {
		return err
	}
	if err := cmp.Or(u.file.Check(), u.adoptRules()); err != nil {
		return err
	}
	var change prepared.Change
	if change.Delete, err = u.read(ctx, u.deletes, true); err != nil {
		return err
	}
	if change.Append, err = u.read(ctx, u.appends, false); err != nil {
		return err
	}
	if u.draft, err = u.file.Draft(change, u.env.ReadThreads()); err != nil {
		return err
	}
	latest := u.file.Latest()
	u.oldRows = latest.Rows
	if u.oldSets, err = u.file.Sets(latest); err != nil || u.oldSets != nil && u.nulls != encode.NullsForbid {
		return err
	}
	old, err := u.file.Tables(latest, prepared.Selection{Text: u.file.Rules.Text, Threads: u.env.ReadThreads()})
	u.old = problem{table: old.Ruled, nulls: u.nulls}
	return err
}

// adoptRules accepts flags that repeat the file's rules, and refuses others.
func (u *update) adoptRules() error {
	rules := u.file.Rules
	if !u.input.Over(rules.Text).Equal(rules.Text) || cmp.Or(u.nulls, rules.Nulls) != rules.Nulls {
		return fault.Inputf("%s was prepared with %s, and all its versions keep to that; leave those flags out, or prepare a new file from it with the others", u.path, flagsOf(rules))
	}
	u.nulls = rules.Nulls
	u.input.Nulls, u.input.Trim, u.input.IgnoreCase = rules.Text.Nulls, rules.Text.Trim, rules.Text.IgnoreCase
	return nil
}

// read returns the rows of a change, or nil if there are no paths.
func (u *update) read(ctx context.Context, paths []string, deleted bool) (*encode.Table, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	loaded, err := u.env.Load(ctx, paths, true, source.Reading{Options: u.input})
	if err != nil {
		return nil, err
	}
	if format := u.file.Rules.Format; loaded.Rules.Format != format {
		return nil, fault.Inputf("%s is %s, but %s was prepared from %s; formats spell values differently, so export the rows in that format",
			paths[0], source.Title(loaded.Rules.Format), u.path, source.Title(format))
	}
	addInputs(&u.label, loaded.Files, deleted)
	if loaded.Rules.Format == source.JSONLines {
		return withNullColumns(loaded.Exact, u.file.Names), nil
	}
	return loaded.Exact, u.checkEncoding(loaded.Exact)
}

// withNullColumns adds the columns that a table lacks, as a field that no
// object has is null in all of them.
func withNullColumns(t *encode.Table, all []string) *encode.Table {
	whole := *t
	for _, name := range all {
		if slices.Contains(t.Names, name) {
			continue
		}
		b := encode.NewColumnBuilder(len(whole.Names))
		for range t.Rows {
			b.AddNull()
		}
		whole.Names, whole.Columns = append(slices.Clip(whole.Names), name), append(slices.Clip(whole.Columns), b.Column())
	}
	return &whole
}

// finish commits before it compares the keys, of which there may be too many to wait for.
func (u *update) finish(ctx context.Context, sets *diffset.List) error {
	version, err := u.file.Commit(u.disk, u.draft, stamped(u.label, u.env), sets)
	if err != nil {
		return err
	}
	u.env.Sayf("%s: added version %d", u.path, version.Number)
	if err := cmp.Or(u.disk.Close(), u.report(ctx, version, sets)); err != nil {
		return fmt.Errorf("version %d was added to %s, so do not repeat the update, but its report is incomplete: %w", version.Number, u.path, err)
	}
	return nil
}

func (u *update) report(ctx context.Context, version *prepared.Version, sets *diffset.List) error {
	before, after := u.oldSets, sets
	if u.nulls == encode.NullsForbid {
		before, after = withoutNullColumns(before, u.old.table), withoutNullColumns(after, u.draft.Ruled)
	}
	options := keyset.StoreOptions{Threads: u.env.ReadThreads()}
	if u.output.Path == "" {
		options.Limit = shownKeys
	}
	patience := time.AfterFunc(5*time.Second, func() {
		u.env.Notice("very many keys changed, and they are still being counted; the version is in place, so it is safe to interrupt")
	})
	diff, err := keydiff.Compare(ctx, before, after, options)
	patience.Stop()
	if err != nil {
		return err
	}
	c := newChanges(version, diff, after, u.draft.Ruled, u.file.Rules)
	err = u.env.Write(u.output.Path, func(w io.Writer) error {
		if u.output.Format() == "json" {
			return c.writeJSON(w)
		}
		return c.writeText(w)
	})
	if !command.IsStdout(u.output.Path) {
		u.env.Sayf("%s", c.counts())
	}
	if err == nil && !diff.Complete {
		err = fault.With(fault.Incomplete, context.Cause(ctx))
	}
	return errors.Join(err, diff.Close())
}
