package spread

import (
	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/base/cputime"
	"hitucc/internal/core/codes"
)

// A column has few values if they are within both bounds. The columns share
// allFewBytes, so that a wide table's dictionaries stay small.
const (
	fewValues   = 1 << 14
	fewBytes    = 1 << 20
	allFewBytes = 16 << 20
	// bytesAValue is about what a dictionary takes beside the text.
	bytesAValue = 32
)

// survey is what all ranks know of a column.
type survey struct {
	HasNull, Many bool
	Spelling      encode.Spelling
	// ExactSpelling is the lesser where only the text rules make two kinds share a text.
	ExactSpelling encode.Spelling
	// Text and Ends are its values other than null, unless they are Many.
	Text []byte
	Ends []int

	dictionary *encode.Dictionary // of those, made when first needed
}

// HasNull reports whether a column holds a null.
func (t *Table) HasNull(position int) bool { return t.surveys[position].HasNull }

// Spelling returns how the values of a column are shown.
func (t *Table) Spelling(position int) encode.Spelling { return t.surveys[position].Spelling }

// Dictionary returns the values of a column other than null, or nil if there are
// many. It is the same on all ranks, and nothing may be added to it.
func (t *Table) Dictionary(position int) *encode.Dictionary { return t.surveys[position].dictionary }

// Constant reports whether all rows agree in a column under a null rule.
func (t *Table) Constant(position int, rule encode.NullRule) bool {
	s := &t.surveys[position]
	if s.HasNull {
		return !s.Many && len(s.Ends) == 0 && rule != encode.NullsDistinct
	}
	return !s.Many && len(s.Ends) <= 1
}

// Dictionaries returns the columns that have few values, with those values and no rows.
func (t *Table) Dictionaries() *encode.Table {
	few := &encode.Table{Names: t.Names}
	for _, position := range t.Positions {
		if d := t.Dictionary(position); d != nil {
			few.Columns = append(few.Columns, encode.Column{Position: position, Codes: codes.New(0, d.Values().Len()), Values: *d.Values(), Null: encode.NoNull, Spelling: t.Spelling(position)})
		}
	}
	return few
}

// surveyColumns is collective.
func (t *Table) surveyColumns() error {
	room, readers := min(fewBytes, allFewBytes/max(1, len(t.Positions))), t.Readers()
	if t.PartRows > 0 {
		room = t.PartRows * bytesAValue
	}
	own := make([]survey, len(t.Names))
	t.surveys = make([]survey, len(t.Names))
	if err := t.Run(len(t.Positions), func(worker, i int) error {
		return t.surveyColumn(&own[t.Positions[i]], t.Positions[i], room, &readers[worker])
	}); err != nil {
		return err
	}
	t.surveys = collective.BroadcastValue(t.Comm, collective.ReduceValue(t.Comm, own, func(a, b []survey) []survey {
		cputime.Work(func() {
			for position := range a {
				a[position].HasNull = a[position].HasNull || b[position].HasNull
				a[position].Spelling = max(a[position].Spelling, b[position].Spelling)
				a[position].ExactSpelling = max(a[position].ExactSpelling, b[position].ExactSpelling)
				a[position].Many = a[position].Many || b[position].Many
				a[position].add(new(encode.ValuesOf(b[position].Text, b[position].Ends)), encode.NoNull, room)
			}
		})
		return a
	}))
	cputime.Work(func() {
		for _, position := range t.Positions {
			t.surveys[position].add(new(encode.Values), encode.NoNull, room)
		}
	})
	if err := t.settleSpellings(true); err != nil {
		return err
	}
	return t.settleSpellings(false)
}

func (t *Table) surveyColumn(s *survey, position, room int, reader *Reader) error {
	for i := range t.blocks {
		c := find(t.blocks[i].columns, position)
		s.HasNull = s.HasNull || c == nil || c.null != encode.NoNull
		if c != nil {
			s.Many, s.Spelling = s.Many || c.distinct > fewValues+1, max(s.Spelling, c.spelling)
		}
		if exact := find(t.blocks[i].exact, position); exact != nil {
			s.ExactSpelling = max(s.ExactSpelling, exact.spelling)
		}
	}
	for i := 0; i < len(t.blocks) && !s.Many; i++ {
		block, err := reader.Block(i, []int{position})
		if err != nil {
			return err
		}
		s.add(&block.Columns[0].Values, block.Columns[0].Null, room)
	}
	return nil
}

// add takes all values but the null, and gives up on the column if they become many.
func (s *survey) add(values *encode.Values, null, room int) {
	if s.dictionary == nil && !s.Many {
		s.dictionary = new(encode.NewDictionary())
		s.add(new(encode.ValuesOf(s.Text, s.Ends)), encode.NoNull, room)
	}
	if !s.Many {
		for code := range values.Len() {
			if code != null {
				s.dictionary.Code(values.At(code))
			}
		}
		s.Text, s.Ends = s.dictionary.Values().Parts()
	}
	if s.Many || len(s.Ends) > fewValues || len(s.Text)+bytesAValue*len(s.Ends) > room {
		*s = survey{HasNull: s.HasNull, Many: true, Spelling: s.Spelling, ExactSpelling: s.ExactSpelling}
	}
}
