package main

// The projection is Amdahl's law, fitted to the counters of the runs with the
// fewest and the most ranks. It uses CPU time, so those ranks may share cores.
//
// In each shared phase the summed working CPU of p ranks is taken to be
// divided + p·repeated, and the busiest rank to stay as many seconds above the
// mean as it was with the most ranks. The rest does not shrink: start-up,
// reading and writing as measured with the fewest ranks, and the bytes that the
// busiest link carried with the most. Latency, and a start-up that grows with
// the job, are left out, so real times may well be longer.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"hitucc/internal/engine"
)

var projectedCores = []int{128, 1024}

// A term is one part of a projected time.
type term struct {
	name    string
	seconds float64
}

// project returns the parts of the time on so many cores. The first is the
// work that is divided among them, and the others do not shrink.
func project(few, many run, threads, cores int, bandwidth float64) []term {
	var divided, repeated, excess float64
	for _, phase := range sharedPhases {
		low, high := few.working(phase), many.working(phase)
		each := min(max(0, (high.sum-low.sum)/float64(many.ranks()-few.ranks())), low.mean)
		divided += low.sum - each*float64(few.ranks())
		repeated += each
		excess += high.most - high.mean
	}
	return []term{
		{"divided work", divided / float64(cores)},
		{"work on every rank", repeated / float64(threads)},
		{"imbalance", excess / float64(threads)},
		{"transfer", max(many.sent().most, many.received().most) / bandwidth},
		{"start-up", few.startUp()},
		{"reading", few.stats.Seconds[engine.PhaseRead]},
		{"writing", few.stats.Seconds[engine.PhaseWrite]},
	}
}

func reportProjection(to *report, few, many run, threads int, bandwidth float64) {
	s := sheet{
		name: "projection", title: "Projection to real cores (not measured)",
		note: fmt.Sprintf("A projection from the CPU counters of %d and %d ranks, at an assumed %g MB/s a rank. "+
			"It leaves out latency and the slower start of a large job, so real times may well be longer. "+
			"The limit is the largest part that more cores do not shrink.", few.ranks(), many.ranks(), bandwidth/1e6),
		header: []string{"projected cores", "whole s", "speed-up", "limit"},
	}
	c := chart{name: "projection", title: "Projected time (not measured)", axis: "cores", unit: "seconds", draw: drawStacks}
	for row, cores := range projectedCores {
		terms, whole := project(few, many, threads, cores, bandwidth), 0.0
		for i, t := range terms {
			if row == 0 {
				c.series = append(c.series, series{name: t.name})
			}
			c.series[i].values = append(c.series[i].values, t.seconds)
			whole += t.seconds
		}
		limit := slices.MaxFunc(terms[1:], func(a, b term) int { return cmp.Compare(a.seconds, b.seconds) })
		c.labels = append(c.labels, strconv.Itoa(cores))
		s.rows = append(s.rows, []string{strconv.Itoa(cores), figure(whole), figure(few.seconds / whole), limit.name})
	}
	s.addColumns("s", c.series)
	to.add(s, c)
}
