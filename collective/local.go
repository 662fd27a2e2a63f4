package collective

import (
	"bytes"
	"cmp"
	"errors"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// LocalOptions shapes a job whose ranks are goroutines.
type LocalOptions struct {
	Seed uint64 // of the delays
	// MaxDelay holds back some messages and one-sided calls, each for a random
	// time up to this.
	MaxDelay     time.Duration
	NoWindow     bool // act like an MPI that cannot make windows
	RanksPerNode int  // 0 puts all ranks on one node
}

// abandonAfter is how long the other ranks may go on after one has failed.
var abandonAfter = 5 * time.Second

// goroutinesPerRank is how many goroutines can poll for the price of one process.
const goroutinesPerRank = 16

// Solo returns the Comm of a job with one rank.
func Solo() *Comm { return New(newLocalJob(1, LocalOptions{}).ranks[0]) }

// Local runs a job whose ranks are goroutines, and returns the error of the
// lowest rank that has one. Ranks that are left waiting for a failed one are
// ended after a few seconds.
func Local(ranks int, o LocalOptions, body func(*Comm) error) error {
	job := newLocalJob(ranks, o)
	errs := make([]error, ranks)
	var running sync.WaitGroup
	for rank, t := range job.ranks {
		running.Go(func() {
			errs[rank] = errors.New("a rank ended without returning")
			defer func() {
				if t.abandoned {
					errs[rank] = nil
				} else if errs[rank] != nil {
					time.AfterFunc(abandonAfter, func() { job.failed.Store(true) })
				}
			}()
			errs[rank] = body(New(t))
		})
	}
	running.Wait()
	return cmp.Or(errs...)
}

// localJob is what the ranks of a Local job share.
type localJob struct {
	options LocalOptions
	ranks   []*localTransport
	failed  atomic.Bool
	memory  sync.Map // the open windows and segments, by memoryKey
}

func newLocalJob(ranks int, o LocalOptions) *localJob {
	job := &localJob{options: o}
	perNode := cmp.Or(o.RanksPerNode, ranks)
	cores := runtime.GOMAXPROCS(0)
	for rank := range ranks {
		first := rank - rank%perNode
		job.ranks = append(job.ranks, &localTransport{
			job: job,
			place: Place{
				Rank: rank, Size: ranks,
				NodeRank: rank - first, NodeRanks: min(perNode, ranks-first),
				CoreRanks: 1 + ranks/cores/goroutinesPerRank,
			},
			random: rand.New(rand.NewPCG(o.Seed, uint64(rank))),
			wakeup: make(chan struct{}, 1),
		})
	}
	return job
}

// localTransport is the Transport of one goroutine rank.
type localTransport struct {
	job       *localJob
	place     Place
	random    *rand.Rand
	opened    int // windows and segments so far
	abandoned bool

	wakeup chan struct{}
	mutex  sync.Mutex
	inbox  []*queuedPacket
}

// queuedPacket is a packet in an inbox. While it is held, so are the later
// ones of its sender.
type queuedPacket struct {
	from   int
	packet Packet
	held   bool
}

func (t *localTransport) Place() Place            { return t.place }
func (t *localTransport) Busy() bool              { return false }
func (t *localTransport) Lend(bytes int) []byte   { return make([]byte, 0, bytes) }
func (t *localTransport) Release(data []byte)     { clear(data) } // so that tests notice a later use
func (t *localTransport) Wakeup() <-chan struct{} { return t.wakeup }

// delay is mostly zero: a few long delays reorder more messages than many similar ones.
func (t *localTransport) delay() time.Duration {
	if t.job.options.MaxDelay <= 0 || t.random.IntN(4) > 0 {
		return 0
	}
	return time.Duration(t.random.Int64N(int64(t.job.options.MaxDelay)))
}

func (t *localTransport) Send(to int, p Packet) {
	p.Data = bytes.Clone(p.Data)
	delay, receiver := t.delay(), t.job.ranks[to]
	sent := &queuedPacket{from: t.place.Rank, packet: p, held: delay > 0}
	receiver.changeInbox(func() { receiver.inbox = append(receiver.inbox, sent) })
	if delay > 0 {
		time.AfterFunc(delay, func() { receiver.changeInbox(func() { sent.held = false }) })
	}
}

func (t *localTransport) changeInbox(change func()) {
	t.mutex.Lock()
	change()
	t.mutex.Unlock()
	select {
	case t.wakeup <- struct{}{}:
	default:
	}
}

func (t *localTransport) Next() (int, Packet, bool) {
	if t.job.failed.Load() {
		t.abandoned = true
		runtime.Goexit()
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	held := map[int]bool{}
	for i, p := range t.inbox {
		if p.held {
			held[p.from] = true
		} else if !held[p.from] {
			copy(t.inbox[1:], t.inbox[:i])
			t.inbox[0] = nil
			t.inbox = t.inbox[1:]
			return p.from, p.packet, true
		}
	}
	return 0, Packet{}, false
}
