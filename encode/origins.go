package encode

import "sort"

// Origins tells where each row stood in the input. The zero value is empty.
type Origins struct {
	Files []string
	// Runs are by ascending Row. The rows from one run's Row up to the next
	// run's stand on consecutive lines.
	Runs []Run
}

// Run places a row: it starts on the 1-based Line of Files[File]. In a format
// without lines, Line is the record's 1-based number.
type Run struct {
	Row, File, Line int
}

// Add places the next row. Rows that follow on consecutive lines need no call.
func (o *Origins) Add(row, file, line int) {
	if n := len(o.Runs); n > 0 {
		if last := o.Runs[n-1]; last.File == file && line-last.Line == row-last.Row {
			return
		}
	}
	o.Runs = append(o.Runs, Run{Row: row, File: file, Line: line})
}

// Of returns a row's index into Files and its line.
func (o *Origins) Of(row int) (file, line int) {
	run := o.Runs[sort.Search(len(o.Runs), func(i int) bool { return o.Runs[i].Row > row })-1]
	return run.File, run.Line + row - run.Row
}

// take returns the origins of ascending rows.
func (o *Origins) take(rows []uint32) Origins {
	taken := Origins{Files: o.Files}
	if len(o.Runs) == 0 {
		return taken
	}
	runs := o.Runs
	for i, row := range rows {
		for len(runs) > 1 && runs[1].Row <= int(row) {
			runs = runs[1:]
		}
		taken.Add(i, runs[0].File, runs[0].Line+int(row)-runs[0].Row)
	}
	return taken
}
