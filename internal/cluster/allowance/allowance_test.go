package allowance

import "testing"

const mib, gib = 1 << 20, 1 << 30

func TestShares(t *testing.T) {
	for _, test := range []struct {
		name        string
		limits      []int64
		ranks       int
		each, alone int64
	}{
		{"nothing known", []int64{0, 0, 0}, 4, 0, 0},
		{"a whole machine", []int64{16 * gib, 0, 0}, 1, 15 * gib, 15 * gib},
		{"a control group", []int64{64 * gib, 16 * gib, 0}, 3, 5 * gib, 15*gib - 16*mib},
		{"a control group above the machine", []int64{16 * gib, 64 * gib, 0}, 1, 15 * gib, 15 * gib},
		{"an allocation", []int64{64 * gib, 32 * gib, 16 * gib}, 128, 120 * mib, 15*gib - 127*8*mib},
		{"too many ranks", []int64{gib}, 128, Least, Least},
	} {
		node := least(test.limits...)
		if each, alone := node.Each(test.ranks), node.Alone(test.ranks); each != test.each || alone != test.alone {
			t.Errorf("%s: got %d and %d, want %d and %d", test.name, each, alone, test.each, test.alone)
		}
	}
}

func TestReadKeepsToTheAllocation(t *testing.T) {
	t.Setenv("SLURM_MEM_PER_NODE", "64")
	if got := Read(); got != 60*mib {
		t.Errorf("got %d", got)
	}
}

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		Read()
	}
}
