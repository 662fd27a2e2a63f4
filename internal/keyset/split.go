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
// position by which it is split: at most the size of its keys, and mostly two
// or three times.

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

// walk lists the keys that are the prefix followed by size positions from a pile.
func (sp *splitter) walk(from *shelf, p *pile, size int) error {
	if p.records == 0 {
		return nil
	}
	most := max(1, sp.leafWords/sp.stride(size))
	keys, err := sp.count(from, p, size, most)
	if err != nil {
		return err
	}
	if keys <= most || size == 0 {
		return sp.sendLeaf(from, p, size, keys)
	}

	end := sp.shelf.end
	parts, err := sp.distribute(from, p, size)
	if err != nil {
		return err
	}
	if from == &sp.shelf {
		from.release(p)
	}
	for position, part := range parts {
		if part == nil {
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

// count returns how many keys a pile stands for, or any number above most if it is more.
func (sp *splitter) count(from *shelf, p *pile, size, most int) (int, error) {
	if p.records > most || !sp.linked {
		return p.records, nil
	}
	keys, key, stride := 0, make([]int, size), sp.stride(size)
	err := from.blocks(p, func(block []uint64) error {
		for ; len(block) > 0 && keys <= most; block = block[stride:] {
			sp.unpack(key, block)
			keys += sp.weigh(key, most)
		}
		return nil
	})
	return keys, err
}

// distribute returns, for each position, the rests of the keys that begin with it.
func (sp *splitter) distribute(from *shelf, p *pile, size int) ([]*pile, error) {
	parts := make([]*pile, len(sp.next))
	key, stride := make([]int, size), sp.stride(size)
	rest, moved := make([]uint64, sp.stride(size-1)), make([]uint64, stride)
	err := from.blocks(p, func(block []uint64) error {
		for ; len(block) > 0; block = block[stride:] {
			for record := block[:stride]; ; record = sp.pack(moved[:0], key) {
				head := sp.head(record)
				if parts[head] == nil {
					parts[head] = new(pile)
				}
				sp.behead(rest, record)
				if err := sp.shelf.push(parts[head], rest); err != nil {
					return err
				}
				if sp.next[head] == 0 {
					break
				}
				sp.unpack(key, record)
				sp.advance(key, 0)
			}
		}
		return nil
	})
	return parts, err
}

func (sp *splitter) sendLeaf(from *shelf, p *pile, size, keys int) error {
	l, err := sp.take()
	if err != nil {
		return err
	}
	l.layout, l.size, l.count, l.wanted = sp.layout, size, keys, min(keys, sp.wanted)
	l.prefix, l.records = append(l.prefix[:0], sp.prefix...), l.records[:0]
	err = from.blocks(p, func(block []uint64) error {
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
