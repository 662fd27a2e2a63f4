package phase1

import (
	"hitucc/internal/core/codes"
	"hitucc/phase1/internal/kernel"
)

// RootBytes returns about the memory that rank 0 takes beside the columns: in
// Compare if oldRows is 0, and else in CompareNew. Other ranks hold only a few batches.
func RootBytes(columns []codes.Vector, oldRows, ranks int) int64 {
	if len(columns) == 0 {
		return 0
	}
	const order = 8 // the rows in their order, and a copy while that is made
	rows := int64(columns[0].Len())
	bytes := rows*order + (rows-int64(oldRows))*int64(kernel.BytesARow(columns))
	for i := 0; ranks > 1 && i < len(columns); i++ {
		bytes += int64(len(columns[i].Bytes())) // packed for sending
	}
	return bytes
}
