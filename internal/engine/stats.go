package engine

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// Stats is the times and counters of a run. Its JSON names are a promise.
type Stats struct {
	Version        int      `json:"version"`
	Strategy       Strategy `json:"strategy"`
	Batches        int      `json:"batches"`
	Rounds         int      `json:"rounds"`
	DifferenceSets int      `json:"difference_sets"`
	// Seconds is each phase's wall time on rank 0.
	Seconds map[Phase]float64 `json:"seconds"`
	Ranks   []RankStats       `json:"ranks"`
}

// StatsVersion is Stats.Version in this release.
const StatsVersion = 1

// RankStats is what one rank did.
type RankStats struct {
	Rank       int     `json:"rank"`
	Host       string  `json:"host"`
	Threads    int     `json:"threads"`
	CPUSeconds float64 `json:"cpu_seconds"`
	// WorkingSeconds is the CPU time spent on the table and the search, and
	// WaitingSeconds all else. A run of one rank never waits.
	WorkingSeconds  map[Phase]float64 `json:"working_cpu_seconds"`
	WaitingSeconds  map[Phase]float64 `json:"waiting_cpu_seconds"`
	Pairs           int64             `json:"pairs"`
	SearchNodes     int64             `json:"search_nodes"`
	Checks          int64             `json:"checks"`
	BytesSent       int64             `json:"bytes_sent"`
	BytesReceived   int64             `json:"bytes_received"`
	StealsTried     int64             `json:"steals_tried"`
	StealsWon       int64             `json:"steals_won"`
	PeakMemoryBytes int64             `json:"peak_memory_bytes"`
}

// ReadUsage sets CPUSeconds and PeakMemoryBytes to those of this process so far.
func (s *RankStats) ReadUsage() {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // fails only for a bad argument
	s.CPUSeconds = time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
	if s.PeakMemoryBytes = usage.Maxrss; runtime.GOOS != "darwin" {
		s.PeakMemoryBytes *= 1024
	}
}
