package cli

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"hitucc/internal/base/memory"
	"hitucc/internal/cluster/allowance"
)

// memoryFlag is --memory.
func (e *Env) memoryFlag() cli.Flag {
	usage := "keep each rank within `SIZE`, such as 512MiB or 2G (default: its share of the machine, the container or the SLURM job)"
	return valueFlag("memory", usage, func(text string) error {
		size, err := memorySize(text)
		if err == nil {
			e.Memory, e.RootMemory = size, size
			memory.Bound(size).LimitGarbage()
		}
		return err
	})
}

// memorySize reads a number of bytes. A unit of one letter is binary, as it is to SLURM and Docker.
func memorySize(text string) (int64, error) {
	number := strings.TrimRight(text, "KMGTkmgt")
	if len(number) == len(text)-1 {
		text += "iB"
	}
	size, err := humanize.ParseBytes(text)
	switch {
	case err != nil || size > math.MaxInt64 || strings.Contains(text, ","): // the library would read 1,5G as 15G
		return 0, errors.New("want a size such as 512MiB, 2G or 1.5GB")
	case size >= allowance.Least:
		return int64(size), nil
	case size > 0 && strings.Trim(text, "0123456789") == "":
		return 0, fmt.Errorf("a bare number counts bytes; add a unit, as in %sM or %[1]sG", text)
	}
	return 0, fmt.Errorf("want at least %s", humanize.IBytes(allowance.Least))
}
