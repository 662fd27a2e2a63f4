package xlsx

// The limits keep the time and the memory that a workbook takes in proportion to
// its size. docs/input.md lists them.

import "fmt"

const (
	maxRows  = 1 << 20 // as in Excel
	maxCells = 1 << 28 // in the used rectangle, empty ones too
	// maxText is the most bytes in a cell. Excel allows 32,767 characters.
	maxText = 16 << 20

	maxTag        = 4 << 20
	maxAttributes = 1 << 10
	maxDepth      = 64
	maxLinks      = 1 << 16 // sheets, or other parts that one part points to

	// For each of its bytes, a file may give maxGrowth bytes of XML and text, and as many cells.
	// Spreadsheet programs reach about 20, and deflate 1,000.
	maxGrowth = 100
	// However small a file is, it may give this much.
	freeBytes = 128 << 20
	freeCells = 1 << 26
	// A shared string or a style counts as so many bytes more, for its place in a growing list.
	itemBytes = 32
)

// limitError says which limit a workbook is past.
type limitError string

func (e limitError) Error() string { return string(e) }

func pastLimit(format string, limit int) error { return limitError(fmt.Sprintf(format, limit)) }

var (
	errLongCell  = pastLimit("a cell is longer than the limit of %d MiB", maxText>>20)
	errManyLinks = pastLimit("it has more than the limit of %d sheets or parts", maxLinks)
)

// allowance is how many more bytes a workbook may give.
type allowance uint64

func (a *allowance) spend(bytes uint64) error {
	if bytes > uint64(*a) {
		return pastLimit("it unpacks to more than the limit of %d times its size", maxGrowth)
	}
	*a -= allowance(bytes)
	return nil
}
