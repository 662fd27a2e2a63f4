package collective

import "fmt"

// Window is an array of words on each rank, which all ranks can read and write
// without its owner taking part. Each call is complete when it returns. Only
// Swap is atomic, and only against other swaps.
//
// Some MPIs finish a call only when the owner polls, so owners keep polling.
type Window struct {
	comm     *Comm
	memory   Memory
	words    int
	oneSided bool
}

// NewWindow makes a window of so many zero words on each rank. It is
// collective. If the transport fails to on any rank, all ranks serve the window
// by messages instead.
func (c *Comm) NewWindow(words int) *Window {
	c.Barrier() // the transport may spin until the last rank comes
	memory, err := c.transport.OpenWindow(words)
	if !c.Anywhere(err != nil) {
		return &Window{comm: c, memory: memory, words: words, oneSided: true}
	}
	// Half a window cannot be closed, as closing takes all ranks.
	return &Window{comm: c, memory: newServedMemory(c, words), words: words}
}

// OneSided is false if the transport gave no window. It is then served by
// messages, whenever its owner calls Poll or waits in any call of its Comm.
func (w *Window) OneSided() bool { return w.oneSided }

// Swap stores a word in a rank's window and returns the one that was there.
func (w *Window) Swap(rank, offset int, v uint64) uint64 {
	w.checkAndCount(rank, offset, 1, 1)
	return w.memory.Swap(rank, offset, v)
}

// Get fills dst from a rank's window.
func (w *Window) Get(rank, offset int, dst []uint64) {
	if w.checkAndCount(rank, offset, 0, len(dst)); len(dst) > 0 {
		w.memory.Get(rank, offset, dst)
	}
}

// Put copies src into a rank's window.
func (w *Window) Put(rank, offset int, src []uint64) {
	if w.checkAndCount(rank, offset, len(src), 0); len(src) > 0 {
		w.memory.Put(rank, offset, src)
	}
}

// checkAndCount checks the bounds of a call, which MPI does not, and counts its traffic.
func (w *Window) checkAndCount(rank, offset, written, read int) {
	if end := offset + max(written, read); offset < 0 || end > w.words {
		panic(fmt.Sprintf("collective: words %d to %d of a window of %d", offset, end, w.words))
	}
	if w.oneSided && rank != w.comm.Rank() {
		w.comm.sent += 8 * int64(written)
		w.comm.received += 8 * int64(read)
	}
}

// Close frees the window. It is collective, and serves the others until all
// have called it.
func (w *Window) Close() {
	w.comm.Barrier()
	w.memory.Close()
}
