package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"runtime/pprof"

	"github.com/urfave/cli/v2"

	"hitucc/internal/base/outfile"
)

// addCPUProfile gives every command a hidden --cpu-profile FILE, for developers.
// A rank other than 0 adds its number to the name.
func addCPUProfile(app *cli.App, env *Env) {
	var path string
	flag := pathFlag("cpu-profile", "write a Go CPU profile to `FILE`", &path)
	flag.Hidden = true
	profiled := func(action cli.ActionFunc) cli.ActionFunc {
		return func(c *cli.Context) error {
			if path == "" {
				return action(c)
			}
			if !env.IsRoot() {
				path = fmt.Sprintf("%s.%d", path, env.Comm.Rank())
			}
			if err := env.Comm.Agree(outfile.Check(path, c.Args().Slice()...)); err != nil {
				return err
			}
			return withCPUProfile(path, func() error { return action(c) })
		}
	}
	app.Flags, app.Action = append(app.Flags, flag), profiled(app.Action)
	for _, sub := range app.Commands {
		sub.Flags, sub.Action = append(sub.Flags, flag), profiled(sub.Action)
	}
}

// withCPUProfile runs do whatever becomes of the profile, as other ranks count on it.
func withCPUProfile(path string, do func() error) error {
	var profile bytes.Buffer
	profileErr := pprof.StartCPUProfile(&profile)
	err := do()
	pprof.StopCPUProfile()
	if profileErr == nil {
		profileErr = outfile.Write(path, func(w io.Writer) error {
			_, err := profile.WriteTo(w)
			return err
		})
	}
	return cmp.Or(err, profileErr)
}
