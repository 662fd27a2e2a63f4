package history

import (
	"context"
	"fmt"
	"os"
	"slices"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/base/stopping"
	"hitucc/internal/core/diffset"
	"hitucc/internal/source/prepared"
)

// Verdict is what becomes of an update, or would but for a dry run. Reports have these words.
type Verdict string

// The verdicts. Only Added changes the file.
const (
	Added   Verdict = "added"
	Refused Verdict = "refused" // it breaks a rule
	Skipped Verdict = "skipped" // it was made before
)

// Update adds one version to a prepared file. The caller closes it, and does nothing else after an error.
//
//	rank 0     Open, Draft    which may end it as Skipped
//	all ranks  FindSets
//	rank 0     Judge          which may end it as Refused
//	           Commit         unless it is a dry run
//	           Compare
type Update struct {
	Ranks
	Path  string
	Label prepared.Label
	// Enforce, unless nil, replaces the file's rules.
	Enforce *Stated
	// Force adds a version that breaks them, and Once leaves out the files that were taken before.
	Force, Once bool
	// Warn is for what may have cost rows, and Notice for the rest.
	Notice, Warn func(string)
	Progress     func(done, total int64) // of reading

	// The caller sets DryRun, and the steps fill in the rest.
	Changes

	disk  *os.File
	file  *prepared.File
	draft *prepared.Draft
	// old is the latest version. Its table is loaded only if its sets are not
	// stored, or do not alone give its keys.
	old           problem
	oldSets, sets *diffset.List
}

func (u *Update) noticef(format string, args ...any) { u.Notice(fmt.Sprintf(format, args...)) }

// Open checks the file, and locks it unless this is a dry run. The caller may only look at it.
func (u *Update) Open(ctx context.Context) (_ *prepared.File, err error) {
	if !u.DryRun {
		u.disk, err = prepared.Lock(u.Path)
	} else if u.disk, err = os.Open(u.Path); err != nil {
		err = fault.CannotRead(u.Path, err)
	}
	if err != nil {
		return nil, err
	}
	if u.file, err = prepared.Open(u.disk, u.Path); err != nil {
		return nil, err
	}
	u.file.Memory = u.Memory
	u.Names = u.file.Names
	return u.file, explainStop(stopping.Await(ctx, u.file.Check))
}

// Close unlocks the file, and frees the changed keys.
func (u *Update) Close() {
	_ = u.disk.Close() // it may be nil or closed, and all that counts was synced
	if u.Keys != nil {
		_ = u.Keys.Close() // its files are temporary
	}
}

// Draft reads the rows, and works out the next version.
func (u *Update) Draft(ctx context.Context, rows *Rows) error {
	return explainStop(stopping.Await(ctx, func() error { return u.makeDraft(ctx, rows) }))
}

func (u *Update) makeDraft(ctx context.Context, rows *Rows) (err error) {
	rules, latest := u.file.Rules, u.file.Latest()
	if u.Label.Enforced = latest.Enforced; u.Enforce != nil {
		if u.Label.Enforced, err = u.Enforce.Resolve(u.file.Names, rules.Nulls); err != nil {
			return err
		}
		u.Label.Changed = !slices.EqualFunc(u.Label.Enforced, latest.Enforced, func(a, b prepared.Enforced) bool { return a.ID() == b.ID() })
	}
	batches, err := u.readAll(ctx, rows)
	if err != nil {
		return err
	}
	if err := u.settleRepeats(batches); err != nil {
		return err
	}
	if noRows := !slices.ContainsFunc(batches, func(b batch) bool { return b.table != nil }); noRows && !u.Label.Changed {
		u.Verdict, u.Version = Skipped, latest
		return nil
	}
	if err := u.draftOf(batches); err != nil {
		return err
	}
	if u.oldSets, err = u.file.Sets(latest); err != nil || u.oldSets != nil && rules.Nulls != encode.NullsForbid {
		return err
	}
	old, err := u.file.Tables(latest, prepared.Selection{Text: rules.Text, Threads: u.Threads})
	u.old = problem{table: old.Ruled, nulls: rules.Nulls}
	return err
}

func (u *Update) draftOf(batches []batch) (err error) {
	undecoded := false
	for _, b := range batches {
		u.Label.Inputs = append(u.Label.Inputs, b.inputs...)
		undecoded = undecoded || b.table != nil && !b.deleted && b.loaded.Undecoded
	}
	change := prepared.Change{
		Delete: batches[toDelete].table, DeleteKeys: batches[toDeleteKeys].table, Upsert: batches[toUpsert].table, Append: batches[toAppend].table,
		Key: u.Label.Key(),
	}
	if u.draft, err = u.file.Draft(change, u.Threads); err != nil {
		return err
	}
	if u.noteBackdating(); !undecoded {
		return nil
	}
	return u.checkReplaced(u.firstNew())
}

// noteBackdating tells of a change by key to rows that take effect only after it, as undated ones easily do.
func (u *Update) noteBackdating() {
	date, last := u.draft.Version(stamped(u.Label)).CountsFrom(), u.draft.LastChanged
	if last != nil && last.CountsFrom() > date {
		u.noticef("this version counts from %s, but changes rows of version %d, which counts from %s; from then on, %s may show those rows all the same",
			date, last.Number, names.Printable(last.CountsFrom()), option.EffectiveAt)
	}
}

// firstNew returns the first row of the draft that it appends.
func (u *Update) firstNew() int { return u.file.Latest().Rows - len(u.draft.Removed) }

// FindSets finds the difference sets of the draft, and first any that the file lacks. It is collective.
func (u *Update) FindSets(ctx context.Context) (err error) {
	if collective.BroadcastValue(u.Comm, u.Verdict == Skipped) {
		return nil
	}
	if collective.BroadcastValue(u.Comm, u.oldSets == nil) {
		if u.oldSets, err = u.findSets(ctx, u.old); err != nil {
			return err
		}
	}
	var next problem
	if u.draft != nil {
		next = problem{u.draft.Ruled, u.file.Rules.Nulls, surviving(u.oldSets, u.file.Latest().Rows, u.draft.Removed)}
	}
	u.sets, err = u.findSets(ctx, next)
	return err
}

// Judge checks the rules, and gives the Verdict. It keeps so many groups of offending rows for each rule.
func (u *Update) Judge(ctx context.Context, shown int) error {
	if u.Verdict == Skipped {
		return nil
	}
	var report *verify.Report
	var offended []prepared.Enforced
	if len(u.Label.Enforced) > 0 {
		if err := stopping.Await(ctx, func() (err error) {
			report, offended, err = u.checkRules(ctx, shown)
			return err
		}); err != nil {
			return explainStop(err)
		}
		u.Label.Broken, u.Label.Forced = Broken(report.Summaries), offended != nil && u.Force
	}
	if u.Verdict = Added; offended != nil && !u.Force {
		u.Verdict = Refused
	}
	u.Version, u.Replaced, u.Rules, u.Offended = u.draft.Version(u.Label), u.draft.Replaced, report, offended
	return nil
}

// Commit writes the version and unlocks the file. If it reports that the version is in place, that is so even with an error.
func (u *Update) Commit() (inPlace bool, _ error) {
	version, err := u.file.Commit(u.disk, u.draft, stamped(u.Label), u.sets)
	if err != nil {
		return false, err
	}
	u.Version = version
	return true, u.disk.Close()
}
