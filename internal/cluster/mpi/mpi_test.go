package mpi_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"hitucc/internal/base/fault"
	"hitucc/internal/testing/mpitest"
)

// TestTransport runs the checks of a Comm over each way that Open MPI has of
// moving data within a machine. The cluster tests add MPICH and several hosts.
func TestTransport(t *testing.T) {
	probe := mpitest.Default.Build(t, mpitest.Probe)
	for _, test := range []struct {
		name  string
		ranks int
		env   []string
	}{
		{"two ranks", 2, nil},
		{"seven ranks", 7, nil},
		{"over TCP", 3, mpitest.OverTCP},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			cmd := mpitest.Default.Command(t, test.ranks, probe, "all", "window", "signals", "litter")
			cmd.Env = append(cmd.Env, test.env...)
			want := strings.Repeat(fmt.Sprintf("one-sided true, %d on the node\n", test.ranks), test.ranks)
			if r := mpitest.Wait(t, cmd); r != (mpitest.Result{Stdout: want}) {
				t.Error(r)
			}
		})
	}
}

// preloaded runs the probe on three ranks, with a C file of testdata in place of some of MPI's functions.
func preloaded(t *testing.T, source, trial string) mpitest.Result {
	probe, library := mpitest.Default.Build(t, mpitest.Probe), filepath.Join(t.TempDir(), "preload.so")
	if r := mpitest.Wait(t, mpitest.Command(t, mpitest.Default.Compiler, "-shared", "-fPIC", "-o", library, filepath.Join("testdata", source))); r.Status != 0 {
		t.Fatal(r)
	}
	return mpitest.Wait(t, mpitest.Default.Command(t, 3, "env", "LD_PRELOAD="+library, probe, trial))
}

func TestMPIWithoutThreadsIsRefusedOnce(t *testing.T) {
	t.Parallel()
	if r := preloaded(t, "no_threads.c", "threads"); r.Status != fault.BadInput || r.Stdout != "" || strings.Count(r.Stderr, "does not allow threads") != 1 {
		t.Error(r)
	}
}

// x86 would show a missing MPI_Win_sync in no result, so the calls are counted.
func TestSharedMemoryIsSynchronized(t *testing.T) {
	t.Parallel()
	r := preloaded(t, "count_syncs.c", "all")
	if segments := strings.Count(r.Stdout, "segment"); r.Status != 0 || segments == 0 || strings.Count(r.Stdout, "segment synced 2 times") != segments {
		t.Error(r)
	}
}
