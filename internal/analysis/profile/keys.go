package profile

import (
	"cmp"
	"errors"
	"slices"

	"hitucc/internal/analysis/keys"
	"hitucc/internal/analysis/recommend"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/base/stopping"
	"hitucc/internal/core/diffset"
)

const (
	listedKeys      = 2000
	recommendedKeys = 5
)

// Keys is a digest of a table's minimal keys. Under a limit, all of it is about
// the first so many in the usual order.
type Keys struct {
	Count int `json:"count"`
	// Complete is false if the search was stopped early.
	Complete bool `json:"complete"`
	// LimitReached says that there may be more keys than the limit let in.
	LimitReached bool `json:"limit_reached"`
	// BySize[i] is the number of keys of i columns.
	BySize []int `json:"by_size"`
	// Shares has the columns that are in some key, those in most first.
	Shares      []Share          `json:"shares"`
	Recommended []Recommendation `json:"recommended"`
	// First has the first keys in the usual order.
	First [][]string `json:"first"`
	// RowsToRemove has an element for each of First, if they are near-keys.
	RowsToRemove []int `json:"rows_to_remove,omitempty"`
	// Forbidden are the columns left out for holding a null.
	Forbidden  []string    `json:"forbidden_columns,omitempty"`
	Duplicates *Duplicates `json:"duplicates,omitempty"`
	// Header names all columns of the table, and InUse those that were chosen.
	Header []string `json:"-"`
	InUse  []string `json:"-"`
}

// Narrowed reports whether the search left out some of the table's columns.
func (k *Keys) Narrowed() bool { return len(k.InUse) < len(k.Header) || len(k.Forbidden) > 0 }

// Share is the number of keys that hold a column.
type Share struct {
	Column string `json:"column"`
	Keys   int    `json:"keys"`
}

// Recommendation is a candidate for the primary key.
type Recommendation struct {
	Columns  []string `json:"columns"`
	Reasons  []string `json:"reasons"`
	ByChance bool     `json:"by_chance"`
	// Nulls counts those in each of Columns.
	Nulls        []int `json:"-"`
	RowsToRemove int   `json:"-"`
}

// Duplicates describes the rows that leave the table without a key.
type Duplicates struct {
	Rows int `json:"rows"`
	// Example says in words where two of them stand.
	Example string `json:"example"`
	// WholeRows says that the option DistinctRows is known to remove them.
	WholeRows bool `json:"whole_rows"`
	// Places and Cells are of the two rows of Example.
	Places [2]string     `json:"-"`
	Cells  []PairedCells `json:"-"`
}

// PairedCells is what two rows hold in a column, cut short if it is long. Nil stands for null.
type PairedCells struct {
	Column string
	Values [2]*string
}

// describeDuplicates gives the cells of the columns that were compared, and of no other.
func describeDuplicates(o *keys.Outcome, all []string) *Duplicates {
	d, use := o.Duplicates, o.Choice.Use
	described := &Duplicates{Rows: d.Rows, Example: d.Places[0] + " and " + d.Places[1], WholeRows: d.WholeRows, Places: d.Places}
	for position, name := range all {
		if use != nil && !slices.Contains(use, position) || slices.Contains(o.Folded.Forbidden, position) {
			continue
		}
		cells := PairedCells{Column: name}
		for which := range cells.Values {
			if text, isNull := d.Value(which, position); !isNull {
				cells.Values[which] = new(Excerpt(text))
			}
		}
		described.Cells = append(described.Cells, cells)
	}
	return described
}

// DigestKeys goes through the keys that a search has kept. If the outcome's Stop
// ends that, the digest is of some of the smallest, and both are incomplete.
func DigestKeys(o *keys.Outcome) (*Keys, error) {
	asked, all := o.Request, names.AllValid(o.Table.Names)
	k := &Keys{
		Complete: o.Complete, Forbidden: names.At(all, o.Folded.Forbidden), Header: all, InUse: all,
		BySize: []int{}, Shares: []Share{}, Recommended: []Recommendation{}, First: [][]string{},
	}
	if o.Choice.Use != nil {
		k.InUse = names.At(all, o.Choice.Use)
	}
	if o.Duplicates != nil {
		k.Duplicates = describeDuplicates(o, all)
	}
	if o.Keys == nil {
		return k, nil
	}
	if !o.Count().IsInt64() {
		return nil, fault.Inputf("%v keys are too many for a report; give %s or %s", o.Count(), option.Limit, option.MaxSize)
	}

	best, err := recommend.Top(o, cmp.Or(asked.Top, recommendedKeys))
	if err != nil {
		return nil, err
	}
	for _, c := range best {
		k.Recommended = append(k.Recommended, Recommendation{Columns: names.At(all, c.Key), Reasons: c.Reasons, ByChance: c.ByChance, Nulls: c.Nulls, RowsToRemove: c.Excess})
	}

	holding, err := k.count(o)
	if err != nil {
		return nil, err
	}
	for position, count := range holding {
		if count > 0 {
			k.Shares = append(k.Shares, Share{Column: all[position], Keys: count})
		}
	}
	slices.SortStableFunc(k.Shares, func(a, b Share) int { return cmp.Compare(b.Keys, a.Keys) })

	err = o.Keys.Each(func(key []int) bool {
		k.First = append(k.First, names.At(all, key))
		if o.Excess != nil {
			k.RowsToRemove = append(k.RowsToRemove, o.Excess(key))
		}
		return len(k.First) < min(k.Count, listedKeys) && !stopsAt(o, len(k.First))
	})
	k.Complete, k.LimitReached = o.Complete, asked.Limit > 0 && k.Count == asked.Limit
	return k, err
}

// stopsAt reports a stop once there are a few keys to show, and then marks the outcome.
func stopsAt(o *keys.Outcome, done int) bool { return done >= recommendedKeys && o.GiveUp() }

// count sets Count and BySize, and returns how many keys hold each position.
func (k *Keys) count(o *keys.Outcome) (holding []int, err error) {
	holding = make([]int, len(o.Table.Names))
	// add counts the keys that have the fixed positions and one twin of each folded column.
	add := func(fixed, folded []int) {
		count, size := 1, len(fixed)+len(folded)
		for _, column := range folded {
			count *= len(o.Shape.Twins[column])
		}
		for _, position := range fixed {
			holding[position] += count
		}
		for _, column := range folded {
			for _, position := range o.Shape.Twins[column] {
				holding[position] += count / len(o.Shape.Twins[column])
			}
		}
		for len(k.BySize) <= size {
			k.BySize = append(k.BySize, 0)
		}
		k.BySize[size] += count
		k.Count += count
	}
	if o.Limited() {
		return holding, o.Keys.Each(func(key []int) bool {
			add(key, nil)
			return !stopsAt(o, k.Count)
		})
	}
	var columns []int
	err = o.Keys.Folded(func(chunk []uint64) error {
		if stopsAt(o, k.Count) {
			return stopping.Err
		}
		for key := range slices.Chunk(chunk, diffset.WordsFor(len(o.Shape.Twins))) {
			columns = diffset.AppendColumns(columns[:0], key)
			add(o.Shape.Required, columns)
		}
		return nil
	})
	if errors.Is(err, stopping.Err) {
		err = nil
	}
	return holding, err
}
