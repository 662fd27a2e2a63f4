package engine

import (
	"os"
	"runtime"
	"time"

	"hitucc/collective"
	"hitucc/internal/base/cputime"
	"hitucc/internal/spread"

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
	// The rest is of StrategyPartition. Moved rows went to a part, on this rank or another.
	Passes       int64 `json:"passes,omitempty"`
	RowsMoved    int64 `json:"rows_moved,omitempty"`
	BytesMoved   int64 `json:"bytes_moved,omitempty"`
	BytesSpilled int64 `json:"bytes_spilled,omitempty"`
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

// meter books one rank's time to the phases.
type meter struct {
	comm    *collective.Comm
	stats   RankStats
	seconds map[Phase]float64
	shared  bool            // all ranks read the table
	moved   *spread.Workers // if rows were divided

	wall            time.Time
	process, worked time.Duration
}

func newMeter(c *collective.Comm, threads int) *meter {
	m := &meter{comm: c, seconds: map[Phase]float64{}, wall: time.Now()}
	m.stats = RankStats{
		Rank: c.Rank(), Threads: threads,
		WorkingSeconds: map[Phase]float64{}, WaitingSeconds: map[Phase]float64{},
	}
	m.stats.Host, _ = os.Hostname() // the statistics can do without
	m.process, m.worked = cputime.Process(), cputime.Worked()
	for _, phase := range []Phase{PhaseRead, PhaseSets, PhaseSearch} {
		m.book(phase)
	}
	return m
}

// book adds the time since the last call to a phase.
func (m *meter) book(phase Phase) {
	now, process, worked := time.Now(), cputime.Process(), cputime.Worked()
	all, working := process-m.process, worked-m.worked
	if m.comm.Size() == 1 || m.comm.Rank() == 0 && phase == PhaseRead && !m.shared {
		working = all // there is nobody to wait for
	}
	m.seconds[phase] += now.Sub(m.wall).Seconds()
	m.stats.WorkingSeconds[phase] += working.Seconds()
	m.stats.WaitingSeconds[phase] += max(0, all-working).Seconds()
	m.wall, m.process, m.worked = now, process, worked
}

func (m *meter) total() RankStats {
	m.stats.ReadUsage()
	m.stats.BytesSent, m.stats.BytesReceived = m.comm.Traffic()
	if w := m.moved; w != nil {
		m.stats.Passes, m.stats.RowsMoved, m.stats.BytesMoved, m.stats.BytesSpilled = w.Shuffles, w.RowsMoved, w.BytesMoved, w.BytesSpilled
	}
	return m.stats
}
