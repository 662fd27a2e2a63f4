package collective

// The blocking collective operations. All are rooted at rank 0.
//
// Broadcast and Reduce use the binomial tree, in which a rank's parent is its
// number without the lowest set bit: log₂ n steps for any n, and no rank sends
// or merges more than log₂ n times. When one returns, the caller may change its
// data, and may stop polling without holding up the others.

import "slices"

// children returns a member's children in the binomial tree, nearest first.
func children(member, members int) []int {
	var found []int
	for step := 1; member&step == 0 && member+step < members; step <<= 1 {
		found = append(found, member+step)
	}
	return found
}

func parent(member int) int { return member & (member - 1) }

// Broadcast returns rank 0's data on every rank.
func (c *Comm) Broadcast(data []byte) []byte {
	tag := c.newOwnTag()
	if c.Rank() != 0 {
		data = c.Recv(parent(c.Rank()), tag).Data
	}
	// The farthest child has the most ranks below it, so it goes first.
	for _, child := range slices.Backward(children(c.Rank(), c.Size())) {
		c.sendPacket(child, Packet{Tag: tag, Data: data})
	}
	c.flush()
	return data
}

// Reduce merges the data of all ranks pairwise, and returns the result on rank
// 0 and nil elsewhere. merge must be associative; a holds the lower ranks.
func (c *Comm) Reduce(data []byte, merge func(a, b []byte) []byte) []byte {
	tag := c.newOwnTag()
	for _, child := range children(c.Rank(), c.Size()) {
		data = merge(data, c.Recv(child, tag).Data)
	}
	if c.Rank() == 0 {
		return data
	}
	c.sendPacket(parent(c.Rank()), Packet{Tag: tag, Data: data})
	c.flush()
	return nil
}

// Scatter returns rank 0's parts[r] on rank r.
func (c *Comm) Scatter(parts [][]byte) []byte {
	tag := c.newOwnTag()
	if c.Rank() != 0 {
		return c.Recv(0, tag).Data
	}
	for to := 1; to < c.Size(); to++ {
		c.sendPacket(to, Packet{Tag: tag, Data: parts[to]})
	}
	c.flush()
	return parts[0]
}

// Gather returns every rank's data on rank 0, by rank, and nil elsewhere.
func (c *Comm) Gather(data []byte) [][]byte {
	tag := c.newOwnTag()
	if c.Rank() != 0 {
		c.sendPacket(0, Packet{Tag: tag, Data: data})
		c.flush()
		return nil
	}
	parts := make([][]byte, c.Size())
	parts[0] = data
	for range c.Size() - 1 {
		m := c.Recv(AnyRank, tag)
		parts[m.From] = m.Data
	}
	return parts
}

// Barrier returns when all ranks have called it.
func (c *Comm) Barrier() { c.Total(nil) }
