package phase1

import (
	"math/rand/v2"
	"sync/atomic"
	"time"

	"hitucc/internal/codes"
	"hitucc/internal/diffset"
	"hitucc/phase1/kernel"
)

// Estimate forecasts the CPU time of Compare over all workers.
func Estimate(columns []codes.Vector, known *diffset.List, threads int) (cpu time.Duration) {
	rows := columns[0].Len()
	known = seed(columns, known, threads)
	drawn := make([]uint32, min(2048, rows/8+2))
	random := rand.New(rand.NewPCG(1, 1))
	for i := range drawn {
		drawn[i] = uint32(i*(rows/len(drawn)) + random.IntN(rows/len(drawn)))
	}
	s := source{columns, sortRows(columns, known, drawn, usualGrain), newTriangle(usualGrain, []int{0, len(drawn)}, 1)}
	batch, worker := s.rows(0), kernel.NewWorker(known, kernel.Vector)
	start := time.Now()
	for _, p := range s.triangle.appendOpen(nil, task{}) {
		worker.Compare(batch, p.block, batch, p.fromTile, p.toTile, new(atomic.Bool))
	}
	return time.Duration(min(1<<62, float64(time.Since(start))*float64(rows)*float64(rows-1)/2/float64(s.triangle.pairs())))
}
