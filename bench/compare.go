package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"hitucc/encode"
	"hitucc/internal/base/fault"
)

// The names of the commands that the report treats in their own way.
const (
	defaultName = "default"
	peerName    = "peer"
)

// strategies are those that can be forced, the likeliest to be fast on a tall table first.
var strategies = []string{"partition", "sample", "pairs"}

// knownVariants are the variants that need only be named.
var knownVariants = map[string]string{
	"one-thread": "{hitucc} --threads 1",
	"portable":   "env GODEBUG=cpu.avx2=off {hitucc}",
	"pairs":      "{hitucc} --strategy pairs",
	"sample":     "{hitucc} --strategy sample",
	"partition":  "{hitucc} --strategy partition",
	"mpirun":     "mpirun -np 2 --bind-to none {hitucc}",
}

// A form is a way to rewrite a table that keeps its number of keys.
type form struct {
	name    string
	rewrite func(*encode.Table) records // nil leaves the table as it is
	// allVariants runs every variant on it, and not the default alone.
	allVariants bool
}

var (
	asGiven      = form{name: "given", allVariants: true}
	shuffledForm = form{name: "shuffled", rewrite: scrambled, allVariants: true}
	onceForm     = form{name: "x1", rewrite: repeated(1)}
	tenfoldForm  = form{name: "x10", rewrite: repeated(10)}
)

type variant struct {
	name    string
	command template
}

// comparison is the plan and the results of bench compare.
type comparison struct {
	*benchmark
	variants    []variant // the default first
	peer        template  // nil for none
	peerTimeout time.Duration
	phases      bool
	forms       []form
	tables      []tableTrials
}

// tableTrials are all trials on the forms of one table.
type tableTrials struct {
	name   string
	trials map[slot]*trial
}

type slot struct{ form, command string }

func (t tableTrials) at(f form, command string) *trial { return t.trials[slot{f.name, command}] }

func compareCommand() *cli.Command {
	known := strings.Join(slices.Sorted(maps.Keys(knownVariants)), ", ")
	return &cli.Command{
		Name:      "compare",
		Usage:     "time hitucc, its variants and a peer on tables",
		ArgsUsage: "[TABLE or FOLDER]...",
		Flags: append(benchmarkFlags("build/compare", 500_000),
			&cli.StringFlag{Name: "peer", Usage: "the peer's command `TEMPLATE`, with {table} and, unless it prints its keys, {out}"},
			&cli.DurationFlag{Name: "peer-timeout", Usage: "stop a run of the peer that takes longer than this"},
			&cli.StringSliceFlag{Name: "variant", Usage: "also time one of " + known + ", or `NAME=TEMPLATE` with {hitucc}; repeatable"},
			&cli.BoolFlag{Name: "phases", Usage: "run hitucc with --stats, and report its strategy and time by phase"},
			&cli.BoolFlag{Name: "shuffle", Usage: "also time each table with rows shuffled and columns reversed"},
			&cli.BoolFlag{Name: "tenfold", Usage: "also time each table with ten times the rows"},
		),
		Action: func(c *cli.Context) error { return inBenchmark(c, compare) },
	}
}

func compare(flags *cli.Context, s *benchmark) error {
	c, err := planComparison(flags, s)
	if err != nil {
		return err
	}
	sources, err := findSources(flags.Args().Slice(), tallTable, mediumTable, wideTable)
	if err != nil {
		return err
	}
	for _, from := range sources {
		s.logf("%s", from.name)
		table, err := c.runTable(from)
		if err != nil {
			err = fmt.Errorf("%s: %w", from.name, err)
			if len(c.tables) > 0 {
				err = errors.Join(err, c.report().write(s, flags.App.Writer, err))
			}
			return err
		}
		c.tables = append(c.tables, table)
	}
	return c.report().write(s, flags.App.Writer, nil)
}

func planComparison(flags *cli.Context, s *benchmark) (*comparison, error) {
	c := &comparison{benchmark: s, forms: []form{asGiven}, phases: flags.Bool("phases"), peerTimeout: flags.Duration("peer-timeout")}
	ending := s.resultFlags()
	if c.phases {
		ending = append(ending, "--stats", "{stats}")
	}
	for _, text := range append([]string{defaultName + "={hitucc}"}, flags.StringSlice("variant")...) {
		name, command, own := strings.Cut(text, "=")
		if !own {
			command = knownVariants[name]
		}
		words, err := parseTemplate(command)
		if err != nil {
			return nil, err
		}
		if !words.has("{hitucc}") {
			return nil, fault.Inputf("--variant %q is neither a known variant nor NAME=TEMPLATE with {hitucc}; see --help", text)
		}
		if name == peerName || c.hasVariant(name) {
			return nil, fault.Inputf("--variant %q: that name is taken", name)
		}
		c.variants = append(c.variants, variant{name, slices.Concat(words, ending, template{"{table}"})})
	}
	if text := flags.String("peer"); text != "" {
		var err error
		if c.peer, err = parseTemplate(text); err != nil {
			return nil, err
		}
		if !c.peer.has("{table}") {
			return nil, fault.Inputf("--peer %q lacks {table}, which stands for the table's path", text)
		}
	}
	if flags.Bool("shuffle") {
		c.forms = append(c.forms, shuffledForm)
	}
	if flags.Bool("tenfold") {
		c.forms = append(c.forms, onceForm, tenfoldForm)
	}
	return c, nil
}

func (c *comparison) hasVariant(name string) bool {
	return slices.ContainsFunc(c.variants, func(v variant) bool { return v.name == name })
}

func (c *comparison) runTable(from benchTable) (tableTrials, error) {
	table := tableTrials{name: from.name, trials: map[slot]*trial{}}
	given, err := c.plainFile(from, "table")
	if err == nil {
		// With the table in the page cache, the first command pays no more than the others.
		err = copyFile(io.Discard, given)
	}
	if err != nil {
		return table, err
	}
	var trials []*trial
	for _, f := range c.forms {
		path, suffix, variants := given, "", c.variants
		if f.rewrite != nil {
			suffix = ", " + f.name
			if path, err = c.rewrite(given, f.name, f.rewrite); err != nil {
				return table, err
			}
		}
		if !f.allVariants {
			variants = variants[:1]
		}
		for _, v := range variants {
			t := &trial{name: v.name + suffix, command: v.command, table: path, timeout: c.timeout, optional: slices.Contains(strategies, v.name)}
			trials, table.trials[slot{f.name, v.name}] = append(trials, t), t
		}
	}
	if c.peer != nil {
		t := &trial{name: peerName, command: c.peer, table: given, timeout: c.peerTimeout}
		trials, table.trials[slot{asGiven.name, peerName}] = append(trials, t), t
	}
	if err := c.alternate(trials); err != nil {
		return table, err
	}
	return table, agree(trials)
}
