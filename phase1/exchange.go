package phase1

// Batches move on demand, as in section 5.2 of Feldmann's thesis. A rank asks
// rank 0 for the batch of its next stay as soon as it has room, so the batch
// arrives while earlier ones are compared. Rank 0 refers the request to a rank
// that asked for the same batch before, at most twice to each, so that a batch
// spreads along a binary tree. That rank sends it on, waiting for it first if
// need be; if its stay has ended, it refers the request back, and rank 0 sends.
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
	"hitucc/internal/core/codes"
	"hitucc/phase1/internal/kernel"
)

// bandBatches is the band of a rank other than 0. Each batch that passes by is
// used for this many tasks, so a wider band saves traffic and costs memory.
const bandBatches = 4

// allowance returns the band of a rank other than 0, and the most batches that
// it has in use or arriving. Tiny batches count by the tile, or the rank would
// do little but wait for them.
func allowance(t *triangle, threads int) (band, room int) {
	eachTile := max(1, t.Grain.TileRows*t.batches()/t.Bounds[t.batches()])
	return bandBatches * eachTile, (bandBatches + 2 + threads/4) * eachTile
}

// request asks that a batch be sent to a rank. It travels as it is laid out.
type request struct {
	Batch, Rank int32
	Stay        int32 // of that rank
	Source      int32 // the stay that is to serve it, on the rank that it is referred to
	// Ended is a stay of that rank that has ended, or -1: it should get no more referrals.
	Ended int32
}

// post is the conversations of an exchange.
type post struct {
	comm                     *collective.Comm
	asked, referred, batches collective.Tag
}

func newPost(c *collective.Comm) post { return post{c, c.NewTag(), c.NewTag(), c.NewTag()} }

func (p post) send(to int32, tag collective.Tag, r request) {
	data, err := binary.Append(nil, binary.LittleEndian, r)
	p.comm.Send(int(to), tag, must(data, err))
}

// receive handles each request that has arrived with a tag.
func (p post) receive(tag collective.Tag, handle func(request)) {
	for m, ok := p.comm.TryRecv(collective.AnyRank, tag); ok; m, ok = p.comm.TryRecv(collective.AnyRank, tag) {
		var r request
		must(binary.Decode(m.Data, binary.LittleEndian, &r))
		handle(r)
	}
}

// answer sends a packed batch, followed by the stay that it is for.
func (p post) answer(r request, packed []byte) {
	p.comm.Send(int(r.Rank), p.batches, binary.LittleEndian.AppendUint32(slices.Clip(packed), uint32(r.Stay)))
}

// must unwraps the coding of what ranks of this program send each other, which cannot fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// supplier keeps a crew in batches, and does its rank's part for the other crews.
type supplier interface {
	// step takes the stays that have ended, and whether more batches are of use.
	// It reports whether the rank awaits a batch.
	step(ended []*stay, more bool) (awaiting bool)
}

// origin is the supplier of rank 0, which has the table.
type origin struct {
	post
	crew    *crew
	source  *batchSource
	holders [][]request // by batch, the stays that can take a referral, oldest first
	packed  []atomic.Pointer[[]byte]
	ordered []bool    // by batch, whether a worker was told to pack it
	waiting []request // for a worker to pack their batch
	batchOf map[[2]int32]int32
}

func newOrigin(p post, c *crew, stays []*stay, s *batchSource) *origin {
	for _, own := range stays {
		c.deliver(own, func() *kernel.Rows { return s.rows(own.batch) })
	}
	k := s.triangle.batches()
	return &origin{
		post: p, crew: c, source: s, holders: make([][]request, k),
		packed: make([]atomic.Pointer[[]byte], k), ordered: make([]bool, k), batchOf: map[[2]int32]int32{},
	}
}

func (o *origin) step([]*stay, bool) bool {
	o.receive(o.asked, o.refer)
	o.receive(o.referred, o.serve)
	o.waiting = slices.DeleteFunc(o.waiting, func(r request) bool {
		packed := o.packed[r.Batch].Load()
		if packed != nil {
			o.answer(r, *packed)
		}
		return packed != nil
	})
	return false
}

