package profile

import (
	"slices"
	"strings"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

// maxEvenQueries bounds the even load: it has every GROUP BY of 13 columns.
const maxEvenQueries = 1 << 13

// A load is a list of equally likely queries, each the positions that it groups by.
type load struct {
	queries  [][]int
	evenUpTo int // see Summaries.EvenUpTo
}

// evenLoad has every GROUP BY of up to as many columns as maxEvenQueries allows, and at least one.
func evenLoad(positions []int) load {
	l := load{queries: [][]int{{}}}
	for last := l.queries; l.evenUpTo < len(positions); l.evenUpTo++ {
		more := len(last) * (len(positions) - l.evenUpTo) / (l.evenUpTo + 1)
		if l.evenUpTo > 0 && len(l.queries)+more > maxEvenQueries {
			break
		}
		var next [][]int
		for _, q := range last {
			for _, position := range positions {
				if len(q) == 0 || position > q[len(q)-1] {
					next = append(next, append(slices.Clip(q), position))
				}
			}
		}
		l.queries, last = append(l.queries, next...), next
	}
	return l
}

// ParseLoad reads a load: one query a line, as a CSV record of the columns that
// it groups by. Each must be at a position in use, unless that is nil.
func ParseLoad(path, text string, all []string, use []int) ([][]int, error) {
	var queries [][]int
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var positions []int
		given, err := names.List(line)
		if err == nil {
			positions, err = names.Resolve(all, given)
		}
		if err != nil {
			return nil, fault.Inputf("%s:%d: %w", path, i+1, err)
		}
		for _, position := range positions {
			if use != nil && !slices.Contains(use, position) {
				return nil, fault.Inputf("%s:%d: column %s is not among the columns in use; add it to %s or drop it from %s",
					path, i+1, names.Quote(all[position]), option.Columns, option.Exclude)
			}
		}
		queries = append(queries, positions)
	}
	if len(queries) == 0 {
		return nil, fault.Inputf("%s holds no query; write one a line, as the columns that it groups by, such as: state,year", path)
	}
	return queries, nil
}
