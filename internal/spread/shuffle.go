package spread

import (
	"cmp"
	"encoding/binary"
	"sync"
	"sync/atomic"

	"hitucc/collective"
	"hitucc/internal/base/spill"
)

// The bounds of a piece: what a worker gathers for a bin before it sends it.
const (
	leastPieceBytes = 1 << 10
	mostPieceBytes  = 64 << 10
	// A worker gathers allPiecesBytes for all bins, or more if a disk would get pieces under diskPieceBytes.
	allPiecesBytes = 16 << 20
	diskPieceBytes = 32 << 10
)

// Bins is a shuffle's destination: numbered heaps of records, each on one rank.
// What a record is, is up to the caller.
type Bins struct {
	Own []int // the bins of this rank

	workers  *Workers
	owners   []int
	store    *spill.Store
	exchange *collective.Exchange
	mutex    sync.Mutex
	pieces   []spill.Chain // by bin
	rows     atomic.Int64
	bytes    atomic.Int64
}

// NewBins returns empty bins that lie on the given ranks, and keeps this rank's in
// the store, which it resets. It does not communicate.
func (w *Workers) NewBins(owners []int, store *spill.Store) *Bins {
	store.Reset()
	b := &Bins{workers: w, owners: owners, store: store, pieces: make([]spill.Chain, len(owners))}
	for bin, owner := range owners {
		if owner == w.Comm.Rank() {
			b.Own = append(b.Own, bin)
		}
	}
	return b
}

// Deal returns owners for at least so many bins of equal size, and as many for each worker.
func (c Capacity) Deal(bins int) (owners []int) {
	each := max(1, (bins+c.Workers-1)/c.Workers)
	for rank, threads := range c.Threads {
		for range each * threads {
			owners = append(owners, rank)
		}
	}
	return owners
}

// PieceBytes returns how much a worker should gather for each of so many bins.
func (c Capacity) PieceBytes(bins int) int {
	return min(max(int(min(c.Scratch/2, max(allPiecesBytes, int64(bins)*diskPieceBytes)))/bins, leastPieceBytes), mostPieceBytes)
}

// Fill is the shuffle. It calls send for each of this rank's items, as Run does, and
// then flush once for each worker. Both call Put. It is collective.
func (b *Bins) Fill(items int, send func(worker, item int) error, flush func(worker int) error) error {
	w, before := b.workers, b.store.Spilled()
	b.exchange = w.Comm.NewExchange()
	err := w.run(b.exchange, func(data []byte) error { return b.keep(int(binary.LittleEndian.Uint64(data)), data[8:]) }, items, send, flush)
	w.Shuffles++
	w.RowsMoved += b.rows.Swap(0)
	w.BytesMoved += b.bytes.Swap(0)
	w.BytesSpilled += b.store.Spilled() - before
	return err
}

// Put adds a copy of a piece, of so many whole records, to a bin. It is safe for concurrent use.
func (b *Bins) Put(bin int, piece []byte, records int) error {
	if records == 0 {
		return nil
	}
	b.rows.Add(int64(records))
	b.bytes.Add(int64(len(piece)))
	if b.owners[bin] == b.workers.Comm.Rank() {
		return b.keep(bin, piece)
	}
	b.exchange.Send(b.owners[bin], collective.AppendWords(nil, uint64(bin)), piece)
	return nil
}

func (b *Bins) keep(bin int, piece []byte) error {
	extent, err := b.store.Put(piece)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return cmp.Or(err, b.pieces[bin].Add(b.store, extent))
}

// Each yields the pieces of one of this rank's bins, in no order. A piece is
// 8-aligned, valid during the call, and must not be changed.
func (b *Bins) Each(bin int, buffer *[]byte, yield func(piece []byte)) error {
	return b.pieces[bin].Each(b.store, buffer, yield)
}
