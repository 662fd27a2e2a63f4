// Package launch finds out how the program was started, starts MPI if a
// launcher asks for it, and decides how many threads and how much memory a rank may use.
package launch

import (
	"cmp"
	"errors"
	"os"
	"runtime"

	"hitucc/collective"
	"hitucc/internal/base/fault"
	"hitucc/internal/cluster/allowance"
	"hitucc/internal/cluster/mpi"
	"hitucc/slurm"
)

// World is this rank's share of the job.
type World struct {
	Comm        *collective.Comm
	Threads     int  // this rank's workers, unless the user says otherwise
	RootThreads int  // rank 0's workers while the other ranks wait for it
	Launched    bool // by mpirun or srun
	// Cores is the real cores that this rank gets while all ranks work: 0.125 for
	// 16 ranks on 2 cores. It is at most Threads.
	Cores float64
	// Memory is this rank's bound in bytes while all ranks work, and RootMemory is
	// rank 0's while it alone holds the table. On other ranks the two are equal. 0 means none.
	Memory, RootMemory int64

	job mpi.Job // nil for a rank that is alone
}

// Start joins the job. Call it once, on the main goroutine, which alone may use
// the Comm. A rank that is alone starts no MPI.
//
// If the launcher has started several processes that cannot form one job, the
// first of them gets an error. The others exit at once with status 0, as a
// launcher that saw them fail would kill the first before it had printed the error.
func Start() (*World, error) {
	l := findLauncher(os.Getenv, slurm.ReadStep(os.Getenv, os.DirFS("/proc")))
	available, node := readCores(), allowance.Read()
	if l.size == 1 {
		share := available.share(1, available.claims())
		if share.threads < runtime.GOMAXPROCS(0) {
			runtime.GOMAXPROCS(share.threads)
		}
		return &World{
			Comm: collective.Solo(), Threads: share.threads, RootThreads: share.threads, Launched: l.name != "",
			Cores: share.cores, Memory: node.Each(1), RootMemory: node.Alone(1),
		}, nil
	}
	if mpi.Library() == "" {
		return nil, l.refuse(l.lacksMPI())
	}
	if l.cannotStart() {
		return nil, l.refuse(l.mismatch(mpi.Library()))
	}
	if l.usesPMIPort() {
		// MPICH would prefer a descriptor inherited from a shell under srun --mpi=pmi2, and hang.
		_ = os.Unsetenv("PMI_FD") // it fails only for a bad name
	}

	job, err := mpi.Start()
	if errors.Is(err, mpi.ErrNoThreads) {
		return nil, l.refuse(lacksThreads(mpi.Library()))
	} else if err != nil {
		return nil, fault.With(fault.Failure, err)
	}
	place := job.Place()
	if place.Size < max(l.size, l.rank+1) {
		job.Close()
		return nil, l.refuse(l.mismatch(mpi.Library()))
	}

	claims := available.claims()
	job.NodeSum(claims)
	share := available.share(place.NodeRanks, claims)
	w := &World{Comm: collective.New(job.Transport(share.coreRanks)), Threads: share.threads, RootThreads: share.threads, Launched: true, job: job}
	w.Cores, w.Memory, w.RootMemory = share.cores, node.Each(place.NodeRanks), node.Each(place.NodeRanks)
	if place.Rank == 0 {
		w.RootThreads, w.RootMemory = share.alone, node.Alone(place.NodeRanks)
	}
	runtime.GOMAXPROCS(w.RootThreads + 1)
	return w, nil
}

// Reserve makes room for so many workers, if the user asks for more than Threads.
//
// Among several ranks the communicating goroutine has a place of its own in
// Go's scheduler, beside the workers. Without it, a message would wait up to
// 10 ms for a worker to be preempted; with it, the kernel wakes the thread at once.
func (w *World) Reserve(workers int) {
	if w.job != nil && workers >= runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(workers + 1)
	}
}

// Close leaves the job. It is collective. Write all output before it.
func (w *World) Close() {
	if w.job != nil {
		w.Comm.Barrier()
		w.job.Close()
		w.job = nil
	}
}

// Library names the MPI that the program was built with.
func Library() string { return cmp.Or(mpi.Library(), "no MPI") }
