package request

import (
	"math"
	"strconv"
	"strings"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/job"
)

// maxDecimals keeps a share's numerator times any number of rows within 64 bits.
const maxDecimals = 7

// parseTolerance reads "N" or "P%". A percentage becomes an exact fraction,
// since in floating point 29% of 100 rows rounds down to 28.
func parseTolerance(text string) (job.Tolerance, error) {
	if rows, err := strconv.ParseUint(text, 10, 63); err == nil {
		return job.Tolerance{Count: rows}, nil
	}
	percent, isShare := strings.CutSuffix(text, "%")
	whole, decimals, _ := strings.Cut(percent, ".")
	count, err := strconv.ParseUint(whole+decimals, 10, 63)
	of := 100 * uint64(math.Pow10(min(len(decimals), maxDecimals)))
	if !isShare || err != nil || len(decimals) > maxDecimals || count > of {
		return job.Tolerance{}, fault.Inputf("--tolerance %s: want a number of rows, such as 10, or a share from 0%% to 100%% with at most %d decimals, such as 0.5%%",
			names.Quote(text), maxDecimals)
	}
	return job.Tolerance{Count: count, Of: of}, nil
}
