// Package option names what a caller can set, for messages that advise setting it.
// A message formats a Name with %s, and the program's front end decides how that
// reads: SkipRows to a Go caller, and the flag to a user of the command.
package option

// Name is an option, spelt as a Go field.
type Name string

// Spell writes a name for a message. Only a front end sets it, before any work starts.
var Spell = func(n Name) string { return string(n) }

func (n Name) String() string { return Spell(n) }

// The options of reading a table.
const (
	AsOf          Name = "AsOf"
	Comment       Name = "Comment"
	Delimiter     Name = "Delimiter"
	EffectiveAt   Name = "EffectiveAt"
	Encoding      Name = "Encoding"
	Escape        Name = "Escape"
	IgnoreCase    Name = "IgnoreCase"
	KeepEmptyRows Name = "KeepEmptyRows"
	LineEnd       Name = "LineEnd"
	NoHeader      Name = "NoHeader"
	Null          Name = "Null"
	PadRows       Name = "PadRows"
	Query         Name = "Query"
	Quote         Name = "Quote"
	QuotedEmpty   Name = "QuotedEmpty"
	Sheet         Name = "Sheet"
	SkipBadRows   Name = "SkipBadRows"
	SkipFooter    Name = "SkipFooter"
	SkipRows      Name = "SkipRows"
	Table         Name = "Table"
	Trim          Name = "Trim"

	PartitionColumns Name = "PartitionColumns"
)

// The options of what is asked about it.
const (
	Append       Name = "Append"
	Budget       Name = "Budget"
	Columns      Name = "Columns"
	DistinctRows Name = "DistinctRows"
	Enforce      Name = "Enforce"
	ExcludeTable Name = "ExcludeTable"
	Exclude      Name = "Exclude"
	Fd           Name = "Fd"
	Keep         Name = "Keep"
	Key          Name = "Key"
	Limit        Name = "Limit"
	MaxSize      Name = "MaxSize"
	Nulls        Name = "Nulls"
	On           Name = "On"
	Once         Name = "Once"
	Output       Name = "Output"
	Require      Name = "Require"
	Right        Name = "Right"
	Strategy     Name = "Strategy"
	TableName    Name = "TableName"
	TableSchema  Name = "TableSchema"
	Tolerance    Name = "Tolerance"
	Top          Name = "Top"
	Unsorted     Name = "Unsorted"
	Violations   Name = "Violations"
)
