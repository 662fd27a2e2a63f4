package main

import "hitucc/internal/engine"

// sharedPhases are those in which all ranks work.
var sharedPhases = []engine.Phase{engine.PhaseSets, engine.PhaseSearch}

func (r run) ranks() int { return len(r.stats.Ranks) }

// startUp returns the seconds outside all phases: the launcher, and starting and ending MPI.
func (r run) startUp() float64 {
	rest := r.seconds
	for _, seconds := range r.stats.Seconds {
		rest -= seconds
	}
	return max(rest, 0)
}

// spread is one counter over all ranks.
type spread struct{ sum, mean, most float64 }

func (r run) spread(counter func(engine.RankStats) float64) spread {
	var s spread
	for _, rank := range r.stats.Ranks {
		s.sum, s.most = s.sum+counter(rank), max(s.most, counter(rank))
	}
	s.mean = s.sum / float64(r.ranks())
	return s
}

func (r run) working(phase engine.Phase) spread {
	return r.spread(func(rank engine.RankStats) float64 { return rank.WorkingSeconds[phase] })
}

func (r run) waiting(phase engine.Phase) spread {
	return r.spread(func(rank engine.RankStats) float64 { return rank.WaitingSeconds[phase] })
}

func (r run) sent() spread {
	return r.spread(func(rank engine.RankStats) float64 { return float64(rank.BytesSent) })
}

func (r run) received() spread {
	return r.spread(func(rank engine.RankStats) float64 { return float64(rank.BytesReceived) })
}
