package keys

import "hitucc/internal/base/memory"

// admitFold refuses a choice that the table cannot be folded for within the bound.
func (s *Subject) admitFold(bound memory.Bound, threads int) error {
	const work = "applying the rules for rows and columns"
	need, t := s.Table.FoldBytes(s.Choice, threads), s.Table
	err := bound.Admit(work, need)
	if err != nil || !s.Choice.DistinctRows {
		return err
	}
	// Counting the distinct rows takes as long as dropping the others, so it is done only if it decides.
	if most := need + t.TakeBytes(max(0, t.Rows-1)); bound.Room(most) >= most {
		return nil
	}
	return bound.Admit(work, need+t.TakeBytes(len(t.DistinctRows())))
}
