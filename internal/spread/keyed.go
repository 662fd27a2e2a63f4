package spread

import (
	"cmp"
	"encoding/binary"
	"math/bits"

	"github.com/zeebo/xxh3"

	"hitucc/encode"
	"hitucc/internal/base/spill"
)

const (
	// bytesARecord is about what a worker needs for a distinct key beside its bytes.
	bytesARecord = 80
	// Bins of cachedBinBytes are quickest, if they are no more than mostCachedBins.
	cachedBinBytes = 2 << 20
	mostCachedBins = 1024
	// binSeed keeps the choice of a bin apart from the hash of the dictionary within it.
	binSeed = 0x62696e
)

// Keyed is a shuffle that brings together the records with equal keys. A record is
// a key, which is compared exactly, and some numbers. The distinct keys of a bin
// fit a worker's memory, however often one of them occurs.
type Keyed struct {
	*Bins
	workers []keyedWorker
}

type keyedWorker struct {
	pieces  [][]byte // by bin
	records []int
	err     error

	keys   encode.Dictionary
	buffer []byte
	_      [64]byte // keeps workers off each other's cache lines
}

// NewKeyed returns an empty shuffle that keeps at most so much in memory. bytes
// is the same on all ranks: what KeyBytes gives for all keys. The caller closes it.
func (t *Table) NewKeyed(bytes, memory int64) *Keyed {
	bins := max(bytes/(t.capacity.Scratch/4), min(bytes/cachedBinBytes, mostCachedBins))
	if t.PartRows > 0 {
		bins = min(bytes/int64(t.PartRows*bytesARecord), mostCachedBins)
	}
	k := &Keyed{Bins: t.NewBins(t.capacity, int(bins), spill.NewStore(memory)), workers: make([]keyedWorker, t.Threads)}
	for i := range k.workers {
		k.workers[i] = keyedWorker{pieces: make([][]byte, k.Len()), records: make([]int, k.Len()), keys: encode.NewDictionary()}
	}
	return k
}

// KeyBytes returns the memory for so many distinct keys that have so much text.
func KeyBytes(keys int, text int64) int64 { return int64(keys)*bytesARecord + text }

// Close frees the records. It does not communicate.
func (k *Keyed) Close() { k.store.Close() }

// Fill calls send for each of this rank's items, as Run does, and send calls Put. It is collective.
func (k *Keyed) Fill(items int, send func(worker, item int) error) error {
	return k.Bins.Fill(items, func(worker, item int) error {
		return cmp.Or(send(worker, item), k.workers[worker].err)
	}, func(worker int) error {
		w := &k.workers[worker]
		for bin := range w.pieces {
			k.flush(w, bin)
		}
		w.pieces = nil
		return w.err
	})
}

// Put adds a record, whose numbers must not be negative.
func (k *Keyed) Put(worker int, key []byte, numbers ...int) {
	w := &k.workers[worker]
	bin, _ := bits.Mul64(xxh3.HashSeed(key, binSeed), uint64(len(w.pieces)))
	if size := len(key) + (len(numbers)+2)*binary.MaxVarintLen64; len(w.pieces[bin])+size > cap(w.pieces[bin]) {
		if k.flush(w, int(bin)); size > cap(w.pieces[bin]) {
			w.pieces[bin] = make([]byte, 0, max(size, k.PieceBytes))
		}
	}
	piece := append(binary.AppendUvarint(w.pieces[bin], uint64(len(key))), key...)
	piece = binary.AppendUvarint(piece, uint64(len(numbers)))
	for _, number := range numbers {
		piece = binary.AppendUvarint(piece, uint64(number))
	}
	w.pieces[bin] = piece
	w.records[bin]++
}

func (k *Keyed) flush(w *keyedWorker, bin int) {
	w.err = cmp.Or(w.err, k.Flush(bin, func(bin int) ([]byte, int) {
		piece, records := w.pieces[bin], w.records[bin]
		if w.pieces[bin], w.records[bin] = piece[:0], 0; cap(piece) > k.PieceBytes {
			w.pieces[bin] = nil // it was made for one long key
		}
		return piece, records
	}))
}

// Each yields the records of one of this rank's bins, in no order. It numbers their
// keys from 0 as they first appear. What it yields is valid during the call.
func (k *Keyed) Each(worker, bin int, yield func(code int, key []byte, numbers []int)) error {
	w := &k.workers[worker]
	w.keys.Reset()
	var numbers []int
	return k.Bins.Each(bin, &w.buffer, func(piece []byte) {
		next := func() int {
			number, size := binary.Uvarint(piece)
			piece = piece[size:]
			return int(number)
		}
		for len(piece) > 0 {
			length := next()
			key := piece[:length]
			piece, numbers = piece[length:], numbers[:0]
			for range next() {
				numbers = append(numbers, next())
			}
			yield(int(w.keys.Code(key)), key, numbers)
		}
	})
}

// Key returns the key of a code that the worker's last Each has given.
func (k *Keyed) Key(worker, code int) []byte { return k.workers[worker].keys.Values().At(code) }
