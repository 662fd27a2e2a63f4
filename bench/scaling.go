package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/engine"
)

const (
	localLauncher = "mpirun --oversubscribe --bind-to none -np {ranks}"
	slurmLauncher = "srun --ntasks={ranks} --cpus-per-task={threads}"
)

// sweep is the plan of bench scaling.
type sweep struct {
	*benchmark
	launcher  template
	flags     template
	ranks     []int // ascending
	threads   int
	batches   []int
	bandwidth float64 // bytes a second
	table     string
	report    *report

	// whole holds the trials on the whole table, whose counts must agree.
	whole []*trial
	// strategy is the one that the most ranks take on the whole table, once that is known.
	strategy engine.Strategy
}

// studies each add their sections to the report.
var studies = map[string]func(*sweep) error{
	"strong":   (*sweep).strong,
	"weak":     (*sweep).weak,
	"schedule": (*sweep).schedule,
}

func scalingCommand() *cli.Command {
	return &cli.Command{
		Name:      "scaling",
		Usage:     "time hitucc over rank counts, locally or through SLURM",
		ArgsUsage: "[TABLE]",
		Flags: append(benchmarkFlags("build/scaling"),
			&cli.StringFlag{Name: "ranks", Value: "1,2,4", Usage: "the `LIST` of rank counts"},
			&cli.IntFlag{Name: "threads", Value: 1, Usage: "threads of each rank"},
			&cli.StringFlag{Name: "launcher", Usage: "the `TEMPLATE` that starts {ranks} ranks of {threads} threads", DefaultText: "srun in a SLURM job, else mpirun"},
			&cli.StringFlag{Name: "flags", Usage: "further flags for hitucc"},
			&cli.StringFlag{Name: "studies", Value: "strong,weak,schedule", Usage: "the `LIST` of studies to run"},
			&cli.StringFlag{Name: "batches", Usage: "the `LIST` of batch counts in the schedule study", DefaultText: "four, from about one task a rank"},
			&cli.Float64Flag{Name: "bandwidth", Value: 1000, Usage: "`MB` a second that the projection assumes a rank can move"},
		),
		Action: func(c *cli.Context) error { return inBenchmark(c, scale) },
	}
}

func scale(flags *cli.Context, s *benchmark) error {
	w, err := planSweep(flags, s)
	if err != nil {
		return err
	}
	chosen := strings.Split(flags.String("studies"), ",")
	for _, name := range chosen {
		if studies[name] == nil {
			return fault.Inputf("--studies: %q is none of strong, weak and schedule", name)
		}
	}
	sources, err := findSources(flags.Args().Slice(), mediumTable)
	if err != nil {
		return err
	}
	if len(sources) != 1 {
		return fault.Inputf("scaling takes one table, not %d", len(sources))
	}
	if w.table, err = s.plainFile(sources[0]); err != nil {
		return err
	}
	w.report = &report{title: "Scaling", facts: []string{"table: " + sources[0].name, "each run: " + w.command().String()}}
	for _, name := range chosen {
		s.logf("%s", name)
		if err = studies[name](w); err != nil {
			break
		}
	}
	if len(w.report.sections) == 0 {
		return err
	}
	return errors.Join(err, w.report.write(s, flags.App.Writer, err))
}

func planSweep(flags *cli.Context, s *benchmark) (*sweep, error) {
	w := &sweep{benchmark: s, threads: flags.Int("threads"), bandwidth: 1e6 * flags.Float64("bandwidth")}
	if w.threads < 1 || w.bandwidth <= 0 {
		return nil, fault.Inputf("--threads and --bandwidth must be above 0")
	}
	launcher := flags.String("launcher")
	if launcher == "" {
		launcher = localLauncher
		if os.Getenv("SLURM_JOB_ID") != "" {
			launcher = slurmLauncher
		}
	}
	var err error
	if w.launcher, err = parseTemplate(launcher); err != nil {
		return nil, err
	}
	if !w.launcher.has("{ranks}") {
		return nil, fault.Inputf("--launcher %q lacks {ranks}, which stands for the rank count", launcher)
	}
	if w.flags, err = parseTemplate(flags.String("flags")); err != nil {
		return nil, err
	}
	if w.ranks, err = parseCounts(flags, "ranks"); err != nil {
		return nil, err
	}
	if flags.IsSet("batches") {
		w.batches, err = parseCounts(flags, "batches")
		return w, err
	}
	// k batches make k(k+1)/2 tasks.
	fewest := int(math.Ceil(math.Sqrt(float64(2 * w.mostRanks()))))
	w.batches = []int{fewest, 2 * fewest, 4 * fewest, 8 * fewest}
	return w, nil
}

