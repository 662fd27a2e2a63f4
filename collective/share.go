package collective

import "slices"

// sharePiece is how much of a segment travels as one message. Pieces let the
// levels of the tree work at once, and keep the copies in flight small.
var sharePiece = 4 << 20

// Share returns rank 0's data on every rank, kept once on each node where the
// transport can. Each part is 8-aligned, must not be written, and is valid until
// release. Share and release are collective, and the error is the same on all
// ranks. A rank that is alone gets its data back as it is.
func (c *Comm) Share(data [][]byte) (parts [][]byte, release func(), err error) {
	if c.Size() == 1 {
		return data, func() {}, nil
	}
	var lengths []int
	for _, part := range data {
		lengths = append(lengths, len(part))
	}
	lengths = BroadcastValue(c, lengths)
	size := 0
	for _, length := range lengths {
		size += padded(length)
	}

	c.Barrier() // the transport may spin until the last rank comes
	segment, failure := c.transport.OpenSegment(size)
	if err := c.Agree(failure); err != nil {
		if failure == nil {
			segment.Release()
		}
		return nil, nil, err
	}

	rest := segment.Bytes
	for i, length := range lengths {
		parts = append(parts, rest[:length:length])
		rest = rest[padded(length):]
		if c.Rank() == 0 {
			copy(parts[i], data[i])
		}
	}
	c.spread(segment)
	segment.Sync()
	c.Barrier()
	segment.Sync()
	return parts, func() {
		c.Barrier()
		segment.Release()
	}, nil
}

func padded(length int) int { return (length + 7) &^ 7 }

// spread copies rank 0's segment to the other owners, down a binomial tree.
func (c *Comm) spread(segment Segment) {
	var owners []int
	for rank, owner := range GatherValues(c, segment.Owner) {
		if owner {
			owners = append(owners, rank)
		}
	}
	owners = BroadcastValue(c, owners)
	tag := c.newOwnTag()
	me := slices.Index(owners, c.Rank())
	if me < 0 {
		return
	}
	var previous []*Request
	for piece := range slices.Chunk(segment.Bytes, sharePiece) {
		if me > 0 {
			copy(piece, c.Recv(owners[parent(me)], tag).Data)
		}
		var current []*Request
		for _, child := range slices.Backward(children(me, len(owners))) {
			current = append(current, c.Send(owners[child], tag, piece))
		}
		for _, r := range previous {
			c.await(func() bool { return r.taken })
		}
		previous = current
	}
}
