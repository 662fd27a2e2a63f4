package collective

// OnRoot runs do on rank 0, and returns its error on every rank.
func (c *Comm) OnRoot(do func() error) error {
	var err error
	if c.Rank() == 0 {
		err = do()
	}
	return c.Agree(err)
}
