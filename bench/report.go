package main

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/cpuid/v2"

	"hitucc/internal/base/names"
	"hitucc/internal/base/outfile"
	"hitucc/internal/output"
)

// A report is report.md, and beside it a CSV file for each sheet and a PNG file for each chart.
type report struct {
	title    string
	facts    []string
	sections []section
}

type section struct {
	sheet
	charts []chart
}

// A sheet is a table of results.
type sheet struct {
	name, title, note string
	header            []string
	rows              [][]string
}

func (r *report) add(s sheet, charts ...chart) { r.sections = append(r.sections, section{s, charts}) }

// write writes all files, and report.md to w as well. If the benchmark ended early, failure says why.
func (r *report) write(s *benchmark, w io.Writer, failure error) error {
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n\n", r.title)
	if failure != nil {
		fmt.Fprintf(&text, "**Incomplete:** %s\n\n", markdownText(failure.Error()))
	}
	for _, fact := range append([]string{
		fmt.Sprintf("command: %q", os.Args[1:]),
		fmt.Sprintf("started from: %s/%s, %d cores, %s", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), cpuid.CPU.BrandName),
	}, r.facts...) {
		fmt.Fprintf(&text, "- %s\n", markdownText(fact))
	}
	for _, part := range r.sections {
		fmt.Fprintf(&text, "\n## %s\n\n%s\n\n%s", part.title, part.note, part.markdown())
		if err := outfile.Write(filepath.Join(s.out, part.name+".csv"), part.writeCSV); err != nil {
			return err
		}
		for _, c := range part.charts {
			fmt.Fprintf(&text, "\n![%s](%s.png)\n", c.title, c.name)
			if err := outfile.Write(filepath.Join(s.out, c.name+".png"), c.writePNG); err != nil {
				return err
			}
		}
	}
	return outfile.Write(filepath.Join(s.out, "report.md"), func(file io.Writer) error {
		_, err := io.WriteString(io.MultiWriter(file, w), text.String())
		return err
	})
}

func (s sheet) cells() [][]string { return append([][]string{s.header}, s.rows...) }

func (s sheet) writeCSV(w io.Writer) error {
	var rows [][]string
	for _, row := range s.cells() {
		var record []string
		for _, cell := range row {
			record = append(record, spreadsheetText(cell))
		}
		rows = append(rows, record)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// spreadsheetText keeps a spreadsheet from taking a name for a formula, and leaves a missing figure empty.
func spreadsheetText(cell string) string {
	if cell == missing {
		return ""
	}
	return output.InertField(names.Printable(cell))
}

var markup = regexp.MustCompile("[\\\\`*|<&\\[]")

func markdownText(text string) string { return markup.ReplaceAllString(names.Printable(text), `\$0`) }

// markdown returns the sheet as a table that also lines up in a terminal.
func (s sheet) markdown() string {
	widths := make([]int, len(s.header))
	for _, row := range s.cells() {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(markdownText(cell)))
		}
	}
	var text strings.Builder
	for line, row := range s.cells() {
		for i, cell := range row {
			fmt.Fprintf(&text, "| %*s ", widths[i], markdownText(cell))
		}
		text.WriteString("|\n")
		if line == 0 {
			for _, width := range widths {
				text.WriteString("|" + strings.Repeat("-", width+1) + ":")
			}
			text.WriteString("|\n")
		}
	}
	return text.String()
}

const missing = "-"

// figure writes a measurement with three significant digits, but no more than four decimals.
func figure(value float64) string {
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return missing
	case value == 0:
		return "0"
	}
	decimals := 2 - int(math.Floor(math.Log10(math.Abs(value))))
	return strconv.FormatFloat(value, 'f', min(max(decimals, 0), 4), 64)
}

func figures(values ...float64) []string {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = figure(value)
	}
	return cells
}
