package profile

import (
	"hitucc/internal/analysis/keys"
	"hitucc/internal/base/names"
)

// What a JSON profile says about its own format.
const (
	ReportFormat  = "hitucc-profile"
	ReportVersion = 1
)

// Report is a table's profile. Its JSON field names are a promise. It holds
// nothing that depends on ranks, threads or the clock, unless it is incomplete.
type Report struct {
	Format  string `json:"format"`
	Version int    `json:"format_version"`
	Subject
	// Complete is false if the run was stopped early. A bound that was met does not make it so.
	Complete bool `json:"complete"`
	// DuplicateRows counts the rows that repeat an earlier one in all profiled columns, nulls equal.
	DuplicateRows int      `json:"duplicate_rows"`
	Columns       []Column `json:"columns"`
	// Twins are the sets of columns that group the rows alike. The first of each
	// stands for the others in Pairs, Surprises, Dependencies and Hierarchies.
	Twins        [][]string    `json:"twins"`
	Keys         *Keys         `json:"keys"`
	Surprises    []Combination `json:"surprises"`
	Dependencies []Dependency  `json:"dependencies"`
	// Hierarchies are chains of columns in which each determines the next.
	Hierarchies [][]string    `json:"hierarchies"`
	Summaries   *Summaries    `json:"summaries,omitempty"`
	Search      Search        `json:"search"`
	Pairs       []Combination `json:"pairs"`
	// Representatives is nil unless some were asked for.
	Representatives *Representatives `json:"representatives,omitempty"`
	// AddedRules is how many left sides have gained from the top dependencies. They come first.
	AddedRules int `json:"-"`
	// Spelling is that of all the table's columns, profiled or not.
	Spelling names.Spelling `json:"-"`
}

// Subject says what was examined, and how.
type Subject struct {
	keys.Record
	// Rows is the number left by Options.DistinctRows.
	Rows int `json:"rows"`
}

// Column holds the facts about one column. All are exact.
type Column struct {
	Name     string `json:"name"`
	Position int    `json:"position"`
	Kind     Kind   `json:"kind"`
	// Except is the one value that is not of the kind, such as NA among numbers.
	Except string `json:"except,omitempty"`
	// Min and Max are set for numbers, dates and times.
	Min   string `json:"min,omitempty"`
	Max   string `json:"max,omitempty"`
	Nulls int    `json:"nulls"`
	// Distinct counts null as one value.
	Distinct  int     `json:"distinct"`
	Constant  bool    `json:"constant"`
	Unique    bool    `json:"unique"`
	TwinOf    string  `json:"twin_of,omitempty"`
	Commonest []Value `json:"commonest"`

	typicalCode uint32
}

// Value is a value other than null, cut short if it is long, and the rows that hold it.
type Value struct {
	Text string `json:"value"`
	Rows int    `json:"rows"`
}

// Combination compares a distinct count with what independence predicts.
type Combination struct {
	Columns  []string `json:"columns"`
	Distinct int      `json:"distinct"`
	Expected int      `json:"expected"`
	Surprise float64  `json:"surprise"`
	// Estimated says that Distinct, and so Surprise, comes from a sketch.
	Estimated bool `json:"estimated"`
}

// Dependency says that rows that agree in From agree in To. Its counts are exact.
type Dependency struct {
	From []string `json:"from"`
	To   string   `json:"to"`
	// BrokenBy is the fewest rows whose removal would make it hold.
	BrokenBy int `json:"broken_by_rows"`
	// TestedBy is the number of rows that repeat an earlier row's From.
	TestedBy int `json:"tested_by_rows"`
	// Implied says that it follows from two others, of which at most one is near.
	Implied bool `json:"implied"`
}

// Search says how far the walk through the combinations went.
type Search struct {
	Budget int `json:"budget"`
	// Columns is the number of columns walked: no constants, and one of each set of twins.
	Columns int `json:"columns"`
	// CountedBySize[i] is the number of combinations of i+2 columns that were counted.
	CountedBySize []int `json:"counted_by_size"`
	AllPairs      bool  `json:"all_pairs"`
	// Exhausted says that every combination was counted, or would add little to one that was.
	Exhausted bool `json:"exhausted"`
	// TopLeftOut says that the search for the top dependencies had no room.
	TopLeftOut bool `json:"top_left_out,omitempty"`
	// Surprising is how many seemed so by their estimates. Report.Surprises has the first of them.
	Surprising    int     `json:"surprising_estimated"`
	Threshold     float64 `json:"surprise_threshold"`
	StandardError float64 `json:"sketch_standard_error"`
}

// Summaries are the GROUP BY tables picked for a load of queries.
type Summaries struct {
	MaxRows int `json:"max_rows"`
	Queries int `json:"queries"`
	// EvenUpTo is the most columns in a query of the even load, or 0 for a load from a file.
	EvenUpTo int `json:"even_load_max_columns"`
	// Exhaustive says that every table that could have been picked was weighed.
	Exhaustive bool      `json:"exhaustive"`
	Tables     []Summary `json:"tables"`
}

// Summary is one GROUP BY table. Its figures are exact.
type Summary struct {
	Columns []string `json:"columns"`
	Rows    int      `json:"rows"`
	// Benefit is the rows that it saves the mean query, given the tables before it.
	Benefit float64 `json:"benefit"`
	// Queries is how many queries of the load it can answer.
	Queries int    `json:"queries"`
	SQL     string `json:"sql"`
}
