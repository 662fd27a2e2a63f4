package rank

import (
	"os"
	"time"

	"golang.org/x/sys/unix"

	"hitucc/collective"
	"hitucc/internal/job"
)

// meter books one rank's time to the phases. It must be used on the goroutine
// that communicates, which under MPI has a thread of its own.
type meter struct {
	comm    *collective.Comm
	stats   job.RankStats
	seconds map[job.Phase]float64

	wall            time.Time
	process, thread float64
}

func newMeter(c *collective.Comm, threads int) *meter {
	m := &meter{comm: c, seconds: map[job.Phase]float64{}, wall: time.Now()}
	m.stats = job.RankStats{
		Rank: c.Rank(), Threads: threads,
		WorkingSeconds: map[job.Phase]float64{}, WaitingSeconds: map[job.Phase]float64{},
	}
	m.stats.Host, _ = os.Hostname() // the statistics can do without
	m.process, m.thread = m.clocks()
	for _, phase := range []job.Phase{job.PhaseRead, job.PhaseSets, job.PhaseSearch} {
		m.book(phase)
	}
	return m
}

func (m *meter) clocks() (process, thread float64) {
	if m.comm.Size() > 1 {
		thread = cpuSeconds(unix.CLOCK_THREAD_CPUTIME_ID)
	}
	return cpuSeconds(unix.CLOCK_PROCESS_CPUTIME_ID), thread
}

func cpuSeconds(clock int32) float64 {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // fails only for an unknown clock
	return time.Duration(now.Nano()).Seconds()
}

// book adds the time since the last call to a phase.
func (m *meter) book(phase job.Phase) {
	now := time.Now()
	process, thread := m.clocks()
	m.seconds[phase] += now.Sub(m.wall).Seconds()
	m.stats.WaitingSeconds[phase] += thread - m.thread
	m.stats.WorkingSeconds[phase] += max(0, process-m.process-(thread-m.thread))
	m.wall, m.process, m.thread = now, process, thread
}

func (m *meter) total() job.RankStats {
	m.stats.ReadUsage()
	m.stats.BytesSent, m.stats.BytesReceived = m.comm.Traffic()
	return m.stats
}
