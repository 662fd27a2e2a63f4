//go:build mpi

package mpi

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// bell wakes a sleeping rank of the same machine when a frame is sent to it.
//
// MPI can only be polled. Each poll after a sleep costs a tenth of a
// millisecond of CPU, so many ranks on one core must choose between slow
// messages and a core spent on polling. With a bell they sleep long and still
// answer at once. It is a datagram socket without a file, and only a hint: a
// ring that is lost delays a message until the nap ends.
type bell struct {
	job    int64
	fd     int
	socket *os.File
	rung   chan struct{}
}

// openBell is collective, over a job on one node. It returns nil on all ranks
// if one cannot have a bell.
func openBell(rank int) *bell {
	job := []int64{rand.Int64N(1 << 48)}
	sum(job, onNode)
	b := &bell{job: job[0], rung: make(chan struct{}, 1)}
	if !wholeNode(runtime.GOOS == "linux" && b.bind(rank) == nil) {
		b.close()
		return nil
	}
	go b.listen()
	return b
}

func (b *bell) bind(rank int) (err error) {
	if b.fd, err = unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM, 0); err != nil {
		return err
	}
	err = unix.SetNonblock(b.fd, true)
	b.socket = os.NewFile(uintptr(b.fd), "bell")
	if err != nil {
		return err
	}
	return unix.Bind(b.fd, b.address(rank))
}

func (b *bell) address(rank int) unix.Sockaddr {
	return &unix.SockaddrUnix{Name: fmt.Sprintf("@hitucc-%x-%d", b.job, rank)}
}

func (b *bell) listen() {
	for ring := make([]byte, 1); ; {
		if _, err := b.socket.Read(ring); err != nil {
			return
		}
		select {
		case b.rung <- struct{}{}:
		default:
		}
	}
}

// ring and close do nothing on a nil bell.
func (b *bell) ring(rank int) {
	if b != nil {
		_ = unix.Sendto(b.fd, []byte{0}, 0, b.address(rank)) // a full queue wakes the rank too
	}
}

func (b *bell) close() {
	if b != nil {
		_ = b.socket.Close() // nothing was written that could be lost
	}
}
