package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"hitucc/internal/engine"
)

var projectedCores = []int{128, 1024}

func reportProjection(to *report, m model, c cluster) {
	s := sheet{
		name: "projection", title: "Projection to real cores (not measured)",
		note: fmt.Sprintf("A projection from the counters of %s on %d and %d ranks. It assumes nodes of %d cores and %s, "+
			"each with %g MB/s of network and %g MB/s of local disk, and %g MB/s from the file system in all. "+
			"It leaves out latency, start-up, and the further pivots of a taller table, so real times may well be longer. "+
			"The limit is what the largest part waits for.", m.many.stats.Strategy, m.few.ranks(), m.many.ranks(),
			c.nodeCores, humanize.IBytes(uint64(c.nodeMemory)), c.network/1e6, c.disk/1e6, c.files/1e6),
		header: []string{"table", "projected cores", "whole s", "limit"},
	}
	charts := []chart{s.addProjection("projection", m, c, m.table.bytes)}
	if m.many.stats.Strategy == engine.StrategyPartition {
		charts = append(charts, s.addProjection("projection-tall", m, c, c.tallBytes))
	} else {
		s.note += " Only partition divides the rows, so no taller table is projected."
	}
	for _, part := range charts[0].series {
		s.header = append(s.header, part.name+" s")
	}
	to.add(s, charts...)
}

// addProjection adds the rows for a table of so many bytes, and returns their chart.
func (s *sheet) addProjection(name string, m model, c cluster, bytes int) chart {
	size := humanize.Bytes(uint64(bytes))
	stacks := chart{name: name, title: "Projected time for " + size + " (not measured)", axis: "cores", unit: "seconds", draw: drawStacks}
	for row, cores := range projectedCores {
		terms, whole := m.project(c, cores, float64(bytes)/float64(m.table.bytes)), 0.0
		var parts []float64
		for i, t := range terms {
			if row == 0 {
				stacks.series = append(stacks.series, series{name: t.name})
			}
			stacks.series[i].values = append(stacks.series[i].values, t.seconds)
			parts, whole = append(parts, t.seconds), whole+t.seconds
		}
		largest := slices.MaxFunc(terms, func(a, b term) int { return cmp.Compare(a.seconds, b.seconds) })
		stacks.labels = append(stacks.labels, strconv.Itoa(cores))
		s.rows = append(s.rows, append([]string{size, strconv.Itoa(cores), figure(whole), largest.limit}, figures(parts...)...))
	}
	return stacks
}
