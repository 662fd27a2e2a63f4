package collective

import (
	"slices"
	"time"
)

// AnyRank receives from whichever rank sent first.
const AnyRank = -1

// Tag keeps the messages of one conversation apart from all others.
type Tag int64

// Tags from NewTag are positive, and those of collective operations, which
// count down from ackTag, negative.
const ackTag Tag = -1

// Message is a received message. Its data belongs to the receiver.
type Message struct {
	From int
	Data []byte
}

// pending is a message that has arrived and was not yet taken.
type pending struct {
	Message
	ackID uint64 // as in Packet
}

// Comm is one rank's link to all ranks of its job. One goroutine uses it.
// All ranks must call the collective operations in the same order.
type Comm struct {
	transport Transport
	place     Place

	lastTag, lastOwnTag Tag
	lastAckID           uint64
	untaken             map[uint64]*Request // by Packet.AckID
	inbox               map[Tag][]pending
	// handlers take the packets of their tag as they arrive, in any Poll.
	handlers map[Tag]func(Message)
	stop     *sharedStop // nil unless ShareStop is in force

	arrivals       uint64 // packets so far
	lastEmptyPoll  time.Time
	lastServed     time.Time
	timer          *time.Timer // for Backoff
	sent, received int64
}

// New returns a Comm over a transport.
func New(t Transport) *Comm {
	return &Comm{
		transport:  t,
		place:      t.Place(),
		lastOwnTag: ackTag,
		untaken:    map[uint64]*Request{},
		inbox:      map[Tag][]pending{},
		handlers:   map[Tag]func(Message){},
		timer:      time.NewTimer(longestSleep),
	}
}

// Rank returns this rank's number, from 0.
func (c *Comm) Rank() int { return c.place.Rank }

// Size returns the number of ranks.
func (c *Comm) Size() int { return c.place.Size }

// NodeRanks returns the number of ranks on this rank's node.
func (c *Comm) NodeRanks() int { return c.place.NodeRanks }

// Traffic returns the bytes of data that went to and came from other ranks.
// A one-sided call counts on the rank that made it.
func (c *Comm) Traffic() (sent, received int64) { return c.sent, c.received }

// NewTag returns a tag that was never used. All ranks call it in the same
// order, and get the same tags; it does not communicate.
func (c *Comm) NewTag() Tag {
	c.lastTag++
	return c.lastTag
}

func (c *Comm) newOwnTag() Tag {
	c.lastOwnTag--
	return c.lastOwnTag
}

// Request follows a sent message. It may be dropped.
type Request struct {
	comm  *Comm
	taken bool
}

// Done reports whether the receiver has taken the message with Recv or TryRecv.
func (r *Request) Done() bool {
	if !r.taken {
		r.comm.pollIfDue()
	}
	return r.taken
}

// Send starts to send a message of any size, and returns at once. The data
// must not change until the request is done. Messages from one rank to another
// arrive in order.
//
// A message moves whenever both ranks poll, and then waits in the receiver's
// memory. To bound that, a sender bounds its requests that are not done.
func (c *Comm) Send(to int, tag Tag, data []byte) *Request {
	return c.send(to, Packet{Tag: tag, Data: data})
}

func (c *Comm) send(to int, p Packet) *Request {
	c.lastAckID++
	p.AckID = c.lastAckID
	r := &Request{comm: c}
	c.untaken[c.lastAckID] = r
	c.sendPacket(to, p)
	return r
}

func (c *Comm) sendPacket(to int, p Packet) {
	if to != c.Rank() {
		c.sent += int64(len(p.Data))
	}
	c.transport.Send(to, p)
}

// TryRecv takes the oldest message with this tag from a rank, or from AnyRank,
// if one has arrived.
func (c *Comm) TryRecv(from int, tag Tag) (Message, bool) {
	if m, ok := c.take(from, tag); ok {
		return m, true
	}
	c.pollIfDue()
	return c.take(from, tag)
}

// Recv waits for a message, and takes it as TryRecv does.
func (c *Comm) Recv(from int, tag Tag) (m Message) {
	c.await(func() (ok bool) {
		m, ok = c.take(from, tag)
		return ok
	})
	return m
}

func (c *Comm) take(from int, tag Tag) (Message, bool) {
	queue := c.inbox[tag]
	i := slices.IndexFunc(queue, func(m pending) bool { return from == AnyRank || m.From == from })
	if i < 0 {
		return Message{}, false
	}
	m := queue[i]
	if len(queue) == 1 {
		delete(c.inbox, tag)
	} else {
		c.inbox[tag] = slices.Delete(queue, i, i+1)
	}
	if m.ackID != 0 {
		c.sendPacket(m.From, Packet{Tag: ackTag, AckID: m.ackID})
	}
	return m.Message, true
}

// Poll moves messages, and serves the windows and sums that are open.
func (c *Comm) Poll() {
	c.passStop()
	// The bound returns control to a caller whom others keep busy without end.
	for range 64 + 4*c.Size() {
		from, p, ok := c.transport.Next()
		if !ok {
			c.lastEmptyPoll = time.Now()
			return
		}
		c.deliver(from, p)
	}
}

// pollIfDue spares a loop that asks after many tags and requests from polling
// the transport for each.
func (c *Comm) pollIfDue() {
	if time.Since(c.lastEmptyPoll) >= shortestSleep*time.Duration(c.place.CoreRanks) {
		c.Poll()
	}
}

func (c *Comm) deliver(from int, p Packet) {
	c.arrivals++
	if from != c.Rank() {
		c.received += int64(len(p.Data))
	}
	m := Message{From: from, Data: p.Data}
	if p.Tag == ackTag {
		c.untaken[p.AckID].taken = true
		delete(c.untaken, p.AckID)
	} else if handle, ok := c.handlers[p.Tag]; ok {
		handle(m)
	} else {
		c.inbox[p.Tag] = append(c.inbox[p.Tag], pending{m, p.AckID})
	}
}

// handle gives all packets of a tag to a handler, those that came early too.
func (c *Comm) handle(tag Tag, handler func(Message)) {
	c.handlers[tag] = handler
	early := c.inbox[tag]
	delete(c.inbox, tag)
	for _, m := range early {
		handler(m.Message)
	}
}

// flush waits until what was sent no longer depends on this rank's polling.
func (c *Comm) flush() {
	for b := c.Backoff(); c.transport.Busy(); {
		if c.Poll(); c.transport.Busy() {
			b.sleep(nil)
		}
	}
}
