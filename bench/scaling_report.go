package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hitucc/internal/engine"
)

// A gauge reads one figure off a run.
type gauge struct {
	name string
	read func(run) float64
}

func phaseGauge(phase engine.Phase) gauge {
	return gauge{string(phase), func(r run) float64 { return r.stats.Seconds[phase] }}
}

var (
	wholeGauge = gauge{"whole", func(r run) float64 { return r.seconds }}
	// partGauges add up to the whole.
	partGauges = []gauge{
		{"start-up", run.startUp},
		phaseGauge(engine.PhaseRead), phaseGauge(engine.PhaseSets), phaseGauge(engine.PhaseSearch), phaseGauge(engine.PhaseWrite),
	}
	// scaledGauges are those that more ranks can lower.
	scaledGauges = []gauge{wholeGauge, phaseGauge(engine.PhaseRead), phaseGauge(engine.PhaseSets), phaseGauge(engine.PhaseSearch)}
)

func readAll(runs []run, gauges ...gauge) []series {
	var all []series
	for _, g := range gauges {
		s := series{name: g.name}
		for _, r := range runs {
			s.values = append(s.values, g.read(r))
		}
		all = append(all, s)
	}
	return all
}

// speedUps returns the first run's times over each run's, divided by what is ideal for that run.
func speedUps(runs []run, ideal []float64) []series {
	all := readAll(runs, scaledGauges...)
	for _, s := range all {
		first := s.values[0]
		for i := range s.values {
			s.values[i] = first / s.values[i] / ideal[i]
		}
	}
	return all
}

// addColumns gives a sheet one column for each series.
func (s *sheet) addColumns(unit string, all []series) {
	for _, column := range all {
		s.header = append(s.header, strings.TrimSpace(column.name+" "+unit))
		for i, value := range column.values {
			s.rows[i] = append(s.rows[i], figure(value))
		}
	}
}

// insertRows gives a sheet of runs a second column, with the rows of each one's table.
func (s *sheet) insertRows(rows ...int) {
	s.header = slices.Insert(s.header, 1, "rows")
	for i := range s.rows {
		s.rows[i] = slices.Insert(s.rows[i], 1, strconv.Itoa(rows[i]))
	}
}

// runSheet begins a sheet with a row for each run.
func runSheet(name, title, note string, runs []run) sheet {
	s := sheet{name: name, title: title, note: note, header: []string{"ranks", "strategy", "keys"}}
	for _, r := range runs {
		s.rows = append(s.rows, []string{strconv.Itoa(r.ranks()), string(r.stats.Strategy), r.keys})
	}
	return s
}

// timeSheet begins a sheet with a row of times for each run.
func timeSheet(name, title, note string, runs []run) sheet {
	s := runSheet(name, title, note, runs)
	s.addColumns("s", readAll(runs, append([]gauge{wholeGauge}, partGauges...)...))
	return s
}

// overRanks returns a chart of lines over the runs' rank counts.
func overRanks(name, title, unit string, runs []run, all []series, ideal []float64) chart {
	c := chart{name: name, title: title, axis: "ranks", unit: unit, series: all, ideal: ideal, draw: drawLines}
	for _, r := range runs {
		c.labels = append(c.labels, strconv.Itoa(r.ranks()))
	}
	return c
}

func phaseChart(name, title string, runs []run) chart {
	c := overRanks(name, title, "seconds", runs, readAll(runs, partGauges...), nil)
	c.draw = drawStacks
	return c
}

func ones(count int) []float64 { return slices.Repeat([]float64{1}, count) }

