package collective_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"hitucc/collective"
	"hitucc/internal/testing/commtest"
)

func TestSolo(t *testing.T) {
	c := collective.Solo()
	if err := commtest.All(c); err != nil {
		t.Fatal(err)
	}
	if sent, received := c.Traffic(); sent != 0 || received != 0 {
		t.Errorf("a rank alone sent %d bytes and received %d", sent, received)
	}
}

func TestAnyRankCount(t *testing.T) {
	for _, ranks := range []int{1, 2, 3, 4, 7, 12, 35} {
		for seed, o := range []collective.LocalOptions{
			{},
			{MaxDelay: time.Millisecond, RanksPerNode: 2},
			{MaxDelay: time.Millisecond, RanksPerNode: 1, NoWindow: true},
		} {
			if ranks > 12 && o.MaxDelay > 0 {
				o.MaxDelay = time.Microsecond
			}
			o.Seed = uint64(seed)
			if err := collective.Local(ranks, o, commtest.All); err != nil {
				t.Errorf("%d ranks, %+v: %v", ranks, o, err)
			}
		}
	}
}

func TestSumOverThreeLevels(t *testing.T) {
	const ranks = 1100
	err := collective.Local(ranks, collective.LocalOptions{}, func(c *collective.Comm) error {
		s := c.StartSum([]int64{int64(c.Rank())})
		for b := c.Backoff(); ; b.Wait(nil) {
			if totals, done := s.Poll(); done && totals[0] == ranks*(ranks-1)/2 {
				return nil
			} else if done {
				return fmt.Errorf("rank %d got %d", c.Rank(), totals[0])
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestWindowSaysHowItIsServed(t *testing.T) {
	for _, none := range []bool{false, true} {
		err := collective.Local(3, collective.LocalOptions{NoWindow: none}, func(c *collective.Comm) error {
			w := c.NewWindow(1)
			defer w.Close()
			if w.OneSided() == none {
				return fmt.Errorf("OneSided is %v with NoWindow %v", w.OneSided(), none)
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func TestShareKeepsOneCopyANode(t *testing.T) {
	var first [5]*byte
	err := collective.Local(len(first), collective.LocalOptions{RanksPerNode: 2}, func(c *collective.Comm) error {
		parts, release, err := c.Share([][]byte{[]byte("table")})
		if err != nil {
			return err
		}
		first[c.Rank()] = &parts[0][0]
		release()
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if first[0] != first[1] || first[2] != first[3] || first[1] == first[2] || first[3] == first[4] {
		t.Errorf("the ranks of nodes {0 1} {2 3} {4} read at %v", first)
	}
}

func TestTrafficCountsData(t *testing.T) {
	var sent, received [2]int64
	err := collective.Local(2, collective.LocalOptions{}, func(c *collective.Comm) error {
		c.Broadcast(make([]byte, 1000))
		c.Gather(make([]byte, 30))
		sent[c.Rank()], received[c.Rank()] = c.Traffic()
		return nil
	})
	if err != nil || sent != [2]int64{1000, 30} || received != [2]int64{30, 1000} {
		t.Errorf("sent %v, received %v, error %v", sent, received, err)
	}
}

func TestLocalEndsRanksThatWaitForAFailedOne(t *testing.T) {
	failure := errors.New("gave up")
	err := collective.Local(3, collective.LocalOptions{}, func(c *collective.Comm) error {
		if c.Rank() == 2 {
			return failure
		}
		c.Barrier()
		return errors.New("passed a barrier that rank 2 never reached")
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
