package history

import (
	"errors"
	"time"

	"github.com/urfave/cli/v2"

	"hitucc/internal/command"
	"hitucc/internal/source"
	"hitucc/internal/source/prepared"
)

func effectiveFlag(label *prepared.Label) cli.Flag {
	return command.Value("effective", "note the `DATE` from which the version is true, such as 2026-03-31", func(text string) error {
		if _, err := time.Parse(time.DateOnly, text); err != nil {
			return errors.New("want a date such as 2026-03-31")
		}
		label.Effective = text
		return nil
	})
}

func addInputs(label *prepared.Label, sources []source.File, deleted bool) {
	for _, source := range sources {
		label.Inputs = append(label.Inputs, prepared.Input{Deleted: deleted, Path: source.Path, SHA256: source.SHA256})
	}
}

// stamped returns the label of a version that is about to be written.
func stamped(label prepared.Label, env *command.Env) prepared.Label {
	label.Recorded, label.Program = time.Now().Truncate(time.Millisecond), env.Version
	return label
}
