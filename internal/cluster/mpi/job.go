//go:build mpi

package mpi

// #include "binding.h"
import "C"

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"unsafe"

	"hitucc/collective"
	"hitucc/internal/base/fault"
)

// Library names the MPI that the program was built with, as "Open MPI v4.1.4"
// or "MPICH 4.0.2". It does not start MPI.
func Library() string {
	var text [C.MPI_MAX_LIBRARY_VERSION_STRING]C.char
	var length C.int
	if C.library_version(&text[0], &length) != C.MPI_SUCCESS {
		return "an unknown MPI"
	}
	name, _, _ := strings.Cut(C.GoString(&text[0]), "\n")
	name, _, _ = strings.Cut(name, ",")
	return strings.Join(strings.Fields(strings.Replace(name, "Version:", "", 1)), " ")
}

// HasSetting reports whether the MPI has a control variable of this name. It
// does not start MPI, but may take as long.
func HasSetting(name string) bool {
	runtime.LockOSThread()
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.library_has_setting(text) != 0
}

// Start starts MPI, and ties the calling goroutine to its thread for good.
func Start() (Job, error) {
	runtime.LockOSThread()
	var p C.place
	var allowsThreads C.int
	if err := failure(C.job_start(&p, &allowsThreads)); err != nil {
		return nil, fmt.Errorf("starting %s: %w", Library(), err)
	}
	allowing := []int64{int64(allowsThreads)}
	if sum(allowing, inJob); allowing[0] < int64(p.size) {
		must("ending MPI", C.job_finish())
		return nil, ErrNoThreads
	}
	place := collective.Place{Rank: int(p.rank), Size: int(p.size), NodeRank: int(p.node_rank), NodeRanks: int(p.node_ranks)}
	return &transport{place: place, senders: map[int]*sender{}, receivers: map[int]*receiver{}}, nil
}

func (t *transport) NodeSum(values []int64) { sum(values, onNode) }

func (t *transport) Transport(coreRanks int) collective.Transport {
	t.place.CoreRanks = coreRanks
	if t.place.NodeRanks == t.place.Size && !wholeNode(coreRanks == 1) {
		t.waker = openWaker(t.place.Rank)
	}
	return t
}

func (t *transport) Close() {
	t.drain()
	t.waker.close()
	must("ending MPI", C.job_finish())
}

// The ranks that a sum is over.
const (
	inJob  C.int = 0
	onNode C.int = 1
)

func sum(values []int64, ranks C.int) {
	buffer := C.malloc(C.size_t(8 * len(values)))
	defer C.free(buffer)
	staged := unsafe.Slice((*int64)(buffer), len(values))
	copy(staged, values)
	must("adding up", C.job_sum((*C.int64_t)(buffer), C.int(len(values)), ranks))
	copy(values, staged)
}

func failure(code C.int) error {
	if code == C.MPI_SUCCESS {
		return nil
	}
	var text [C.MPI_MAX_ERROR_STRING]C.char
	var length C.int
	if C.error_text(code, &text[0], &length) != C.MPI_SUCCESS {
		return fmt.Errorf("MPI error %d", code)
	}
	return errors.New(C.GoStringN(&text[0], length))
}

// must ends the whole job if a call failed. The other ranks cannot be told in
// any other way once messages are in doubt.
func must(doing string, code C.int) {
	if err := failure(code); err != nil {
		fmt.Fprintf(os.Stderr, "hitucc: MPI failed while %s: %v\n", doing, err)
		C.job_abort(fault.Failure)
		os.Exit(fault.Failure)
	}
}
