package spread

import (
	"cmp"
	"encoding/binary"
	"slices"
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
	Own        []int // the bins of this rank
	PieceBytes int   // how much a worker should gather for each bin

	workers  *Workers
	owners   []int
	store    *spill.Store
	exchange *collective.Exchange
	mutex    sync.Mutex
	pieces   []spill.Chain // by bin
	rows     atomic.Int64
	bytes    atomic.Int64
}

// NewBins returns at least so many empty bins, and as many for each worker. It keeps
// this rank's in the store, which it resets. It does not communicate.
func (w *Workers) NewBins(c Capacity, least int, store *spill.Store) *Bins {
	store.Reset()
	owners := c.deal(least)
	b := &Bins{PieceBytes: c.pieceBytes(len(owners)), workers: w, owners: owners, store: store, pieces: make([]spill.Chain, len(owners))}
	for bin, owner := range owners {
		if owner == w.Comm.Rank() {
			b.Own = append(b.Own, bin)
		}
	}
	return b
}

// Len returns the number of bins on all ranks.
func (b *Bins) Len() int { return len(b.owners) }

// deal returns the rank of each bin, in rising order.
func (c Capacity) deal(bins int) (owners []int) {
	each := max(1, (bins+c.Workers-1)/c.Workers)
	for rank, threads := range c.Threads {
		for range each * threads {
			owners = append(owners, rank)
		}
	}
	return owners
}

// pieceBytes returns how much a worker should gather for each of so many bins.
func (c Capacity) pieceBytes(bins int) int {
	return min(max(int(min(c.Scratch/2, max(allPiecesBytes, int64(bins)*diskPieceBytes)))/bins, leastPieceBytes), mostPieceBytes)
}

// Fill is the shuffle. It calls send for each of this rank's items, as Run does, and
// then flush once for each worker. Both call Flush. It is collective.
func (b *Bins) Fill(items int, send func(worker, item int) error, flush func(worker int) error) error {
	w, before := b.workers, b.store.Spilled()
	b.exchange = w.Comm.NewExchange()
	err := w.run(b.exchange, b.receive, items, send, flush)
	w.Shuffles++
	w.RowsMoved += b.rows.Swap(0)
	w.BytesMoved += b.bytes.Swap(0)
	w.BytesSpilled += b.store.Spilled() - before
	return err
}

// Flush moves a worker's piece for a bin to that bin. take empties the worker's piece for
// any bin, and returns it with its number of records. It is safe for concurrent use.
//
// A message costs as much as moving tens of KiB, and with many bins a piece is far smaller.
// So the pieces for the bins beside it on the same rank go along, which are about as full.
func (b *Bins) Flush(bin int, take func(bin int) (piece []byte, records int)) error {
	count := func(piece []byte, records int) []byte {
		b.rows.Add(int64(records))
		b.bytes.Add(int64(len(piece)))
		return piece
	}
	owner := b.owners[bin]
	if owner == b.workers.Comm.Rank() {
		return b.keep(bin, count(take(bin)))
	}
	together := mostPieceBytes / b.PieceBytes
	first, _ := slices.BinarySearch(b.owners, owner)
	first = bin - (bin-first)%together
	var parcel [][]byte
	for bin := first; bin < min(first+together, len(b.owners)) && b.owners[bin] == owner; bin++ {
		if piece := count(take(bin)); len(piece) > 0 {
			parcel = append(parcel, collective.AppendWords(nil, int64(bin), int64(len(piece))), piece)
		}
	}
	if parcel != nil {
		b.exchange.Send(owner, parcel...)
	}
	return nil
}

// receive keeps the pieces of a parcel. Each follows two words: its bin and its length.
func (b *Bins) receive(parcel []byte) (err error) {
	for len(parcel) > 0 && err == nil {
		bin, length := binary.LittleEndian.Uint64(parcel), binary.LittleEndian.Uint64(parcel[8:])
		err, parcel = b.keep(int(bin), parcel[16:][:length]), parcel[16+length:]
	}
	return err
}

func (b *Bins) keep(bin int, piece []byte) error {
	if len(piece) == 0 {
		return nil
	}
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
