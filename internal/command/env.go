// Package command is what the program's commands have in common: their
// surroundings, the flags that they share, and the way to their output.
//
// Every rank runs a command's Action, with the same arguments. Only rank 0
// reads, writes and prints. An Action returns an error with a fault status,
// which is printed once; an error that keeps one rank from a collective call
// must first be shared through OnRoot or Comm.Agree. The Action's c.Context
// ends on SIGINT or SIGTERM.
package command

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"hitucc/internal/base/names"
	"hitucc/internal/cluster/launch"
	"hitucc/internal/job"
	"hitucc/internal/output/progress"
)

// Env is the surroundings of a command on one rank.
type Env struct {
	World *launch.World
	Stdin io.Reader
	// Stdout discards on ranks other than 0. Results should go through Write.
	Stdout io.Writer
	// Version is the program's, as results record it.
	Version string
	// Quiet is set by --quiet, and silences all but results and errors.
	Quiet bool
	// SaveNow delivers when the user asks for a checkpoint. It may be nil.
	SaveNow <-chan struct{}

	threads int // as given by --threads
	meter   *progress.Meter
}

// NewEnv returns the surroundings for this rank of the world.
func NewEnv(world *launch.World, stdin io.Reader, stdout, stderr io.Writer) *Env {
	e := &Env{World: world, Stdin: stdin}
	if !e.IsRoot() {
		stdout, stderr = io.Discard, io.Discard
	}
	e.Stdout, e.meter = stdout, progress.NewLog(stderr)
	// A launcher may give a rank a terminal although the user's stream is a log.
	if file, ok := stderr.(*os.File); ok && !world.Launched && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd())) {
		e.meter = progress.NewBar(file, func() int {
			width, _, _ := term.GetSize(int(file.Fd())) // 0 if unknown
			return cmp.Or(max(width, 0), 80)
		})
	}
	return e
}

// maxThreads is far above any machine's cores, and keeps a slip from exhausting memory.
const maxThreads = 4096

// Flags returns --threads and --quiet, which every command should take.
func (e *Env) Flags() []cli.Flag {
	threads := Value("threads", "use `N` workers in each rank (default: the cores that it may use)", func(text string) (err error) {
		if e.threads, err = strconv.Atoi(text); err != nil || e.threads < 1 || e.threads > maxThreads {
			return fmt.Errorf("want a whole number from 1 to %d", maxThreads)
		}
		e.World.Reserve(e.threads)
		return nil
	})
	quiet := Switch("quiet", "print no summary, notices or progress", &e.Quiet)
	quiet.Aliases = []string{"q"}
	return append(Section("Running", threads), Section("Output", quiet)...)
}

// Threads returns the number of workers of this rank.
func (e *Env) Threads() int { return cmp.Or(e.threads, e.World.Threads) }

// ReadThreads returns the number of workers of rank 0 while the others wait.
func (e *Env) ReadThreads() int { return cmp.Or(e.threads, e.World.ReadThreads) }

// IsRoot reports whether this is rank 0.
func (e *Env) IsRoot() bool { return e.World.Comm.Rank() == 0 }

// OnRoot runs do on rank 0, and returns its error on every rank. It is collective.
func (e *Env) OnRoot(do func() error) error {
	var err error
	if e.IsRoot() {
		err = do()
	}
	return e.World.Comm.Agree(err)
}

// Progress shows how far the run has come. It is cheap, and safe for concurrent use.
func (e *Env) Progress(p job.Progress) {
	if !e.Quiet && e.IsRoot() {
		e.meter.Update(p)
	}
}

// EndProgress removes the progress bar until the next call of Progress.
func (e *Env) EndProgress() { e.meter.Stop() }

// Sayf prints a line of the summary on standard error, unless Quiet. Control
// characters other than line ends are escaped, here as in Notice and Alert.
func (e *Env) Sayf(format string, args ...any) {
	if !e.Quiet {
		e.println(fmt.Sprintf(format, args...))
	}
}

// Notice prints something that the user should know, unless Quiet.
func (e *Env) Notice(text string) { e.Sayf("note: %s", text) }

// Alert prints an error or a warning, even if Quiet.
func (e *Env) Alert(text string) { e.println("hitucc: " + text) }

func (e *Env) println(text string) {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = names.Printable(line)
	}
	e.meter.Println(strings.Join(lines, "\n"))
}
