package cli

import (
	"cmp"
	"slices"

	"github.com/urfave/cli/v2"

	"hitucc/internal/analysis/history"
	"hitucc/internal/analysis/schemadoc"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/jsonfile"
	"hitucc/internal/base/names"
	"hitucc/internal/output/historyreport"
	"hitucc/internal/output/rulefile"
	"hitucc/internal/source/prepared"
)

// guardFlags are the flags with which prepare and update state a table's rules.
type guardFlags struct {
	stated         history.Stated
	file           string
	enforce, force bool
}

func (g *guardFlags) flags(enforceUsage, forceUsage string) []cli.Flag {
	return slices.Concat(ruleFlags(&g.stated.Flags), section("Checking",
		rulesFileFlag(&g.file), switchFlag("enforce", enforceUsage, &g.enforce), switchFlag("force", forceUsage, &g.force)))
}

func (g *guardFlags) given() bool { return len(g.stated.Flags) > 0 || g.file != "" }

// check takes the paths of the command's tables.
func (g *guardFlags) check(paths []string) error {
	switch {
	case g.enforce && !g.given():
		return fault.Inputf("say what to enforce, as in --key id or --fd 'zip->city' or --rules keys.json")
	case g.file == "-" && slices.Contains(paths, "-"):
		return errTwoFromStdin
	}
	return nil
}

// readFile adds the rules of --rules to the stated ones, and returns nil without that flag.
// Of a schema it takes the only table, or that with the first of some names. It is collective.
func (g *guardFlags) readFile(c *cli.Context, env *Env, tableNames ...string) (*rulefile.Rules, error) {
	if g.file == "" {
		return nil, nil
	}
	file, err := env.openShared(c, g.file)
	if err != nil {
		return nil, err
	}
	rules, err := rulefile.Parse(file, env.Alert)
	switch {
	case err != nil:
		return nil, err
	case rules.Schema != nil:
		return rules, g.takeSchema(env, file, rules.Schema, tableNames)
	case rules.Table.DistinctRows:
		return nil, file.Errorf("/options/distinct_rows", "these rules hold only once repeated rows are dropped, and a prepared table keeps them; take a result without --distinct-rows")
	case c.IsSet("nulls"):
		rules.Nulls = ""
	}
	g.stated.SetResult(rules.Table, rules.Nulls)
	return rules, nil
}

func (g *guardFlags) takeSchema(env *Env, file *jsonfile.File, s *schemadoc.Schema, tableNames []string) error {
	var all []string
	for _, t := range s.Tables {
		all = append(all, t.Name)
	}
	table := -1
	for _, name := range slices.Backward(tableNames) {
		if at := names.Match(all, []string{name})[0]; at >= 0 {
			table = at
		}
	}
	if len(all) == 1 {
		table = 0
	} else if table < 0 {
		return file.Errorf("/tables", "none of the tables %s is %s; give the prepared file the name of its table, or keep only that table here",
			names.Brief(all), names.Quote(cmp.Or(tableNames...)))
	}
	flags := len(g.stated.Flags)
	if g.stated.SetSchema(s, table, file.Where); g.stated.Len() == flags {
		return file.Errorf(schemadoc.TablePlace(table), `the table %s has no rule of its own; give it a "primary_key" or "unique", or a column "not_null"`, names.Quote(all[table]))
	}
	if links := len(s.Tables[table].ForeignKeys); links > 0 {
		env.Notice("a prepared table stands alone, so " + names.Plural(links, "foreign key") + " of " + names.Quote(all[table]) + " will not be checked; hitucc verify --rules does that")
	}
	return nil
}

// warnOfBroken tells of the rules that a version breaks, once it is written.
func (e *Env) warnOfBroken(path string, g *prepared.Guard, columns []string) {
	verb := " still breaks "
	if g.Forced {
		verb = " now breaks "
	}
	if len(g.Broken) > 0 {
		e.Alert(path + verb + historyreport.Rules(g.BrokenRules(), columns))
	}
}
