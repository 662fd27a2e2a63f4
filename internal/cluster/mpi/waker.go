//go:build mpi

package mpi

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// waker wakes a sleeping rank of the same machine when a frame is sent to it.
//
// MPI can only be polled. Each poll after a sleep costs a tenth of a
// millisecond of CPU, so many ranks on one core must choose between slow
// messages and a core spent on polling. With a waker they sleep long and still
// answer at once. It is a datagram socket without a file, and only a hint: a
// lost datagram delays a message until the sleep ends.
type waker struct {
	job    int64 // random; keeps the socket names of two jobs apart
	fd     int
	socket *os.File
	wakeup chan struct{}
}

// openWaker is collective, over a job on one node. It returns nil on all ranks
// if one cannot have a waker.
func openWaker(rank int) *waker {
	job := []int64{rand.Int64N(1 << 48)}
	sum(job, onNode)
	w := &waker{job: job[0], wakeup: make(chan struct{}, 1)}
	if !wholeNode(runtime.GOOS == "linux" && w.bind(rank) == nil) {
		w.close()
		return nil
	}
	go w.listen()
	return w
}

func (w *waker) bind(rank int) (err error) {
	if w.fd, err = unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM, 0); err != nil {
		return err
	}
	err = unix.SetNonblock(w.fd, true)
	w.socket = os.NewFile(uintptr(w.fd), "waker")
	if err != nil {
		return err
	}
	return unix.Bind(w.fd, w.address(rank))
}

func (w *waker) address(rank int) unix.Sockaddr {
	return &unix.SockaddrUnix{Name: fmt.Sprintf("@hitucc-%x-%d", w.job, rank)}
}

func (w *waker) listen() {
	for datagram := make([]byte, 1); ; {
		if _, err := w.socket.Read(datagram); err != nil {
			return
		}
		select {
		case w.wakeup <- struct{}{}:
		default:
		}
	}
}

// wake and close do nothing on a nil waker.
func (w *waker) wake(rank int) {
	if w != nil {
		_ = unix.Sendto(w.fd, []byte{0}, 0, w.address(rank)) // a full queue wakes the rank too
	}
}

func (w *waker) close() {
	if w != nil {
		_ = w.socket.Close() // nothing was written that could be lost
	}
}
