// Package parallel spreads independent items over a rank's workers.
package parallel

import (
	"cmp"
	"sync"
	"sync/atomic"

	"hitucc/internal/base/cputime"
)

// For calls do for every item below items, on at most workers goroutines, and
// returns when all are done. Items start in ascending order. The worker number
// is below max(1, workers), for scratch space.
func For(workers, items int, do func(worker, item int)) {
	var next atomic.Int64
	work := func(worker int) {
		for item := int(next.Add(1)) - 1; item < items; item = int(next.Add(1)) - 1 {
			do(worker, item)
		}
	}
	var running sync.WaitGroup
	for worker := 1; worker < min(workers, items); worker++ {
		running.Go(func() { cputime.Work(func() { work(worker) }) })
	}
	work(0)
	running.Wait()
}

// Until is For, but starts no item once stop is true.
func Until(stop func() bool, workers, items int, do func(worker, item int)) {
	For(workers, items, func(worker, item int) {
		if !stop() {
			do(worker, item)
		}
	})
}

// Try is For for work that can fail. It returns the error of the first item that has one.
func Try(workers, items int, do func(worker, item int) error) error {
	errs := make([]error, items)
	For(workers, items, func(worker, item int) { errs[item] = do(worker, item) })
	return cmp.Or(errs...)
}
