// Package commtest checks the promises of a collective.Comm. The same checks
// run over goroutines and over each MPI.
package commtest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"unsafe"

	"hitucc/collective"
	"hitucc/internal/base/fault"
)

// All runs every check. It is collective, and returns the same on all ranks.
func All(c *collective.Comm) error {
	for _, check := range []func(*collective.Comm) error{messages, acknowledgements, trees, values, sums, agreement, exchange, window, sharing, stops} {
		if err := c.Agree(check(c)); err != nil {
			return err
		}
	}
	return nil
}

// findings collects failures, so that a check goes on in step with the others.
type findings struct{ err error }

func (f *findings) expect(ok bool, format string, args ...any) {
	if !ok && f.err == nil {
		f.err = fmt.Errorf(format, args...)
	}
}

// pattern returns bytes that depend on the seed and on their position.
func pattern(seed, length int) []byte {
	data := make([]byte, length)
	for i := range data {
		data[i] = byte(seed + i + i>>8 + i>>16 + i>>24)
	}
	return data
}

// messages sends large and small ones round a ring: they keep their order
// within a tag, and tags do not mix.
func messages(c *collective.Comm) error {
	var f findings
	lengths := []int{300_000, 0, 1, 4000, 4096, 70_000, 5}
	next, previous := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
	first, second := c.NewTag(), c.NewTag()
	for i, length := range lengths {
		c.Send(next, first, pattern(c.Rank()+i, length))
	}
	c.Send(next, second, []byte("second"))
	m := c.Recv(collective.AnyRank, second)
	f.expect(m.From == previous && string(m.Data) == "second", "second tag: got %q from rank %d", m.Data, m.From)
	for i, length := range lengths {
		f.expect(bytes.Equal(c.Recv(previous, first).Data, pattern(previous+i, length)), "message %d differs", i)
	}
	_, more := c.TryRecv(collective.AnyRank, first)
	f.expect(!more, "a message came twice")
	return f.err
}

func acknowledgements(c *collective.Comm) error {
	var f findings
	tag := c.NewTag()
	r := c.Send((c.Rank()+1)%c.Size(), tag, []byte("x"))
	c.Barrier()
	f.expect(!r.Done(), "a request was done before its message was taken")
	c.Barrier()
	c.Recv(collective.AnyRank, tag)
	for b := c.Backoff(); !r.Done(); {
		b.Wait(nil)
	}
	return f.err
}

func trees(c *collective.Comm) error {
	var f findings
	root := c.Rank() == 0
	f.expect(bytes.Equal(c.Broadcast(pattern(c.Rank(), 100_000)), pattern(0, 100_000)), "broadcast differs")

	var parts [][]byte
	for rank := range c.Size() {
		parts = append(parts, pattern(rank, rank%5*3000))
	}
	mine := c.Scatter(parts)
	f.expect(bytes.Equal(mine, parts[c.Rank()]), "scattered part differs")
	gathered := c.Gather(mine)
	f.expect(root && slices.EqualFunc(gathered, parts, bytes.Equal) || !root && gathered == nil, "gathered parts differ")
	joined := c.Reduce(mine, func(a, b []byte) []byte { return slices.Concat(a, b) })
	f.expect(root && bytes.Equal(joined, slices.Concat(parts...)) || !root && joined == nil, "reduction differs")
	return f.err
}

func values(c *collective.Comm) error {
	var f findings
	f.expect(collective.BroadcastValue(c, c.Rank()+7) == 7, "broadcast value differs")
	f.expect(collective.BroadcastValue[*string](c, nil) == nil, "nil did not arrive as nil")
	all := collective.GatherValues(c, c.Rank())
	f.expect(c.Rank() != 0 || len(all) == c.Size(), "gathered %d values", len(all))
	for rank, v := range all {
		f.expect(v == rank, "gathered %d from rank %d", v, rank)
	}
	return f.err
}

// sums keeps two under way across a barrier.
func sums(c *collective.Comm) error {
	var f findings
	n := int64(c.Size())
	started := []*collective.Sum{c.StartSum([]int64{1, -int64(c.Rank())}), c.StartSum([]int64{1 << 40})}
	c.Barrier()
	for i, want := range [][]int64{{n, -n * (n - 1) / 2}, {n << 40}} {
		got, done := started[i].Poll()
		for b := c.Backoff(); !done; got, done = started[i].Poll() {
			b.Wait(nil)
		}
		f.expect(slices.Equal(got, want), "sum is %v, want %v", got, want)
	}
	return f.err
}