func reportStrong(to *report, runs []run) {
	var ideal []float64
	for _, r := range runs {
		ideal = append(ideal, float64(r.ranks())/float64(runs[0].ranks()))
	}
	speedUp, efficiency := speedUps(runs, ones(len(runs))), speedUps(runs, ideal)
	s := timeSheet("strong", "Strong scaling", "The same table on every rank count, against the first row. "+
		"Where ranks outnumber cores, wall times say nothing of scaling: see the CPU times.", runs)
	s.addColumns("speed-up", speedUp)
	s.addColumns("efficiency", efficiency)
	to.add(s,
		overRanks("speed-up", "Strong scaling: speed-up", "speed-up", runs, speedUp, ideal),
		overRanks("efficiency", "Strong scaling: efficiency", "speed-up / ideal", runs, efficiency, ones(len(runs))),
		phaseChart("phases", "Strong scaling: time by phase", runs))
}

func reportWeak(to *report, runs []run, rows []int) {
	efficiency := speedUps(runs, ones(len(runs)))
	s := timeSheet("weak", "Weak scaling", "The first rows of the table, so that each rank has the same number of row pairs "+
		"(pairs) or rows (sample, partition). The keys change with the rows, so the search does not grow in proportion.", runs)
	s.insertRows(rows...)
	s.addColumns("efficiency", efficiency)
	to.add(s,
		overRanks("weak-efficiency", "Weak scaling: efficiency", "first time / time", runs, efficiency, ones(len(runs))),
		phaseChart("weak-phases", "Weak scaling: time by phase", runs))
}

func reportCPU(to *report, runs []run) {
	s := sheet{
		name: "cpu", title: "CPU time of the ranks",
		note: "Working CPU is that of the workers, and waiting CPU that of the thread that polls and moves messages. " +
			"Unlike wall time, working CPU keeps its meaning where ranks outnumber cores.",
		header: []string{"phase", "ranks"},
	}
	var ratios []gauge
	for _, phase := range sharedPhases {
		busiest := gauge{string(phase) + " busiest / mean", func(r run) float64 { return r.working(phase).most / r.working(phase).mean }}
		sum := gauge{string(phase) + " sum / first", func(r run) float64 { return r.working(phase).sum / runs[0].working(phase).sum }}
		ratios = append(ratios, busiest, sum)
		for _, r := range runs {
			working, waiting := r.working(phase), r.waiting(phase)
			s.rows = append(s.rows, append([]string{string(phase), strconv.Itoa(r.ranks())},
				figures(working.sum, working.most, busiest.read(r), sum.read(r), waiting.sum, waiting.most)...))
		}
	}
	s.header = append(s.header, "working s", "busiest s", "busiest / mean",
		fmt.Sprintf("working / that of %d", runs[0].ranks()), "waiting s", "most waiting s")
	to.add(s, overRanks("cpu", "Working CPU time", "ratio", runs, readAll(runs, ratios...), ones(len(runs))))
}

func reportSchedule(to *report, greedy, plain []run, rows int) {
	s := sheet{
		name: "schedule", title: "Schedule and batch count", header: []string{"batches"},
		note: fmt.Sprintf("The pairs strategy on %d ranks and %d rows. The plain schedule deals tasks to the ranks in turn. "+
			"Bytes are those of the whole run.", greedy[0].ranks(), rows),
	}
	var labels []string
	for _, r := range greedy {
		labels = append(labels, strconv.Itoa(r.stats.Batches))
		s.rows = append(s.rows, []string{strconv.Itoa(r.stats.Batches)})
	}
	both := func(read func(run) float64) []series {
		return append(readAll(greedy, gauge{"greedy", read}), readAll(plain, gauge{"plain", read})...)
	}
	moved := both(func(r run) float64 { return r.spread(bytesSent).sum / 1e6 })
	seconds := both(phaseGauge(engine.PhaseSets).read)
	s.addColumns("MB moved", moved)
	s.addColumns("phase1 s", seconds)
	s.addColumns("busiest / mean", both(func(r run) float64 { return r.working(engine.PhaseSets).most / r.working(engine.PhaseSets).mean }))
	to.add(s,
		chart{name: "schedule-bytes", title: "Bytes moved", axis: "batches", unit: "MB", labels: labels, series: moved, draw: drawLines},
		chart{name: "schedule-seconds", title: "Time of phase 1", axis: "batches", unit: "seconds", labels: labels, series: seconds, draw: drawLines})
}
