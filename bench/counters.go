package main

import "hitucc/internal/engine"

// sharedPhases are those in which all ranks can work.
var sharedPhases = []engine.Phase{engine.PhaseRead, engine.PhaseSets, engine.PhaseSearch}

func (r run) ranks() int { return len(r.stats.Ranks) }

// startUp returns the seconds outside all phases: the launcher, and starting and ending MPI.
func (r run) startUp() float64 {
	rest := r.seconds
	for _, seconds := range r.stats.Seconds {
		rest -= seconds
	}
	return max(rest, 0)
}

// A counter reads one figure off a rank.
type counter func(engine.RankStats) float64

func bytesSent(r engine.RankStats) float64     { return float64(r.BytesSent) }
func bytesReceived(r engine.RankStats) float64 { return float64(r.BytesReceived) }
func bytesMoved(r engine.RankStats) float64    { return float64(r.BytesMoved) }
func bytesSpilled(r engine.RankStats) float64  { return float64(r.BytesSpilled) }
func rowsMoved(r engine.RankStats) float64     { return float64(r.RowsMoved) }
func passes(r engine.RankStats) float64        { return float64(r.Passes) }
func peakBytes(r engine.RankStats) float64     { return float64(r.PeakMemoryBytes) }

func allWork(r engine.RankStats) (seconds float64) {
	for _, phase := range sharedPhases {
		seconds += r.WorkingSeconds[phase]
	}
	return seconds
}

func workIn(phase engine.Phase) counter {
	return func(r engine.RankStats) float64 { return r.WorkingSeconds[phase] }
}

// spread is one counter over some ranks.
type spread struct{ sum, mean, most float64 }

func spreadOf(ranks []engine.RankStats, read counter) spread {
	var s spread
	for _, rank := range ranks {
		s.sum, s.most = s.sum+read(rank), max(s.most, read(rank))
	}
	s.mean = s.sum / float64(len(ranks))
	return s
}

func (r run) spread(read counter) spread { return spreadOf(r.stats.Ranks, read) }

func (r run) working(phase engine.Phase) spread { return r.spread(workIn(phase)) }

func (r run) waiting(phase engine.Phase) spread {
	return r.spread(func(rank engine.RankStats) float64 { return rank.WaitingSeconds[phase] })
}