// parseCounts returns the distinct numbers of a list, ascending.
func parseCounts(flags *cli.Context, name string) ([]int, error) {
	var counts []int
	for text := range strings.SplitSeq(flags.String(name), ",") {
		count, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || count < 1 {
			return nil, fault.Inputf("--%s: %q is not a count; write a list such as 1,2,4", name, text)
		}
		counts = append(counts, count)
	}
	slices.Sort(counts)
	return slices.Compact(counts), nil
}

func (w *sweep) mostRanks() int { return w.ranks[len(w.ranks)-1] }

func (w *sweep) command(flags ...string) template {
	return slices.Concat(w.launcher, template{"{hitucc}", "--threads", "{threads}"}, w.flags, flags,
		w.resultFlags(), template{"--stats", "{stats}", "{table}"})
}

func (w *sweep) trial(ranks int, table string, flags ...string) *trial {
	return &trial{
		name:    strings.Join(append([]string{"ranks", strconv.Itoa(ranks)}, flags...), " "),
		command: w.command(flags...), table: table, timeout: w.timeout,
		values: []string{"{ranks}", strconv.Itoa(ranks), "{threads}", strconv.Itoa(w.threads)},
	}
}

// medians runs the trials, which must have these rank counts, and returns the median run of each.
func (w *sweep) medians(trials []*trial, ranks []int) ([]run, error) {
	if err := w.alternate(trials); err != nil {
		return nil, err
	}
	var runs []run
	for i, t := range trials {
		if !t.finished() {
			return nil, fmt.Errorf("%s took over %v; raise --timeout", t.name, t.timeout)
		}
		if got := t.median().ranks(); got != ranks[i] {
			return nil, fmt.Errorf("%s ran as %d ranks; check --launcher", t.name, got)
		}
		if t.table == w.table {
			w.whole = append(w.whole, t)
		}
		runs = append(runs, t.median())
	}
	return runs, agree(w.whole)
}

// strong runs the whole table on each rank count.
func (w *sweep) strong() error {
	var trials []*trial
	for _, ranks := range w.ranks {
		trials = append(trials, w.trial(ranks, w.table))
	}
	runs, err := w.medians(trials, w.ranks)
	if err != nil {
		return err
	}
	w.strategy = runs[len(runs)-1].stats.Strategy
	reportStrong(w.report, runs)
	reportCPU(w.report, runs)
	if len(runs) > 1 {
		reportProjection(w.report, runs[0], runs[len(runs)-1], w.threads, w.bandwidth)
	}
	return nil
}

// weak gives the most ranks the whole table, and fewer ranks a sample that is
// as much work for each. The work of pairs grows with the square of the rows.
func (w *sweep) weak() error {
	if w.strategy == "" {
		runs, err := w.medians([]*trial{w.trial(w.mostRanks(), w.table)}, []int{w.mostRanks()})
		if err != nil {
			return err
		}
		w.strategy = runs[0].stats.Strategy
	}
	exponent := 1.0
	if w.strategy == engine.StrategyPairs {
		exponent = 0.5
	}
	var trials []*trial
	rows := make([]int, len(w.ranks))
	for i, ranks := range w.ranks {
		share := math.Pow(float64(ranks)/float64(w.mostRanks()), exponent)
		path, err := w.rewrite(w.table, "weak-"+strconv.Itoa(ranks), func(t *encode.Table) records {
			rows[i] = int(math.Round(share * float64(t.Rows)))
			return sampled(t, rows[i])
		})
		if err != nil {
			return err
		}
		trials = append(trials, w.trial(ranks, path, "--strategy", string(w.strategy)))
	}
	runs, err := w.medians(trials, w.ranks)
	if err == nil {
		reportWeak(w.report, runs, rows)
	}
	return err
}

// schedule runs pairs on the most ranks, by batch count, with the greedy and the plain schedule.
func (w *sweep) schedule() error {
	var greedy, plain []*trial
	for _, batches := range w.batches {
		flags := []string{"--strategy", string(engine.StrategyPairs), "--batches", strconv.Itoa(batches)}
		greedy = append(greedy, w.trial(w.mostRanks(), w.table, flags...))
		plain = append(plain, w.trial(w.mostRanks(), w.table, append(flags, "--plain-schedule")...))
	}
	trials := slices.Concat(greedy, plain)
	runs, err := w.medians(trials, slices.Repeat([]int{w.mostRanks()}, len(trials)))
	if err == nil {
		reportSchedule(w.report, runs[:len(greedy)], runs[len(greedy):])
	}
	return err
}
