// Package mpi binds the few MPI calls that the program needs, and offers them
// as a collective.Transport. It is the only package that uses cgo, and does so
// only under the build tag mpi, with CC set to an MPI compiler wrapper.
//
// MPI never sees Go's memory. The collector may move or free a buffer that a
// non-blocking call still uses, and it returns pages to the kernel without
// going through the C library, unseen by the caches in which MPIs keep memory
// registered with a network card. So all data passes through C buffers.
package mpi

import (
	"errors"

	"hitucc/collective"
)

// ErrNoThreads is what Start returns on all ranks, with MPI ended again, if one
// of them may not have threads beside the one that calls MPI. Go always has.
var ErrNoThreads = errors.New("does not allow threads (MPI_THREAD_FUNNELED)")

// Job is this process's membership in an MPI job. Only the goroutine that
// started it may use it. When an MPI call fails, the job ends with status 4.
type Job interface {
	// Place has no CoreRanks until Transport is given them.
	Place() collective.Place
	// NodeSum replaces each value by its sum over the ranks of the node. It is
	// collective, and spins until all of them have called it.
	NodeSum(values []int64)
	// Transport is collective, and may be called once.
	Transport(coreRanks int) collective.Transport
	// Close drops the messages that nobody took, and ends MPI. It is collective,
	// and spins until all ranks have called it.
	Close()
}