func agreement(c *collective.Comm) error {
	var f findings
	var mine error
	if lowest := c.Size() / 2; c.Rank() == lowest {
		mine = fault.Inputf("lowest")
	} else if c.Rank() > lowest {
		mine = errors.New("higher")
	}
	err := c.Agree(mine)
	f.expect(fault.Status(err) == fault.BadInput && err.Error() == "lowest", "agreed on %v", err)
	return f.err
}

// exchange has every rank send small parcels to all. In a job of few ranks, the
// last also sends the first 9 MiB, which is more than its window.
func exchange(c *collective.Comm) error {
	small, large := []int{1, 0, 5000}, slices.Repeat([]int{256 << 10}, 36)
	if c.Size() > 4 {
		large = nil
	}
	var f findings
	lengths := func(from, to int) []int {
		if from < c.Size()-1 || to > 0 {
			return small
		}
		return slices.Concat(small, large)
	}
	data, x := pattern(0, slices.Max(slices.Concat(small, large))+len(small)+len(large)), c.NewExchange()
	var sent atomic.Int64
	go func() {
		defer x.Close()
		for to := range c.Size() {
			for i, length := range lengths(c.Rank(), to) {
				x.Send(to, data[i:][:length/2], data[i:][length/2:length])
				sent.Add(1)
			}
		}
	}()
	received, last := make([]int, c.Size()), int64(0)
	x.Run(func(m collective.Message) {
		i, want := received[m.From], lengths(m.From, c.Rank())
		f.expect(i < len(want) && bytes.Equal(m.Data, data[i:][:want[i]]), "parcel %d from rank %d differs", i, m.From)
		received[m.From]++
	}, func() []int64 { return []int64{sent.Load()} }, func(totals []int64) { last = totals[0] })
	for from, parcels := range received {
		f.expect(parcels == len(lengths(from, c.Rank())), "%d parcels came from rank %d", parcels, from)
	}
	f.expect(last == int64(len(small)*c.Size()*c.Size()+len(large)), "the last total is %d parcels", last)
	return f.err
}

// window has all ranks count under a lock on the last rank, which loses counts
// unless swaps are atomic and puts complete.
func window(c *collective.Comm) error {
	const lock, counters, turns = 0, 1, 5
	var f findings
	w := c.NewWindow(3)
	host := c.Size() - 1
	count := make([]uint64, 2)
	for range turns {
		for b := c.Backoff(); w.Swap(host, lock, 1) != 0; {
			b.Wait(nil)
		}
		w.Get(host, counters, count)
		w.Put(host, counters, []uint64{count[0] + 1, count[1] + 1<<40})
		f.expect(w.Swap(host, lock, 0) == 1, "the lock was lost")
	}
	c.Barrier()
	w.Get(host, counters, count)
	want := uint64(turns * c.Size())
	f.expect(count[0] == want && count[1] == want<<40, "counted %v, want %d", count, want)
	w.Close()
	return f.err
}

func sharing(c *collective.Comm) error {
	var f findings
	for _, want := range [][][]byte{{pattern(1, 17), nil, pattern(2, 200_001), pattern(3, 16)}, nil} {
		var data [][]byte
		if c.Rank() == 0 {
			data = want
		}
		parts, release, err := c.Share(data)
		if err != nil {
			return err
		}
		f.expect(slices.EqualFunc(parts, want, bytes.Equal), "shared parts differ")
		for i, part := range parts {
			f.expect(len(part) == 0 || uintptr(unsafe.Pointer(&part[0]))%8 == 0, "shared part %d is not aligned", i)
		}
		release()
	}
	return f.err
}

// stops ends the context of no rank, the first or the last, while all ranks compute.
func stops(c *collective.Comm) error {
	var f findings
	for _, victim := range []int{-1, 0, c.Size() - 1} {
		own, cancel := context.WithCancel(context.Background())
		ctx, release := c.ShareStop(own)
		if c.Barrier(); c.Rank() == victim {
			cancel()
		}
		if victim >= 0 && c.Rank() == 0 {
			c.Work(func() { <-ctx.Done() })
		}
		for b := c.Backoff(); victim >= 0 && ctx.Err() == nil; b.Wait(nil) {
			c.Poll()
		}
		c.Barrier()
		f.expect((ctx.Err() != nil) == (victim >= 0), "rank %d was stopped, and here the context has %v", victim, ctx.Err())
		release()
		cancel()
	}
	return f.err
}
