package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"hitucc/collective"
	"hitucc/internal/analysis/dependencies"
	"hitucc/internal/analysis/history"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/base/memory"
	"hitucc/internal/base/names"
	"hitucc/internal/cluster/launch"
	"hitucc/internal/engine"
	"hitucc/internal/output/progress"
	"hitucc/internal/source"
	"hitucc/rank"
)

// Env is the surroundings of a command on one rank.
type Env struct {
	*launch.World
	Stdin io.Reader
	// Stdout discards on ranks other than 0. Results should go through Write.
	Stdout io.Writer
	// Quiet is set by --quiet, and silences all but results, errors and warnings.
	Quiet bool
	// SaveNow delivers when the user asks for a checkpoint. It may be nil.
	SaveNow <-chan struct{}

	meter *progress.Meter
	// oneStream says that standard output and standard error are the same terminal, file or pipe.
	oneStream bool
	// passedOn says that a launcher or a pipe takes standard output, and so may bring it to the terminal.
	passedOn bool
}

// newEnv returns the surroundings for this rank of the world.
func newEnv(world *launch.World, stdin io.Reader, stdout, stderr io.Writer) *Env {
	e := &Env{World: world, Stdin: stdin}
	if !e.IsRoot() {
		stdout, stderr = io.Discard, io.Discard
	}
	e.Stdout, e.meter = stdout, progress.NewLog(stderr)
	out := fileInfo(stdout)
	e.oneStream, e.passedOn = os.SameFile(out, fileInfo(stderr)), world.Launched || out != nil && out.Mode()&os.ModeNamedPipe != 0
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

// Flags returns --threads, --memory and --quiet, which every command should take.
func (e *Env) Flags() []cli.Flag {
	threads := valueFlag("threads", "use `N` workers in each rank (default: the cores that it may use)", func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < 1 || n > maxThreads {
			return fmt.Errorf("want a whole number from 1 to %d", maxThreads)
		}
		e.Threads, e.RootThreads, e.Cores = n, n, min(e.Cores, float64(n))
		e.Reserve(n)
		return nil
	})
	quiet := switchFlag("quiet", "print no summary, notices or progress", &e.Quiet)
	quiet.Aliases = []string{"q"}
	return append(section("Running", threads, e.memoryFlag()), section("Output", quiet)...)
}

// IsRoot reports whether this is rank 0.
func (e *Env) IsRoot() bool { return e.Comm.Rank() == 0 }

// tuned returns a tuning with this rank's threads, cores and memory.
func (e *Env) tuned(t engine.Tuning) engine.Tuning {
	t.Threads, t.RootThreads, t.Cores = e.Threads, e.RootThreads, e.Cores
	t.Memory, t.RootMemory = e.Memory, e.RootMemory
	return t
}

func (e *Env) hooks() engine.Hooks {
	return engine.Hooks{Progress: e.Progress, Notice: e.Notice, Warning: e.Alert, SaveNow: e.SaveNow}
}

// job returns a search of a source, with this rank's tuning and hooks.
func (e *Env) job(from source.Source, r keys.Request) keys.Job {
	return keys.Job{
		Source: from, Request: r, Tuning: e.tuned(engine.Tuning{}),
		Hooks: keys.Hooks{Hooks: e.hooks()},
	}
}

// dependencyJob is job for dependencies.
func (e *Env) dependencyJob(from source.Source, r dependencies.Request) dependencies.Job {
	return dependencies.Job{Source: from, Request: r, Tuning: e.tuned(engine.Tuning{}), Hooks: dependencies.Hooks{Hooks: e.hooks()}}
}

// find is the collective search of a job that needs nothing more.
func (e *Env) find(ctx context.Context, from source.Source, r keys.Request) (*keys.Outcome, error) {
	return rank.Find(ctx, e.Comm, e.job(from, r))
}

// findAlone returns a find that runs on this rank, without the others.
func findAlone(tuning engine.Tuning) func(context.Context, source.Source, keys.Request) (*keys.Outcome, error) {
	return func(ctx context.Context, from source.Source, r keys.Request) (*keys.Outcome, error) {
		return rank.Find(ctx, collective.Solo(), keys.Job{Source: from, Request: r, Tuning: tuning})
	}
}

func (e *Env) ranks() history.Ranks {
	onRoot := findAlone(engine.Tuning{Threads: e.RootThreads, Memory: e.RootMemory, RootMemory: e.RootMemory})
	return history.Ranks{Comm: e.Comm, Find: e.find, FindAlone: onRoot, Threads: e.RootThreads, Memory: memory.Bound(e.RootMemory)}
}

// Progress shows how far the run has come. It is cheap, and safe for concurrent use.
func (e *Env) Progress(p engine.Progress) {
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
