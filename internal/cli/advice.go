package cli

import (
	"errors"
	"regexp"
	"strings"

	"hitucc/internal/analysis/verify"
	"hitucc/internal/base/option"
	"hitucc/internal/core/keyset"
	"hitucc/internal/engine"
	"hitucc/internal/engine/checkpoint"
)

func init() { option.Spell = flagOf }

// flagOf returns the flag that sets an option: --skip-rows for SkipRows.
func flagOf(name option.Name) string {
	if name == option.Output {
		return "-o"
	}
	return "-" + strings.ToLower(regexp.MustCompile("[A-Z]").ReplaceAllString(string(name), "-$0"))
}

// advice returns the end of an error's message, where the layer that failed knows no options.
func advice(err error) string {
	switch {
	case errors.Is(err, keyset.ErrSpill):
		return ", or use --count, --limit, --max-size or --unsorted"
	case errors.Is(err, engine.ErrNoRoom):
		return "; use --strategy pairs, or nodes with more memory"
	case errors.Is(err, checkpoint.ErrForeign):
		return ", or give --checkpoint another directory"
	case errors.Is(err, checkpoint.ErrDirectory):
		return "; give --checkpoint one that you may write to"
	case errors.Is(err, verify.ErrTooManyShown):
		return "; lower --show, or raise --memory"
	case errors.Is(err, verify.ErrTooManyOffenders):
		return "; raise --memory, or leave out --violations to get the counts and the largest groups"
	}
	return ""
}
