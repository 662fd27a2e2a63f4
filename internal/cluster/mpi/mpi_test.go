package mpi_test

import (
	"fmt"
	"strings"
	"testing"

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
