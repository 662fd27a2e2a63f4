// Package launch finds out how the program was started, starts MPI if a
// launcher asks for it, and decides how many threads a rank may use.
package launch

import (
	"runtime"

	"hitucc/collective"
)

// World is this rank's share of the job.
type World struct {
	Comm        *collective.Comm
	Threads     int  // this rank's workers, unless the user says otherwise
	ReadThreads int  // rank 0's workers while the other ranks wait for it
	Launched    bool // by mpirun or srun
}

// Start joins the job. Call it once, on the main goroutine, which alone may use
// the Comm.
func Start() (*World, error) {
	cores := runtime.GOMAXPROCS(0)
	return &World{Comm: collective.Solo(), Threads: cores, ReadThreads: cores}, nil
}

// Close leaves the job. It is collective. Write all output before it.
func (w *World) Close() {}

// Library names the MPI that the program was built with.
func Library() string { return "no MPI" }
