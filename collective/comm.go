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
// count down from receiptTag, negative.
const receiptTag Tag = -1

// Message is a received message. Its data belongs to the receiver.
type Message struct {
	From int
	Data []byte
}

// letter is a message that has arrived and was not yet taken.
type letter struct {
	Message
	ticket uint64
}

// Comm is one rank's link to all ranks of its job. One goroutine uses it.
// All ranks must call the collective operations in the same order.
type Comm struct {
	transport Transport
	place     Place

	lastTag, lastOwnTag Tag
	lastTicket          uint64
	untaken             map[uint64]*Request
	mail                map[Tag][]letter
	// handlers take the packets of their tag as they arrive, in any Poll.
	handlers map[Tag]func(Message)

	arrivals       uint64
	lastEmptyPoll  time.Time
	lastServed     time.Time
	timer          *time.Timer
	sent, received int64
}

// New returns a Comm over a transport.
func New(t Transport) *Comm {
	return &Comm{
		transport:  t,
		place:      t.Place(),
		lastOwnTag: receiptTag,
		untaken:    map[uint64]*Request{},
		mail:       map[Tag][]letter{},
		handlers:   map[Tag]func(Message){},
	}
}

// Rank returns this rank's number, from 0.
func (c *Comm) Rank() int { return c.place.Rank }

// Size returns the number of ranks.
func (c *Comm) Size() int { return c.place.Size }

// NodeRank returns this rank's number among the ranks of its node.
func (c *Comm) NodeRank() int { return c.place.NodeRank }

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
	c.lastTicket++
	r := &Request{comm: c}
	c.untaken[c.lastTicket] = r
	c.post(to, Packet{Tag: tag, Ticket: c.lastTicket, Data: data})
	return r
}

func (c *Comm) post(to int, p Packet) {
	if to != c.Rank() {
		c.sent += int64(len(p.Data))
	}
	c.transport.Post(to, p)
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
	letters := c.mail[tag]
	i := slices.IndexFunc(letters, func(l letter) bool { return from == AnyRank || l.From == from })
	if i < 0 {
		return Message{}, false
	}
	l := letters[i]
	if len(letters) == 1 {
		delete(c.mail, tag)
	} else {
		c.mail[tag] = slices.Delete(letters, i, i+1)
	}
	if l.ticket != 0 {
		c.post(l.From, Packet{Tag: receiptTag, Ticket: l.ticket})
	}
	return l.Message, true
}

// Poll moves messages, and serves the windows and sums that are open.
func (c *Comm) Poll() {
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
	if time.Since(c.lastEmptyPoll) >= shortestNap*time.Duration(c.place.Crowd) {
		c.Poll()
	}
}

func (c *Comm) deliver(from int, p Packet) {
	c.arrivals++
	if from != c.Rank() {
		c.received += int64(len(p.Data))
	}
	m := Message{From: from, Data: p.Data}
	if p.Tag == receiptTag {
		c.untaken[p.Ticket].taken = true
		delete(c.untaken, p.Ticket)
	} else if handle, ok := c.handlers[p.Tag]; ok {
		handle(m)
	} else {
		c.mail[p.Tag] = append(c.mail[p.Tag], letter{m, p.Ticket})
	}
}

// handle gives all packets of a tag to a handler, those that came early too.
func (c *Comm) handle(tag Tag, handler func(Message)) {
	c.handlers[tag] = handler
	early := c.mail[tag]
	delete(c.mail, tag)
	for _, l := range early {
		handler(l.Message)
	}
}

// flush waits until what was posted no longer depends on this rank's polling.
func (c *Comm) flush() {
	for b := c.Backoff(); c.transport.Busy(); {
		if c.Poll(); c.transport.Busy() {
			b.sleep(nil)
		}
	}
}
