// Package cputime tells the CPU time of work on a table from all other CPU time
// of the process. Go spreads the cost of polling over several of its threads, so
// only the work can be measured directly.
package cputime

import (
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

var worked atomic.Int64

// Work calls do, and adds the CPU time of the calling goroutine to Worked. Calls must not nest.
func Work(do func()) {
	WorkIf(func() bool {
		do()
		return true
	})
}

// WorkIf is Work for a poll, which counts only if it reports that it found something to do.
func WorkIf(do func() bool) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := Thread()
	if do() {
		worked.Add(int64(Thread() - start))
	}
}

// Worked returns the CPU time of all finished calls of Work.
func Worked() time.Duration { return time.Duration(worked.Load()) }

// Thread returns the CPU time of the calling thread, which a busy machine does not inflate.
func Thread() time.Duration { return read(unix.CLOCK_THREAD_CPUTIME_ID) }

// Process returns the CPU time of all threads.
func Process() time.Duration { return read(unix.CLOCK_PROCESS_CPUTIME_ID) }

func read(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // fails only for an unknown clock
	return time.Duration(now.Nano())
}
