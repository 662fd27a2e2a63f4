package profile

import (
	"cmp"
	"slices"

	"hitucc/internal/analysis/keys"
	"hitucc/internal/analysis/recommend"
	"hitucc/internal/base/names"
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
}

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
}

// Duplicates describes the rows that leave the table without a key.
type Duplicates struct {
	Rows int `json:"rows"`
	// Example says in words where two of them stand.
	Example string `json:"example"`
	// WholeRows says that the option DistinctRows is known to remove them.
	WholeRows bool `json:"whole_rows"`
}

// DigestKeys goes through the keys that a search has kept. If the outcome's Stop
// ends that, the digest is of the first ones, and both are incomplete.
func DigestKeys(o *keys.Outcome) (*Keys, error) {
	asked, all := o.Request, names.AllValid(o.Table.Names)
	k := &Keys{
		Complete: o.Complete, Forbidden: names.At(all, o.Folded.Forbidden),
		BySize: []int{}, Shares: []Share{}, Recommended: []Recommendation{}, First: [][]string{},
	}
	if d := o.Duplicates; d != nil {
		k.Duplicates = &Duplicates{Rows: d.Rows, Example: d.Places[0] + " and " + d.Places[1], WholeRows: d.WholeRows}
	}
	if o.Keys == nil {
		return k, nil
	}

	best, err := recommend.Top(o, cmp.Or(asked.Top, recommendedKeys))
	if err != nil {
		return nil, err
	}
	for _, c := range best {
		k.Recommended = append(k.Recommended, Recommendation{Columns: names.At(all, c.Key), Reasons: c.Reasons, ByChance: c.ByChance})
	}

	holding := make([]int, len(all))
	err = o.Keys.Each(func(key []int) bool {
		if k.Count >= recommendedKeys && o.Stop() {
			o.Complete = false
			return false
		}
		if k.Count++; k.Count <= listedKeys {
			k.First = append(k.First, names.At(all, key))
			if o.Excess != nil {
				k.RowsToRemove = append(k.RowsToRemove, o.Excess(key))
			}
		}
		for len(k.BySize) <= len(key) {
			k.BySize = append(k.BySize, 0)
		}
		k.BySize[len(key)]++
		for _, position := range key {
			holding[position]++
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	k.Complete, k.LimitReached = o.Complete, asked.Limit > 0 && k.Count == asked.Limit
	for position, count := range holding {
		if count > 0 {
			k.Shares = append(k.Shares, Share{Column: all[position], Keys: count})
		}
	}
	slices.SortStableFunc(k.Shares, func(a, b Share) int { return cmp.Compare(b.Keys, a.Keys) })
	return k, nil
}
