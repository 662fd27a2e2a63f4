// Package cli is the command line: every flag, and a file for each command.
//
// Every rank runs a command's Action, with the same arguments. Only rank 0
// reads, writes and prints. An Action returns an error with a fault status,
// which is printed once; an error that keeps one rank from a collective call
// must first be shared through Comm.OnRoot or Comm.Agree. The Action's c.Context
// ends on SIGINT or SIGTERM to any rank.
package cli

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/memory"
	"hitucc/internal/base/names"
	"hitucc/internal/cluster/launch"
	"hitucc/internal/source/database"
)

// Version is the release, as --version prints it and results record it.
const Version = "0.1.0"

// Main runs the process's command line and returns its exit status. It must be
// called on the main goroutine.
func Main() int {
	memory.PutOffCollecting()
	signals := watchSignals()
	world, err := launch.Start()
	if err != nil {
		fmt.Fprintln(os.Stderr, "hitucc:", names.Printable(err.Error()))
		return fault.Status(err)
	}
	memory.Bound(world.RootMemory).LimitGarbage()
	env := newEnv(world, os.Stdin, os.Stdout, os.Stderr)
	env.SaveNow = signals.save
	go signals.serve(env)

	// The other ranks wait here, without spinning, while rank 0 writes.
	ctx, release := world.Comm.ShareStop(signals.stop)
	app := newApp(env)
	yieldToTable(app, world.Comm, os.Args[1:])
	err = world.Comm.Agree(run(ctx, app, os.Args[1:]))
	release()
	env.EndProgress()
	if err != nil {
		err = blameCommand(app, os.Args[1:], err)
		env.Alert(withoutPasswords(err.Error(), os.Args[1:]) + advice(err))
	}
	isRoot := env.IsRoot()
	world.Close()
	if !isRoot {
		// A launcher that sees another rank fail kills rank 0, and its message with it.
		return fault.Done
	}
	return fault.Status(err)
}

// withoutPasswords cleans a message that may repeat an argument, as when a URL stands where a file should.
func withoutPasswords(message string, args []string) string {
	for _, arg := range args {
		if at := strings.Index(arg, "://"); at >= 0 {
			shown := database.WithoutPassword(arg[at:])
			message = strings.NewReplacer(arg[at:], shown, strings.Trim(strconv.Quote(arg[at:]), `"`), shown).Replace(message)
		} else if _, err := os.Stat(arg); err != nil && strings.Contains(message, arg) {
			message = strings.ReplaceAll(message, arg, database.WithoutLogin(arg))
		}
	}
	return message
}

func newApp(env *Env) *cli.App {
	search := newSearch(env)
	app := &cli.App{
		Name:        "hitucc",
		HelpName:    "hitucc",
		Usage:       "find every minimal key of a table",
		UsageText:   "hitucc [flags] TABLE...\nhitucc COMMAND [flags] ...",
		Description: description,
		Version:     Version,
		Flags:       search.flags(),
		Action:      search.run,
		Writer:      env.Stdout,
		Commands: []*cli.Command{
			dependenciesCommand(env),
			verifyCommand(env), profileCommand(env), prepareCommand(env), updateCommand(env), logCommand(env),
			replayCommand(env), splitCommand(env), schemaCommand(env), manCommand(env), completionCommand(env),
		},
	}
	addMemoryAdvice(app, env)
	addCPUProfile(app, env)
	addHelpAll(app)
	return app
}

const description = `A key is a combination of columns in which no two rows agree, and it is minimal
if it needs all of them. Keys are listed smallest first. A TABLE is delimited
text, JSON, Parquet, Arrow, xlsx, a prepared table, a SQLite file, or a
postgres:// or mysql:// URL; - is standard input, and several files or a folder
make one table. A LIST is one CSV record of column names or 0-based positions.
Flags may stand before or after the tables.

Examples:

    hitucc orders.csv                       list the minimal keys
    hitucc --top 3 orders.csv               the best primary keys, with reasons
    hitucc --max-size 3 -o keys.json t.csv  small keys only, as JSON
    hitucc --tolerance 0.1% t.csv           keys but for a few rows
    zcat t.csv.gz | hitucc --count -        count the keys of a stream
    mpirun -np 64 hitucc -o keys.txt t.csv  use a cluster

Exit status: 0 done; 1 a checked key or dependency does not hold; 2 bad usage or
input; 3 stopped early, result incomplete; 4 any other failure.`

// The library takes these from its globals.
func init() {
	cli.HelpPrinter = printHelp
	cli.HelpFlag = &cli.BoolFlag{Name: "help", Aliases: []string{"h"}, Usage: "show a short help", DisableDefaultText: true}
	cli.VersionFlag = &cli.BoolFlag{Name: "version", Usage: "show the version and the MPI library", DisableDefaultText: true}
	cli.VersionPrinter = func(c *cli.Context) {
		fmt.Fprintf(c.App.Writer, "hitucc %s\n%s\n%s %s/%s%s\n",
			Version, launch.Library(), runtime.Version(), runtime.GOOS, runtime.GOARCH, revision())
	}
}

func revision() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf(", commit %.12s", setting.Value)
			}
		}
	}
	return ""
}
