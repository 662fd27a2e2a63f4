package main

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"hitucc/internal/engine"
)

// written returns the folder of a report.
func written(t *testing.T, r *report) string {
	s := &benchmark{out: t.TempDir()}
	must(t, r.write(s, new(strings.Builder), nil))
	return s.out
}

func took(seconds ...float64) *trial {
	t := &trial{timedOut: len(seconds) == 0}
	for _, s := range seconds {
		t.runs = append(t.runs, run{seconds: s, peakMB: 10 * s})
	}
	return t
}

func TestComparisonFigures(t *testing.T) {
	c := &comparison{peer: template{"peer"}, forms: []form{asGiven}, variants: []variant{{name: defaultName}, {name: pairsName}, {name: sampleName}}}
	for _, trials := range [][]*trial{
		{took(1, 2, 9), took(4), took(1), took(4)},
		{took(3), took(), took(2), took(24)},
	} {
		table := tableTrials{name: "t", trials: map[slot]*trial{}}
		for i, name := range c.commands() {
			table.trials[slot{asGiven.name, name}] = trials[i]
		}
		c.tables = append(c.tables, table)
	}
	out := written(t, c.report())
	wantCells(t, out, "ratios", "default", "2.00,8.00,4.00")
	wantCells(t, out, "ratios", "pairs", "1.00,,")
	wantCells(t, out, "memory", "default", "90.0,30.0")
	wantCells(t, out, "variants", "default / better strategy", "2.00,1.50,1.73")
}

// modelRun is a run whose phase 1 has 1024 s of work to divide, 1 s more on
// every rank, and 8 s more on rank 0; it starts in 2 s and reads for 3.
func modelRun(ranks int) run {
	each := 1024/float64(ranks) + 1
	r := run{seconds: 2 + 3 + each + 8}
	r.stats.Seconds = map[engine.Phase]float64{engine.PhaseRead: 3, engine.PhaseSets: each + 8}
	for range ranks {
		r.stats.Ranks = append(r.stats.Ranks, engine.RankStats{
			WorkingSeconds: map[engine.Phase]float64{engine.PhaseSets: each},
			WaitingSeconds: map[engine.Phase]float64{engine.PhaseSets: 0.5},
			BytesSent:      1e6,
		})
	}
	r.stats.Ranks[0].WorkingSeconds[engine.PhaseSets] += 8
	return r
}

func TestScalingFigures(t *testing.T) {
	runs := []run{modelRun(1), modelRun(64)}
	var r report
	reportStrong(&r, runs)
	reportCPU(&r, runs)
	reportProjection(&r, runs[0], runs[1], 1, 2e6)
	out := written(t, &r)
	wantCells(t, out, "strong", "start-up s", "2.00,2.00")
	wantCells(t, out, "strong", "phase1 speed-up", "1.00,41.3")    // 1033 / 25
	wantCells(t, out, "strong", "phase1 efficiency", "1.00,0.646") // that / 64
	wantCells(t, out, "cpu", "busiest / mean", "1.00,1.46,,")      // 25 / 17.125
	wantCells(t, out, "cpu", "working / that of 1", "1.00,1.06,,") // 1096 / 1033
	wantCells(t, out, "cpu", "waiting s", "0.500,32.0,0,0")
	// The model's own times are 22 and 15 s, and its bytes take half a second.
	wantCells(t, out, "projection", "whole s", "22.4,15.4")
	wantCells(t, out, "projection", "limit", "imbalance,imbalance")
}

func TestPeakMemoryIsTheCommandsOwn(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux hands a peak down to children")
	}
	const megabytes = 200
	runtime.KeepAlive(slices.Repeat([]byte{1}, megabytes<<20))
	r, err := execute(t.Context(), []string{"true"}, os.DevNull, 0)
	must(t, err)
	if r.peakMB <= 0 || r.peakMB >= megabytes {
		t.Errorf("true took %.0f MB", r.peakMB)
	}
}

func TestCountLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keys")
	for text, want := range map[string]string{"": "0", "\n": "1", "0 1\n2": "2", strings.Repeat("1 2\n", 50000): "50000"} {
		must(t, os.WriteFile(path, []byte(text), 0o666))
		if got, err := countLines(path); got != want || err != nil {
			t.Errorf("%.20q: got %s, %v; want %s", text, got, err, want)
		}
	}
}
