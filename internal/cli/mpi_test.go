package cli

import (
	"strings"
	"testing"

	"hitucc/internal/base/fault"
	"hitucc/internal/testing/mpitest"
)

func TestRanksSpeakOnce(t *testing.T) {
	const orders = "../../examples/orders.csv"
	for _, args := range [][]string{
		{orders, "--limit", "none"},
		{orders, "-o", "missing/keys.txt"},
		{orders, "--unsorted", "--columns", "nothing"},
	} {
		if r := mpitest.Default.Run(t, 3, args...); r.Status != fault.BadInput || strings.Count(r.Stderr, "hitucc: ") != 1 || r.Stdout != "" {
			t.Errorf("%q: %v", args, r)
		}
	}
	args := []string{orders, "--format", "json", "--top", "4", "--tolerance", "2"}
	alone := mpitest.Wait(t, mpitest.Command(t, "hitucc", args...))
	if r := mpitest.Default.Run(t, 3, args...); r.Status != fault.Done || r.Stdout != alone.Stdout ||
		strings.Count(r.Stderr, "minimal keys") != 1 || strings.Contains(r.Stderr, "use -o") {
		t.Errorf("alone: %v\non three ranks: %v", alone, r)
	}
}

func TestRanksNameTheSameBestKey(t *testing.T) {
	if r := mpitest.Default.Run(t, 3, "../../examples/orders.csv"); r.Status != fault.Done || !strings.HasPrefix(r.Stderr, "best key: order_id,line\n") {
		t.Error(r)
	}
}

func TestLargeResultUnderMpirunGetsANotice(t *testing.T) {
	path, _ := randomBits(t, 24)
	r := mpitest.Default.Run(t, 2, "--no-header", "--format", "indexes", "--unsorted", path)
	if keys := strings.Count(r.Stdout, "\n"); r.Status != fault.Done || keys < largeResult || strings.Count(r.Stderr, "use -o") != 1 {
		t.Errorf("status %d, %d keys\n%s", r.Status, keys, r.Stderr)
	}
}
