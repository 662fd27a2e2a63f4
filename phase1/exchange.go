package phase1

// Batches move on demand, as in section 5.2 of Feldmann's thesis. A rank asks
// rank 0 for the next batch that it needs as soon as it has room, so the batch
// arrives while earlier ones are compared. Rank 0 refers the request to a rank
// that asked for the same batch before, at most twice to each, so that a batch
// spreads along a binary tree. That rank sends it on, waiting for it first if
// need be; if it has dropped its copy, it refers the request back, and rank 0 sends.
//
// A request waits only for an earlier one or for rank 0, so there is no cycle.
// Every message belongs to one request and leads to its answer, so none is in
// flight once no rank awaits a batch.

import (
	"encoding/binary"
	"slices"
	"sync/atomic"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/core/codes"
	"hitucc/phase1/internal/kernel"
)

// A rank other than 0 keeps a band of batches while it goes through the others (see
// orderTasks). Each of those is then used for as many tasks as the band has
// batches, so a wider band saves traffic and unpacking, and costs memory.
const (
	bandBatches    = 4        // at least
	usualBandBytes = 32 << 20 // more, if they fit in this
)

// batchLimits returns the band of a rank other than 0, and the most batches that
// it has in use or arriving. Batches that together fill one tile count as one,
// or the rank would do little but wait for them.
func batchLimits(t *triangle, rowBytes int, o Options) (band, room int) {
	rows := t.Bounds[t.batches()]
	eachTile := max(1, t.Grain.TileRows*t.batches()/rows)
	band = max(bandBatches*eachTile, o.bandBytes/(ceilDiv(rows, t.batches())*rowBytes))
	return band, band + (2+o.Threads/4)*eachTile
}

// request asks that a batch be sent to a rank. It travels as five little-endian numbers.
type request struct {
	Batch, Rank int32
	Copy        int32 // the number of that rank's copy
	Source      int32 // the copy that is to serve it, on the rank that it is referred to
	// Ended is a copy that the asking rank has dropped, or -1: it should get no more referrals.
	Ended int32
}

// messenger sends and receives the three kinds of message of an exchange.
type messenger struct {
	comm                     *collective.Comm
	asked, referred, batches collective.Tag
}

func newMessenger(c *collective.Comm) messenger {
	return messenger{c, c.NewTag(), c.NewTag(), c.NewTag()}
}

func (m messenger) send(to int32, tag collective.Tag, r request) {
	m.comm.Send(int(to), tag, fault.Must(binary.Append(nil, binary.LittleEndian, r)))
}

// receive handles each request that has arrived with a tag.
func (m messenger) receive(tag collective.Tag, handle func(request)) {
	for got, ok := m.comm.TryRecv(collective.AnyRank, tag); ok; got, ok = m.comm.TryRecv(collective.AnyRank, tag) {
		var r request
		fault.Must(binary.Decode(got.Data, binary.LittleEndian, &r))
		handle(r)
	}
}

// answer sends a packed batch, followed by the number of the copy that it is for.
func (m messenger) answer(r request, packed []byte) {
	m.comm.Send(int(r.Rank), m.batches, binary.LittleEndian.AppendUint32(slices.Clip(packed), uint32(r.Copy)))
}

// supplier gets a pool its batches, and answers the requests of other ranks.
type supplier interface {
	// fetch takes copies that the pool will need, in the order of their first use.
	fetch(copies []*batchCopy)
	// step takes the copies that have ended, and whether more batches are of use.
	// It reports whether the rank awaits a batch.
	step(ended []*batchCopy, more bool) (awaiting bool)
}

// rootSupplier is the supplier of rank 0, which has the table.
type rootSupplier struct {
	messenger
	pool    *pool
	source  *batchSource
	holders [][]request // by batch, the requests of the ranks that can take a referral, oldest first
	packed  []atomic.Pointer[[]byte]
	packing []bool             // by batch, whether a worker was told to pack it
	waiting []request          // for a worker to pack their batch
	batchOf map[[2]int32]int32 // by rank and copy
}

func newRootSupplier(m messenger, p *pool, source *batchSource) *rootSupplier {
	k := source.triangle.batches()
	return &rootSupplier{
		messenger: m, pool: p, source: source, holders: make([][]request, k),
		packed: make([]atomic.Pointer[[]byte], k), packing: make([]bool, k), batchOf: map[[2]int32]int32{},
	}
}

func (s *rootSupplier) fetch(copies []*batchCopy) {
	for _, own := range copies {
		s.pool.deliver(own, func() *kernel.Rows { return s.source.rows(own.batch) })
	}
}

func (s *rootSupplier) step([]*batchCopy, bool) bool {
	s.receive(s.asked, s.refer)
	s.receive(s.referred, s.serve)
	s.waiting = slices.DeleteFunc(s.waiting, func(r request) bool {
		packed := s.packed[r.Batch].Load()
		if packed != nil {
			s.answer(r, *packed)
		}
		return packed != nil
	})
	return false
}

