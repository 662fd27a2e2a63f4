package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/outfile"
	"hitucc/internal/output"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/source"
	"hitucc/internal/source/prepared"
)

// Output is where a command's result goes, and in which format.
type Output struct {
	Path string // empty or "-" for standard output

	formats []string
	chosen  string
}

// Flags returns -o and --format. The first format is the default.
func (o *Output) Flags(formats ...string) []cli.Flag {
	o.formats = formats
	path := pathFlag("output", "write the result to `FILE`, not to standard output", &o.Path)
	path.Aliases = []string{"o"}
	set := path.Action
	path.Action = func(c *cli.Context, text string) error {
		if err := set(c, text); err != nil || c.IsSet("format") {
			return err
		}
		return o.checkExtension()
	}
	usage := "the result's `FORMAT`: " + strings.Join(formats, ", ") + " (default: by the extension of -o, else " + formats[0] + ")"
	return section("Output", path, choiceFlag("format", usage, &o.chosen, formats...))
}

// otherExtensions are the extensions that are not their format's name.
var otherExtensions = map[string]string{"htm": "html", "ndjson": "jsonl", "yml": "dbt", "yaml": "dbt", "mmd": "mermaid"}

// Format returns the format given by --format, or else by the extension of -o,
// or else the default.
func (o *Output) Format() string {
	if o.chosen != "" {
		return o.chosen
	}
	if slices.Contains(o.formats, o.named()) {
		return o.named()
	}
	return o.formats[0]
}

// named returns the format that the extension of -o names, be there such a one or not.
func (o *Output) named() string {
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(o.Path), "."))
	return cmp.Or(otherExtensions[extension], extension)
}

// checkExtension refuses a name under which the default format would be opened
// as something else. A browser would run the markup in a table's values.
func (o *Output) checkExtension() error {
	if slices.Contains(o.formats, o.named()) || !slices.Contains([]string{"html", "xlsx", "parquet", "gz", "zst"}, o.named()) {
		return nil
	}
	return fault.Inputf("-o %s: this command does not write %s files; choose another name, or a format with --format: %s",
		names.Quote(o.Path), filepath.Ext(o.Path), strings.Join(o.formats, ", "))
}

// forSpreadsheet reports whether the extension of -o is one that a spreadsheet opens.
func (o *Output) forSpreadsheet() bool {
	return slices.Contains([]string{"csv", "tsv", "tab", "xls", "xlsx", "ods"}, o.named())
}

// isStdout reports whether the path of an output means standard output.
func isStdout(path string) bool { return path == "" || path == "-" }

// CheckOutputs refuses outputs that cannot be written, that are among the
// inputs, that hold a table's history, or that are one file twice. It is
// collective, and meant to precede the work. Empty paths are skipped.
func (e *Env) CheckOutputs(inputs []string, outputs ...string) error {
	return e.checkOutputs(source.CheckOutput, inputs, outputs)
}

// checkOutputs is CheckOutputs with a rule for the files that may lie in a folder among the inputs.
func (e *Env) checkOutputs(inFolder func(path string, inputs []string) error, inputs, outputs []string) error {
	return e.Comm.OnRoot(func() error {
		for i, path := range outputs {
			if isStdout(path) {
				continue
			}
			if err := cmp.Or(outfile.Check(path, inputs...), inFolder(path, inputs), prepared.KeepHistory(path)); err != nil {
				return err
			}
			if slices.ContainsFunc(outputs[:i], func(other string) bool { return outfile.Same(path, other) }) {
				return fault.Inputf("two outputs would go to %s; give each its own file", path)
			}
			if info, err := os.Stat(path); err == nil && slices.Contains(inputs, "-") && isFile(e.Stdin, info) {
				return fault.Inputf("writing %s would overwrite the table on standard input; choose another name", path)
			}
		}
		return nil
	})
}

// Write sends a result to the file at path, atomically, or to standard output.
// The writer is buffered. On ranks other than 0 it does nothing.
func (e *Env) Write(path string, write func(io.Writer) error) error {
	return e.write(path, write, outfile.Write)
}

// WriteReport is Write for a report, whose text must hold no formula if a spreadsheet opens it.
func (e *Env) WriteReport(o *Output, write func(io.Writer) error) error {
	if o.forSpreadsheet() && o.Format() == keyreport.Text {
		return e.Write(o.Path, func(w io.Writer) error { return output.WriteInert(w, write) })
	}
	return e.Write(o.Path, write)
}

// WriteQuick is Write by way of outfile.WriteQuick.
func (e *Env) WriteQuick(path string, write func(io.Writer) error) error {
	return e.write(path, write, outfile.WriteQuick)
}

func (e *Env) write(path string, write func(io.Writer) error, toFile func(string, func(io.Writer) error) error) error {
	if !e.IsRoot() {
		return nil
	}
	defer e.meter.Stop()
	if !isStdout(path) {
		return toFile(path, write)
	}
	var out io.Writer = beforeWrite{e.Stdout, e.meter.Mute}
	if e.stdoutIsFile() {
		out = e.Stdout
	}
	return outfile.Buffered(out, "standard output", write)
}

func (e *Env) stdoutIsFile() bool {
	file, ok := e.Stdout.(*os.File)
	return ok && regular(file) != nil
}

// beforeWrite gives warning of each write. Results that go to a terminal, or
// through a pipe to one, must not meet the progress bar there.
type beforeWrite struct {
	out  io.Writer
	warn func()
}

func (w beforeWrite) Write(data []byte) (int, error) {
	w.warn()
	return w.out.Write(data)
}

// fileInfo returns nil if the stream is no open file.
func fileInfo(stream io.Writer) (info os.FileInfo) {
	if file, ok := stream.(*os.File); ok {
		info, _ = file.Stat()
	}
	return info
}

// regular describes an open file, or returns nil if it is a device or a pipe.
func regular(file *os.File) os.FileInfo {
	if info := fileInfo(file); info != nil && info.Mode().IsRegular() {
		return info
	}
	return nil
}

func isFile(stream io.Reader, info os.FileInfo) bool {
	file, ok := stream.(*os.File)
	return ok && os.SameFile(regular(file), info)
}
