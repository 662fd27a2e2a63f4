package main

import (
	"math"
	"slices"
	"strconv"
	"time"

	"hitucc/internal/engine"
)

// studies each add their sections to the report.
var studies = map[string]func(*sweep) error{
	"strong":   (*sweep).strong,
	"weak":     (*sweep).weak,
	"rows":     (*sweep).growth,
	"memory":   (*sweep).bounded,
	"schedule": (*sweep).schedule,
}

// strong runs the whole table on each rank count.
func (w *sweep) strong() error {
	var trials []*trial
	for _, ranks := range w.ranks {
		trials = append(trials, w.trial(ranks, w.table))
	}
	runs, err := w.medians(trials...)
	if err != nil {
		return err
	}
	reportStrong(w.report, runs)
	reportCPU(w.report, runs)
	first := trials[:1]
	if w.ranks[0] == 1 {
		if first, err = w.withRivals(trials[0]); err != nil {
			return err
		}
		reportOneRank(w.report, first)
	}
	reportShares(w.report, runs, fastest(first), w.table)

	// The projection fits one strategy. One rank comes last: it sends nothing, so sending would pass for repeated work.
	many := runs[len(runs)-1]
	if w.ranks[0] == 1 {
		trials = slices.Concat(trials[1:], first)
	}
	for _, t := range trials {
		if t.finished() && t.ranks < many.ranks() && t.median().stats.Strategy == many.stats.Strategy {
			reportProjection(w.report, fitModel(t.median(), many, w.threads, w.table), w.cluster)
			return nil
		}
	}
	w.report.facts = append(w.report.facts, "no projection: it needs two rank counts with the strategy "+string(many.stats.Strategy))
	return nil
}

// rivalPatience is how many times the fastest run's time another strategy gets. One
// that needs more is not the fastest, and pairs would take days on a tall table.
const rivalPatience = 1.25

// withRivals returns a finished trial on one rank, and one for each strategy that it did not take.
func (w *sweep) withRivals(first *trial) ([]*trial, error) {
	trials := []*trial{first}
	for _, strategy := range w.rivals {
		if strategy == string(first.median().stats.Strategy) {
			continue
		}
		t := w.trial(1, w.table, "--strategy", strategy)
		patience := time.Duration(rivalPatience * fastest(trials).seconds * float64(time.Second)).Round(time.Millisecond)
		if t.timeout == 0 || patience < t.timeout {
			t.timeout = patience
		}
		if err := w.attempt(t); err != nil {
			return nil, err
		}
		trials = append(trials, t)
	}
	return trials, nil
}

// weak gives the most ranks the whole table, and fewer ranks so many of its first
// rows that each has as much work. The work of pairs grows with the square of the rows.
func (w *sweep) weak() error {
	whole := w.trial(w.mostRanks(), w.table)
	runs, err := w.medians(whole)
	if err != nil {
		return err
	}
	strategy, exponent := runs[0].stats.Strategy, 1.0
	if strategy == engine.StrategyPairs {
		exponent = 0.5
	}
	var trials []*trial
	var rows []int
	for _, ranks := range w.ranks[:len(w.ranks)-1] {
		share := math.Pow(float64(ranks)/float64(w.mostRanks()), exponent)
		table, err := w.head(w.table, int(math.Round(share*float64(w.table.rows))))
		if err != nil {
			return err
		}
		trials, rows = append(trials, w.trial(ranks, table, "--strategy", string(strategy))), append(rows, table.rows)
	}
	if runs, err = w.medians(append(trials, whole)...); err == nil {
		reportWeak(w.report, runs, append(rows, w.table.rows))
	}
	return err
}

// growth runs the fewest ranks on the table, and on the smaller one or else on its first tenth.
func (w *sweep) growth() (err error) {
	small := w.smaller
	if small.path == "" {
		if small, err = w.head(w.table, w.table.rows/10); err != nil {
			return err
		}
	}
	runs, err := w.medians(w.trial(w.ranks[0], small), w.trial(w.ranks[0], w.table))
	if err == nil {
		reportGrowth(w.report, runs, []tableFile{small, w.table})
	}
	return err
}

// bounded runs the fewest ranks without a bound on their memory, and with each.
func (w *sweep) bounded() error {
	free, err := w.medians(w.trial(w.ranks[0], w.table))
	if err != nil {
		return err
	}
	var trials []*trial
	for _, bound := range w.bounds {
		trials = append(trials, w.trial(w.ranks[0], w.table, "--memory", strconv.Itoa(bound)))
	}
	if err = w.attempt(trials...); err == nil {
		reportBounded(w.report, free[0], trials, w.bounds)
	}
	return err
}

// schedule runs pairs on the most ranks, by batch count, with the greedy and the plain schedule.
func (w *sweep) schedule() error {
	table, err := w.head(w.table, w.scheduleRows)
	if err != nil {
		return err
	}
	var greedy, plain []*trial
	for _, batches := range w.batches {
		flags := []string{"--strategy", string(engine.StrategyPairs), "--batches", strconv.Itoa(batches)}
		greedy = append(greedy, w.trial(w.mostRanks(), table, flags...))
		plain = append(plain, w.trial(w.mostRanks(), table, append(flags, "--plain-schedule")...))
	}
	runs, err := w.medians(slices.Concat(greedy, plain)...)
	if err == nil {
		reportSchedule(w.report, runs[:len(greedy)], runs[len(greedy):], table.rows)
	}
	return err
}
