package keyset

// Keys are put in order by a most-significant-digit distribution sort (Knuth,
// The Art of Computer Programming, vol. 3, section 5.2.5) that expands twins as
// it goes. A pile that stands for too many keys to sort in a processor's cache
// is split by the keys' next position; a record with twins goes to each pile
// that one of its keys belongs to. A small enough pile is a leaf, which a
// worker expands and sorts.
//
// So nothing is merged, piles may lie on disk at any depth, and the first keys
// come at once even if the last never could. A record is copied once for each
// position by which it is split: at most the size of its keys, and mostly a
// few times.

import (
	"errors"
	"math"
)

// errEnough ends a listing early without a fault.
var errEnough = errors.New("enough keys")

// splitter cuts a store's keys into leaves, in order.
type splitter struct {
	layout
	*chains
	shelf     shelf // for the piles that splits make
	leafWords int
	wanted    int // keys still to list
	prefix    []int

	take func() (*leaf, error) // gives a leaf to fill
	send func(*leaf) error
}

// split cuts the first Limit keys into leaves. The caller holds the mutex.
func (s *Store) split(c *chains, take func() (*leaf, error), send func(*leaf) error) error {
	sp := splitter{
		layout: s.layout, chains: c, shelf: s.newShelf(), leafWords: s.leafWords,
		wanted: math.MaxInt, take: take, send: send,
	}
	if s.options.Limit > 0 {
		sp.wanted = s.options.Limit
	}
	var err error
	for size := 0; size < len(s.stock.bySize) && err == nil; size++ {
		err = sp.walk(&s.stock.shelf, &s.stock.bySize[size], size)
	}
	if errors.Is(err, errEnough) {
		err = nil
	}
	return errors.Join(err, sp.shelf.close())
}

// walk lists the keys that are the prefix followed by size positions from a lot.
func (sp *splitter) walk(from *shelf, whole *lot, size int) error {
	most := max(1, sp.leafWords/sp.stride(size))
	keys, err := sp.count(from, whole, size, most)
	if err != nil || keys == 0 {
		return err
	}
	if keys <= most || size == 0 {
		return sp.sendLeaf(from, whole, size, keys)
	}

	end := sp.shelf.end
	parts := make([]lot, len(sp.next))
	if err := sp.distribute(parts, from, whole, size); err != nil {
		return err
	}
	if from == &sp.shelf {
		from.release(whole)
	}
	for position := range parts {
		part := &parts[position]
		if part.plain.records+part.twinned.records == 0 {
			continue
		}
		sp.prefix = append(sp.prefix, position)
		if err := sp.walk(&sp.shelf, part, size-1); err != nil {
			return err
		}
		sp.prefix = sp.prefix[:len(sp.prefix)-1]
		sp.shelf.release(part)
	}
	sp.shelf.end = end // the file is used as a stack
	return nil
}

// count returns how many keys a lot stands for, or any number above most if it is more.
func (sp *splitter) count(from *shelf, l *lot, size, most int) (int, error) {
	keys := l.plain.records + l.twinned.records
	if keys > most {
		return keys, nil
	}
	key, stride := make([]int, size), sp.stride(size)
	err := from.blocks(&l.twinned, func(block []uint64) error {
		for ; len(block) > 0 && keys <= most; block = block[stride:] {
			sp.unpack(key, block)
			keys += sp.weigh(key, most) - 1
		}
		return nil
	})
	return keys, err
}

// distribute gives the part for each position the rests of the keys that begin with it.
func (sp *splitter) distribute(parts []lot, from *shelf, whole *lot, size int) error {
	err := from.blocks(&whole.plain, func(block []uint64) error { return sp.dealPlain(parts, block, size) })
	if err != nil {
		return err
	}
	m := sp.moverFor(size)
	record, rest := make([]uint64, sp.stride(size)), make([]uint64, sp.stride(size-1))
	return from.blocks(&whole.twinned, func(block []uint64) error {
		for len(block) > 0 {
			for block = block[copy(record, block):]; ; {
				head := int(sp.head(record[0]))
				sp.behead(rest, record)
				if err := sp.shelf.push(&parts[head].twinned, rest); err != nil {
					return err
				}
				if sp.next[head] == 0 {
					break
				}
				m.move(record, record, head, sp.next[head])
			}
		}
		return nil
	})
}

func (sp *splitter) dealPlain(parts []lot, block []uint64, size int) error {
	l, stride, restStride := sp.layout, sp.stride(size), sp.stride(size-1)
	for ; len(block) > 0; block = block[stride:] {
		p := &parts[l.head(block[0])].plain
		if !p.fits(restStride) {
			if err := sp.shelf.makeRoom(p, restStride); err != nil {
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
			l.behead(rest, block[:stride])
		}
	}
	return nil
}

func (sp *splitter) sendLeaf(from *shelf, whole *lot, size, keys int) error {
	l, err := sp.take()
	if err != nil {
		return err
	}
	l.layout, l.size, l.plain = sp.layout, size, whole.plain.records
	l.count, l.wanted = keys, min(keys, sp.wanted)
	l.prefix, l.records = append(l.prefix[:0], sp.prefix...), l.records[:0]
	err = from.allBlocks(whole, func(block []uint64) error {
		l.records = append(l.records, block...)
		return nil
	})
	if err != nil {
		return err
	}
	sp.wanted -= l.wanted
	if err := sp.send(l); err != nil || sp.wanted > 0 {
		return err
	}
	return errEnough
}