func (s *rootSupplier) refer(r request) {
	if batch, ok := s.batchOf[[2]int32{r.Rank, r.Ended}]; ok {
		delete(s.batchOf, [2]int32{r.Rank, r.Ended})
		s.holders[batch] = slices.DeleteFunc(s.holders[batch], func(h request) bool { return h.Rank == r.Rank && h.Copy == r.Ended })
	}
	s.batchOf[[2]int32{r.Rank, r.Copy}] = r.Batch
	holders := s.holders[r.Batch]
	if i := slices.IndexFunc(holders, func(h request) bool { return h.Rank != r.Rank }); i >= 0 {
		r.Source = holders[i].Copy
		s.send(holders[i].Rank, s.referred, r)
		holders = slices.Delete(holders, i, i+1)
	} else {
		s.serve(r)
	}
	s.holders[r.Batch] = append(holders, r, r)
}

func (s *rootSupplier) serve(r request) {
	s.waiting = append(s.waiting, r)
	if !s.packing[r.Batch] {
		s.packing[r.Batch] = true
		s.pool.submit(func() {
			columns, ids := s.source.batch(int(r.Batch))
			packed := encode.Pack(append(columns, codes.From(ids, len(s.source.order))))
			s.packed[r.Batch].Store(&packed)
		})
	}
}

// peerSupplier is the supplier of every other rank.
type peerSupplier struct {
	messenger
	pool      *pool
	toRequest []*batchCopy
	room      int                      // the most that held may have
	held      map[int32]*requestedCopy // by the copy's number
	ended     []int32                  // dropped copies that rank 0 has not yet been told of
	awaiting  int                      // requests without an answer
}

// requestedCopy is a copy that a rank has asked for and not yet dropped.
type requestedCopy struct {
	*batchCopy
	packed   []byte    // nil until it arrives
	waiting  []request // to be answered then
	unwanted bool      // to be dropped then
}

func newPeerSupplier(m messenger, p *pool, room int) *peerSupplier {
	return &peerSupplier{messenger: m, pool: p, room: room, held: map[int32]*requestedCopy{}}
}

func (s *peerSupplier) fetch(copies []*batchCopy) { s.toRequest = append(s.toRequest, copies...) }

func (s *peerSupplier) step(ended []*batchCopy, more bool) bool {
	for m, ok := s.comm.TryRecv(collective.AnyRank, s.batches); ok; m, ok = s.comm.TryRecv(collective.AnyRank, s.batches) {
		end := len(m.Data) - 4
		s.arrive(s.held[int32(binary.LittleEndian.Uint32(m.Data[end:]))], m.Data[:end])
	}
	s.receive(s.referred, func(r request) {
		switch h := s.held[r.Source]; {
		case h == nil:
			s.send(0, s.referred, r)
		case h.packed == nil:
			h.waiting = append(h.waiting, r)
		default:
			s.answer(r, h.packed)
		}
	})
	for _, c := range ended {
		s.drop(c)
	}
	for more && len(s.toRequest) > 0 && len(s.held) < s.room {
		c := s.toRequest[0]
		r := request{Batch: int32(c.batch), Rank: int32(s.comm.Rank()), Copy: int32(c.number), Ended: -1}
		if len(s.ended) > 0 {
			r.Ended, s.ended = s.ended[0], s.ended[1:]
		}
		s.send(0, s.asked, r)
		s.toRequest, s.held[r.Copy] = s.toRequest[1:], &requestedCopy{batchCopy: c}
		s.awaiting++
	}
	return s.awaiting > 0
}

// drop lets go of a copy. One whose tasks were stolen may not have arrived, or been asked for.
func (s *peerSupplier) drop(c *batchCopy) {
	switch h := s.held[int32(c.number)]; {
	case h == nil:
		s.toRequest = slices.DeleteFunc(s.toRequest, func(other *batchCopy) bool { return other == c })
	case h.packed == nil:
		h.unwanted = true
	default:
		delete(s.held, int32(c.number))
		s.ended = append(s.ended, int32(c.number))
	}
}

func (s *peerSupplier) arrive(h *requestedCopy, packed []byte) {
	for _, r := range h.waiting {
		s.answer(r, packed)
	}
	h.packed, h.waiting = packed, nil
	s.awaiting--
	if h.unwanted {
		s.drop(h.batchCopy)
		return
	}
	s.pool.deliver(h.batchCopy, func() *kernel.Rows {
		columns := fault.Must(encode.Unpack(packed))
		last := len(columns) - 1
		ids := make([]uint32, columns[last].Len())
		for i := range ids {
			ids[i] = columns[last].At(i)
		}
		return kernel.NewRows(columns[:last], ids, s.pool.triangle.Grain.TileRows)
	})
}
