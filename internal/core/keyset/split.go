package keyset

// Keys are put in order by a most-significant-digit distribution sort (Knuth,
// The Art of Computer Programming, vol. 3, section 5.2.5) that expands twins as
// it goes. A bucket that stands for too many keys to sort in a processor's cache
// is split by the keys' next position; a record with twins goes to each bucket
// that one of its keys belongs to. A small enough bucket becomes a keyRange,
// which a worker expands and sorts.
//
// So nothing is merged, buckets may be spilled at any depth, and the first keys
// come at once even if there are too many ever to list. A record is copied once
// for each position by which it is split: at most the size of its keys, and
// mostly a few times.

import (
	"errors"
	"math"
)

// errEnough ends a listing early without a fault.
var errEnough = errors.New("enough keys")

// splitter cuts a store's keys into ranges, in order.
type splitter struct {
	layout
	*chains
	blocks     blockStore // for the buckets that splits make
	rangeWords int
	wanted     int // keys still to list
	prefix     []int

	take func() (*keyRange, error) // returns a range to fill
	send func(*keyRange) error
}

// split cuts the first Limit keys into ranges. The caller holds the mutex.
func (s *Store) split(c *chains, take func() (*keyRange, error), send func(*keyRange) error) error {
	sp := splitter{
		layout: s.layout, chains: c, blocks: s.newBlockStore(), rangeWords: s.rangeWords,
		wanted: math.MaxInt, take: take, send: send,
	}
	if s.options.Limit > 0 {
		sp.wanted = s.options.Limit
	}
	var err error
	for size := 0; size < len(s.stored.bySize) && err == nil; size++ {
		err = sp.walk(&s.stored.blockStore, &s.stored.bySize[size], size)
	}
	if errors.Is(err, errEnough) {
		err = nil
	}
	return errors.Join(err, sp.blocks.close())
}

// walk lists the keys that are the prefix followed by size positions from a bucket.
func (sp *splitter) walk(from *blockStore, whole *bucket, size int) error {
	most := max(1, sp.rangeWords/sp.stride(size))
	keys, err := sp.count(from, whole, size, most)
	if err != nil || keys == 0 {
		return err
	}
	if keys <= most || size == 0 {
		return sp.sendRange(from, whole, size, keys)
	}

	end := sp.blocks.end
	parts := make([]bucket, len(sp.next))
	if err := sp.distribute(parts, from, whole, size); err != nil {
		return err
	}
	if from == &sp.blocks {
		from.release(whole)
	}
	for position := range parts {
		part := &parts[position]
		if part.plain.records+part.twinned.records == 0 {
			continue
		}
		sp.prefix = append(sp.prefix, position)
		if err := sp.walk(&sp.blocks, part, size-1); err != nil {
			return err
		}
		sp.prefix = sp.prefix[:len(sp.prefix)-1]
		sp.blocks.release(part)
	}
	sp.blocks.end = end // the file is used as a stack
	return nil
}

// count returns how many keys a bucket stands for, or any number above most if it is more.
func (sp *splitter) count(from *blockStore, b *bucket, size, most int) (int, error) {
	keys := b.plain.records + b.twinned.records
	if keys > most {
		return keys, nil
	}
	key, stride := make([]int, size), sp.stride(size)
	err := from.read(&b.twinned, func(block []uint64) error {
		for ; len(block) > 0 && keys <= most; block = block[stride:] {
			sp.unpack(key, block)
			keys += sp.weigh(key, most) - 1
		}
		return nil
	})
	return keys, err
}

// distribute moves each key, less its first position, to the part for that position.
func (sp *splitter) distribute(parts []bucket, from *blockStore, whole *bucket, size int) error {
	err := from.read(&whole.plain, func(block []uint64) error { return sp.distributePlain(parts, block, size) })
	if err != nil {
		return err
	}
	replacer := sp.replacerFor(size)
	record, rest := make([]uint64, sp.stride(size)), make([]uint64, sp.stride(size-1))
	return from.read(&whole.twinned, func(block []uint64) error {
		for len(block) > 0 {
			for block = block[copy(record, block):]; ; {
				head := int(sp.head(record[0]))
				sp.dropHead(rest, record)
				if err := sp.blocks.push(&parts[head].twinned, rest); err != nil {
					return err
				}
				if sp.next[head] == 0 {
					break
				}
				replacer.replace(record, record, head, sp.next[head])
			}
		}
		return nil
	})
}

func (sp *splitter) distributePlain(parts []bucket, block []uint64, size int) error {
	l, stride, restStride := sp.layout, sp.stride(size), sp.stride(size-1)
	for ; len(block) > 0; block = block[stride:] {
		p := &parts[l.head(block[0])].plain
		if !p.fits(restStride) {
			if err := sp.blocks.makeRoom(p, restStride); err != nil {
				return err
			}
		}
		// The two common cases are spelt out, which halves their cost.
		switch rest := p.extend(restStride); {
		case stride == 2 && len(rest) == 2:
			rest[0], rest[1] = l.slide(block[0], block[1]), block[1]*l.radix()
		case stride == 1:
			rest[0] = block[0] * l.radix()
		default:
			l.dropHead(rest, block[:stride])
		}
	}
	return nil
}

func (sp *splitter) sendRange(from *blockStore, whole *bucket, size, keys int) error {
	r, err := sp.take()
	if err != nil {
		return err
	}
	r.layout, r.size, r.plain = sp.layout, size, whole.plain.records
	r.count, r.wanted = keys, min(keys, sp.wanted)
	r.prefix, r.records = append(r.prefix[:0], sp.prefix...), r.records[:0]
	err = from.readBucket(whole, func(block []uint64) error {
		r.records = append(r.records, block...)
		return nil
	})
	if err != nil {
		return err
	}
	sp.wanted -= r.wanted
	if err := sp.send(r); err != nil || sp.wanted > 0 {
		return err
	}
	return errEnough
}
