package collective

import (
	"bytes"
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
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// localJob is what the ranks of a Local job share.
type localJob struct {
	options LocalOptions
	ranks   []*localTransport
	failed  atomic.Bool

	windows  meeting[[][]atomic.Uint64]
	segments meeting[[]byte]
}

func newLocalJob(ranks int, o LocalOptions) *localJob {
	job := &localJob{options: o}
	perNode := o.RanksPerNode
	if perNode <= 0 {
		perNode = ranks
	}
	cores := runtime.GOMAXPROCS(0)
	for rank := range ranks {
		first := rank - rank%perNode
		job.ranks = append(job.ranks, &localTransport{
			job: job,
			place: Place{
				Rank: rank, Size: ranks,
				NodeRank: rank - first, NodeRanks: min(perNode, ranks-first),
				Crowd: 1 + ranks/cores/goroutinesPerRank,
			},
			random: rand.New(rand.NewPCG(o.Seed, uint64(rank))),
			bell:   make(chan struct{}, 1),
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

	bell  chan struct{}
	mutex sync.Mutex
	inbox []*parcel
}

// parcel is a packet in an inbox. A held one also holds back the later ones of
// its sender.
type parcel struct {
	from   int
	packet Packet
	held   bool
}

func (t *localTransport) Place() Place          { return t.place }
func (t *localTransport) Busy() bool            { return false }
func (t *localTransport) Bell() <-chan struct{} { return t.bell }

// delay is mostly zero: a few long delays reorder more than many alike do.
func (t *localTransport) delay() time.Duration {
	if t.job.options.MaxDelay <= 0 || t.random.IntN(4) > 0 {
		return 0
	}
	return time.Duration(t.random.Int64N(int64(t.job.options.MaxDelay)))
}

func (t *localTransport) Post(to int, p Packet) {
	p.Data = bytes.Clone(p.Data)
	delay, receiver := t.delay(), t.job.ranks[to]
	sent := &parcel{from: t.place.Rank, packet: p, held: delay > 0}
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
	case t.bell <- struct{}{}:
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
