package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"hitucc/internal/analysis/history"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/stopping"
	"hitucc/internal/output/historyreport"
	"hitucc/internal/output/verifyreport"
	"hitucc/internal/source/catalog"
	"hitucc/internal/source/prepared"
)

// takeRulesFile also takes the flags that the file records, as verify does. It is collective.
func (p *preparation) takeRulesFile(c *cli.Context, paths []string) error {
	rules, err := p.guard.readFile(c, p.env, p.input.Table, p.input.Sheet, catalog.Stem(paths[0], false), catalog.Stem(p.path, false))
	if rules != nil {
		rules.Input.AsOf, rules.Input.EffectiveAt = "", "" // or old rules would make a new history of old rows
		p.input.Options = underFlags(c, p.input.Options, p.env.fitting(c, rules.Input, paths[0]))
		p.nulls = cmp.Or(p.nulls, rules.Nulls)
	}
	return err
}

// admitRules checks the loaded table, and refuses one that breaks a rule which the file is to enforce.
func (p *preparation) admitRules(ctx context.Context) error {
	err := stopping.Await(ctx, func() error { return p.checkRules(ctx) })
	if errors.Is(err, stopping.Err) {
		return fmt.Errorf("%w while checking the table, so nothing was written", err)
	}
	if err != nil || len(p.label.Broken) == 0 || p.guard.force {
		return err
	}
	broken := historyreport.Rules(p.label.BrokenRules(), p.loaded.Table.Names)
	return cmp.Or(p.writeReport(), fault.With(fault.Violated, fmt.Errorf(
		"the table breaks %s, so %s was not written; mend the rows, or write it all the same with --force", broken, p.path)))
}

// checkRules checks the stated rules. Unless those are to be enforced, a prepared table hands on its own.
func (p *preparation) checkRules(ctx context.Context) error {
	rules, err := p.guard.stated.Resolve(p.loaded.Table.Names, p.nulls)
	if err != nil {
		return err
	}
	var enforced []prepared.Enforced
	if p.guard.enforce {
		enforced = rules
	} else if p.loaded.Version != nil {
		enforced = p.loaded.Version.Enforced
		rules = append(rules, enforced...)
	}
	if len(rules) == 0 {
		return nil
	}
	if p.report, err = p.env.ranks().Check(ctx, p.loaded.Table, rules, len(p.guard.stated.Flags)); err != nil {
		return err
	}
	broken := history.Broken(p.report.Summaries[len(rules)-len(enforced):])
	p.label.Guard = prepared.Guard{Enforced: enforced, Changed: enforced != nil, Broken: broken, Forced: broken != nil}
	return nil
}

func (p *preparation) writeReport() error {
	return p.env.Write("", func(w io.Writer) error { return verifyreport.WriteText(w, p.report) })
}

// reportStated tells of the rules that were given, once the file is written. Enforced ones hold by now, or were forced.
func (p *preparation) reportStated() error {
	if !p.guard.given() {
		return nil
	}
	p.report.Summaries = p.report.Summaries[:p.guard.stated.Len()]
	if err := p.writeReport(); err != nil || p.guard.enforce {
		return err
	}
	return p.report.Verdict()
}
