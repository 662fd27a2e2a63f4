package encode

// NullRule says how nulls compare.
type NullRule string

// The null rules. The empty rule means NullsEqual.
const (
	NullsEqual    NullRule = "equal"    // nulls agree with each other
	NullsDistinct NullRule = "distinct" // a null agrees with nothing, as in SQL's UNIQUE
	NullsForbid   NullRule = "forbid"   // columns that hold a null are left out, as by PRIMARY KEY
)

// Choice says which rows and columns of a table the keys are about. Its fields
// apply in the order in which they stand. Columns are given by position.
type Choice struct {
	// DistinctRows keeps the first of rows that agree in every coded column, nulls equal.
	DistinctRows bool
	// Use lists the columns that keys may hold, ascending. Nil means every coded column.
	Use   []int
	Nulls NullRule
	// Require lists columns of Use that every key holds. Under NullsForbid none may hold a null.
	Require []int
}
