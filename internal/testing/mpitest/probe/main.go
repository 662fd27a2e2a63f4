// Probe is the program that tests run under a real launcher to try the MPI
// transport. Its argument names what to try; rank 0 prints what it saw.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"hitucc/collective"
	"hitucc/internal/base/fault"
	"hitucc/internal/cluster/launch"
	"hitucc/internal/testing/commtest"
)

var trials = map[string]func(*launch.World) error{
	"all":     func(w *launch.World) error { return commtest.All(w.Comm) },
	"window":  window,
	"threads": threads,
	"signals": signals,
	"huge":    huge,
	"litter":  litter,
}

func main() {
	w, err := launch.Start()
	if err == nil {
		for _, name := range os.Args[1:] {
			if err = w.Comm.Agree(trials[name](w)); err != nil {
				break
			}
		}
		if w.Close(); w.Comm.Rank() != 0 {
			return
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "probe:", err)
	}
	os.Exit(fault.Status(err))
}

func report(c *collective.Comm, format string, args ...any) {
	for _, line := range collective.GatherValues(c, fmt.Sprintf(format, args...)) {
		fmt.Println(line)
	}
}

func window(w *launch.World) error {
	window := w.Comm.NewWindow(1)
	report(w.Comm, "one-sided %v, %d on the node", window.OneSided(), w.Comm.NodeRanks())
	window.Close()
	return nil
}

func threads(w *launch.World) error {
	report(w.Comm, "threads %d, reading %d, scheduled %d", w.Threads, w.RootThreads, runtime.GOMAXPROCS(0))
	return nil
}

// signals checks that Go still gets the signals which MPIs take for themselves.
func signals(*launch.World) (err error) {
	got := make(chan os.Signal, 1)
	signal.Notify(got, syscall.SIGUSR1)
	if err := syscall.Kill(os.Getpid(), syscall.SIGUSR1); err != nil {
		return err
	}
	<-got
	defer func() {
		if recover() != nil {
			err = nil
		}
	}()
	return fmt.Errorf("read %d through a nil pointer", *nowhere)
}

var nowhere *int

// huge sends rank 1 more bytes than an MPI count can hold. The marks fall on
// ever different places of a frame, and leave most pages untouched.
func huge(w *launch.World) error {
	const length, stride = 1<<31 + 12345, 300_007
	c := w.Comm
	mark := func(at int) byte { return byte(at/stride%255 + 1) }
	tag := c.NewTag()
	if c.Rank() == 0 {
		data := make([]byte, length)
		for at := length - 1; at >= 0; at -= stride {
			data[at] = mark(at)
		}
		c.Send(1, tag, data)
	}
	if c.Rank() != 1 {
		return nil
	}
	data := c.Recv(0, tag).Data
	if len(data) != length {
		return fmt.Errorf("got %d bytes of %d", len(data), length)
	}
	for at := length - 1; at >= 0; at -= stride {
		data[at] ^= mark(at)
	}
	if bytes.Count(data, []byte{0}) != length {
		return errors.New("the message has changed")
	}
	return nil
}

// litter leaves messages and a sum open, which must not keep MPI from ending.
func litter(w *launch.World) error {
	c := w.Comm
	tag := c.NewTag()
	for _, length := range []int{1, 9 << 20} {
		c.Send((c.Rank()+1)%c.Size(), tag, make([]byte, length))
	}
	c.StartSum([]int64{1})
	return nil
}
