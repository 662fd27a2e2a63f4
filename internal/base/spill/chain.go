package spill

import "slices"

// linkExtents is how many extents a chain keeps in memory.
const linkExtents = 64

// Chain is a list of extents that takes little memory however long it is: it keeps
// all but the last few in their store. The zero value is empty.
type Chain struct {
	earlier Extent // the link before: an extent like this one, and then extents
	last    []Extent
}

// Add adds an extent of the store.
func (c *Chain) Add(s *Store, e Extent) (err error) {
	if c.last = append(c.last, e); len(c.last) == linkExtents {
		c.earlier, err = s.Put(Bytes([]Extent{c.earlier}), Bytes(c.last))
		c.last = c.last[:0]
	}
	return err
}

// Each yields the bytes of each extent as Get returns them, in no order.
func (c Chain) Each(s *Store, buffer *[]byte, yield func([]byte)) error {
	for {
		for _, e := range c.last {
			data, err := s.Get(e, buffer)
			if err != nil {
				return err
			}
			yield(data)
		}
		if c.earlier.Size == 0 {
			return nil
		}
		link, err := s.Get(c.earlier, buffer)
		if err != nil {
			return err
		}
		extents := slices.Clone(Numbers[Extent](link))
		c = Chain{extents[0], extents[1:]}
	}
}
