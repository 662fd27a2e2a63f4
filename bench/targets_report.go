package main

import (
	"fmt"
	"math"
	"slices"
)

// A rank should hold no more than a fixed part, and so many times its share of the file.
const (
	allowedBytes  = 150e6
	allowedShares = 3
)

var (
	peakGauge    = gauge{"peak MB", func(r run) float64 { return r.spread(peakBytes).most / 1e6 }}
	passesGauge  = gauge{"passes", func(r run) float64 { return r.spread(passes).most }}
	spilledGauge = gauge{"MB spilled", func(r run) float64 { return r.spread(bytesSpilled).sum / 1e6 }}
)

func reportOneRank(to *report, trials []*trial) {
	s := sheet{
		name: "one-rank", title: "Strategies on one rank", header: []string{"command", "outcome", "s", "s / fastest"},
		note: fmt.Sprintf("A forced strategy is stopped at %g times the fastest time before it.", rivalPatience),
	}
	for _, t := range trials {
		s.rows = append(s.rows, append([]string{t.name, t.outcome()}, figures(t.seconds(), t.seconds()/fastest(trials).seconds)...))
	}
	to.add(s)
}

func reportShares(to *report, runs []run, best run, table tableFile) {
	s := runSheet("shares", "Each rank's share", fmt.Sprintf("Against the fastest run on the fewest ranks: %s on %d, with %s s by the clock and %s s of CPU. "+
		"The busiest rank's working CPU is that of all phases, reading included. The peak is the highest of any rank, "+
		"which is allowed %g MB plus %d times its share of the file.",
		best.stats.Strategy, best.ranks(), figure(best.seconds), figure(best.spread(allWork).most), allowedBytes/1e6, allowedShares), runs)
	busiest := func(r run) float64 { return r.spread(allWork).most }
	allowed := func(r run) float64 {
		return (allowedBytes + allowedShares*float64(table.bytes)/float64(r.ranks())) / 1e6
	}
	s.addColumns("", readAll(runs,
		gauge{"clock speed-up", func(r run) float64 { return best.seconds / r.seconds }},
		gauge{"busiest CPU s", busiest},
		gauge{"busiest / fastest run", func(r run) float64 { return busiest(r) / busiest(best) }},
		gauge{"fastest run / busiest", func(r run) float64 { return busiest(best) / busiest(r) }},
		peakGauge,
		gauge{"peak / allowed", func(r run) float64 { return peakGauge.read(r) / allowed(r) }},
		passesGauge,
		gauge{"moved / rows", func(r run) float64 { return r.spread(rowsMoved).sum / float64(table.rows) }},
		spilledGauge))
	to.add(s)
}

func reportGrowth(to *report, runs []run, tables []tableFile) {
	s := runSheet("rows", "More rows", "The same command on a smaller table and on the whole one. Growth is against the first row.", runs)
	s.insertRows(tables[0].rows, tables[1].rows)
	growth := func(g gauge) gauge {
		return gauge{g.name + " growth", func(r run) float64 { return g.read(r) / g.read(runs[0]) }}
	}
	s.addColumns("", []series{{"rows growth", []float64{1, float64(tables[1].rows) / float64(tables[0].rows)}}})
	s.addColumns("s", readAll(runs, wholeGauge))
	s.addColumns("", readAll(runs, growth(wholeGauge),
		growth(gauge{"less start-up", func(r run) float64 { return r.seconds - r.startUp() }}), peakGauge, passesGauge, spilledGauge))
	to.add(s)
}

func reportBounded(to *report, free run, trials []*trial, bounds []int) {
	gauges := []gauge{
		{"whole s", wholeGauge.read}, {"s / without bound", func(r run) float64 { return r.seconds / free.seconds }},
		passesGauge, spilledGauge, peakGauge,
	}
	s := sheet{
		name: "memory", title: "Bounded memory", header: []string{"bound MB", "outcome"},
		note: fmt.Sprintf("Ranks: %d. The first row is the run without --memory. The peak is the highest of any rank.", free.ranks()),
	}
	for _, g := range gauges {
		s.header = append(s.header, g.name)
	}
	s.header = append(s.header, "peak / bound")
	add := func(t *trial, megabytes float64) {
		values := slices.Repeat([]float64{math.NaN()}, len(gauges)+1)
		if t.finished() {
			for i, g := range gauges {
				values[i] = g.read(t.median())
			}
			values[len(gauges)] = peakGauge.read(t.median()) / megabytes
		}
		s.rows = append(s.rows, append([]string{figure(megabytes), t.outcome()}, figures(values...)...))
	}
	add(&trial{runs: []run{free}}, math.NaN())
	for i, t := range trials {
		add(t, float64(bounds[i])/1e6)
	}
	to.add(s)
}
