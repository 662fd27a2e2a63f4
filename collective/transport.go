// Package collective lets the ranks of a job talk: messages, collective
// operations, one-sided windows and memory shared within a node. It builds
// them on a small Transport, which is MPI on a cluster and goroutines in tests.
//
// No call spins: a rank that waits sleeps between polls, and serves the other
// ranks whenever it polls. A failing transport ends the job with status 4, so
// calls return no errors of their own.
//
// This package is not an API; it may change in any release.
package collective

// Transport moves packets between ranks. One goroutine a rank uses it.
type Transport interface {
	Place() Place

	// Send starts to send a packet and returns at once. Packets from one rank to
	// another arrive in order. The data is not changed until Busy is false or
	// the packet has arrived.
	Send(to int, p Packet)
	// Next drives all transfers, and returns a packet if one has arrived whole.
	// Its data belongs to the caller.
	Next() (from int, p Packet, ok bool)
	// Busy reports whether a transfer needs more calls of Next to finish.
	Busy() bool
	// Wakeup delivers when Next may have a packet. It is nil if the transport
	// cannot tell.
	Wakeup() <-chan struct{}

	// Lend returns empty room for the data of a Lent packet, of exactly so many bytes and at most
	// MostLent. Release takes back the data of one that has arrived. Any goroutine may call them.
	Lend(bytes int) []byte
	Release(data []byte)

	// OpenWindow makes a zeroed window of so many words on each rank. All ranks
	// call it together. It may fail on some of them only.
	OpenWindow(words int) (Memory, error)
	// OpenSegment finds room for one copy of so many bytes that all ranks can
	// read. All ranks call it together. It fails on all ranks of a node or none.
	OpenSegment(bytes int) (Segment, error)
}

// Place is where a rank stands in its job.
type Place struct {
	Rank, Size          int
	NodeRank, NodeRanks int // among the ranks that share its memory
	CoreRanks           int // the ranks that take turns on its core; at least 1
}

// Packet is what a Transport carries.
type Packet struct {
	Tag Tag
	// AckID, unless 0, is sent back as an acknowledgement when the packet is taken.
	AckID uint64
	Data  []byte
	// Lent says that Data is the transport's own memory, which spares it a copy at each end.
	// Sending gives it back to the transport, and the receiver releases it.
	Lent bool
}

// MostLent is the most data in a Lent packet.
const MostLent = 512 << 10

// Memory is a transport's one-sided window. Its methods are those of Window.
type Memory interface {
	Swap(rank, offset int, v uint64) uint64
	Get(rank, offset int, dst []uint64)
	Put(rank, offset int, src []uint64)
	Close()
}

// Segment is a rank's view of memory that other ranks of its node may share.
type Segment struct {
	Bytes []byte // 8-aligned
	// Owner is true on one of the ranks that see the same bytes: the lowest.
	Owner bool
	// Sync orders this rank's loads and stores. A rank sees what another has written
	// if the writer calls it before a barrier, and the reader after.
	Sync func()
	// Release frees the memory. All ranks of the node call it together.
	Release func()
}
