package engine

import (
	"os"
	"time"

	"hitucc/collective"
	"hitucc/internal/base/cputime"
)

// meter books one rank's time to the phases.
type meter struct {
	comm    *collective.Comm
	stats   RankStats
	seconds map[Phase]float64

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
	if m.comm.Size() == 1 || m.comm.Rank() == 0 && phase == PhaseRead {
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
	return m.stats
}