func (o *origin) refer(r request) {
	if batch, ok := o.batchOf[[2]int32{r.Rank, r.Ended}]; ok {
		delete(o.batchOf, [2]int32{r.Rank, r.Ended})
		o.holders[batch] = slices.DeleteFunc(o.holders[batch], func(h request) bool { return h.Rank == r.Rank && h.Stay == r.Ended })
	}
	o.batchOf[[2]int32{r.Rank, r.Stay}] = r.Batch
	holders := o.holders[r.Batch]
	if i := slices.IndexFunc(holders, func(h request) bool { return h.Rank != r.Rank }); i >= 0 {
		r.Source = holders[i].Stay
		o.send(holders[i].Rank, o.referred, r)
		holders = slices.Delete(holders, i, i+1)
	} else {
		o.serve(r)
	}
	o.holders[r.Batch] = append(holders, r, r)
}

func (o *origin) serve(r request) {
	o.waiting = append(o.waiting, r)
	if !o.ordered[r.Batch] {
		o.ordered[r.Batch] = true
		o.crew.order(func() {
			columns, ids := o.source.batch(int(r.Batch))
			packed := encode.Pack(append(columns, codes.From(ids, len(o.source.order))))
			o.packed[r.Batch].Store(&packed)
		})
	}
}

// relay is the supplier of every other rank.
type relay struct {
	post
	crew     *crew
	unasked  []*stay
	room     int
	held     map[int32]*holding // by stay
	ended    []int32            // stays of whose end rank 0 has not heard
	awaiting int
}

// holding is a batch that a relay has asked for, until its stay ends.
type holding struct {
	stay     *stay
	packed   []byte    // nil until it arrives
	promised []request // to be answered then
}

func newRelay(p post, c *crew, stays []*stay, room int) *relay {
	return &relay{post: p, crew: c, unasked: stays, room: room, held: map[int32]*holding{}}
}

func (y *relay) step(ended []*stay, more bool) bool {
	for m, ok := y.comm.TryRecv(collective.AnyRank, y.batches); ok; m, ok = y.comm.TryRecv(collective.AnyRank, y.batches) {
		end := len(m.Data) - 4
		y.arrive(y.held[int32(binary.LittleEndian.Uint32(m.Data[end:]))], m.Data[:end])
	}
	y.receive(y.referred, func(r request) {
		switch h := y.held[r.Source]; {
		case h == nil:
			y.send(0, y.referred, r)
		case h.packed == nil:
			h.promised = append(h.promised, r)
		default:
			y.answer(r, h.packed)
		}
	})
	for _, s := range ended {
		delete(y.held, int32(s.number))
		y.ended = append(y.ended, int32(s.number))
	}
	for more && len(y.unasked) > 0 && len(y.held) < y.room {
		s := y.unasked[0]
		r := request{Batch: int32(s.batch), Rank: int32(y.comm.Rank()), Stay: int32(s.number), Ended: -1}
		if len(y.ended) > 0 {
			r.Ended, y.ended = y.ended[0], y.ended[1:]
		}
		y.send(0, y.asked, r)
		y.unasked, y.held[r.Stay] = y.unasked[1:], &holding{stay: s}
		y.awaiting++
	}
	return y.awaiting > 0
}

func (y *relay) arrive(h *holding, packed []byte) {
	for _, r := range h.promised {
		y.answer(r, packed)
	}
	h.packed, h.promised = packed, nil
	y.awaiting--
	y.crew.deliver(h.stay, func() *kernel.Rows {
		columns := must(encode.Unpack(packed))
		last := len(columns) - 1
		ids := make([]uint32, columns[last].Len())
		for i := range ids {
			ids[i] = columns[last].At(i)
		}
		return kernel.NewRows(columns[:last], ids, y.crew.triangle.Grain.TileRows)
	})
}
