package source

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"hitucc/internal/base/fault"
)

func TestEndlessInputIsRefused(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells the memory in use")
	}
	for _, line := range []string{"%d,x\n", "{\"a\":%d}\n"} {
		var pending []byte
		row := 0
		endless := readerFunc(func(p []byte) (int, error) {
			for ; len(pending) < len(p); row++ {
				pending = fmt.Appendf(pending, line, row)
			}
			n := copy(p, pending)
			pending = pending[n:]
			return n, nil
		})
		_, err := Files{Paths: []string{"-"}, Stdin: endless}.Load(t.Context(), Reading{Memory: 1 << 20})
		if !errors.Is(err, fault.ErrMemory) || fault.Status(err) != fault.Failure || !strings.Contains(err.Error(), "standard input needs more memory than the limit of 1.0 MiB") {
			t.Errorf("%q: got %v", line, err)
		}
	}
}

func TestForecastCountsOnlyWhatIsSure(t *testing.T) {
	const mib = 1 << 20
	b := &budget{bound: 320 * mib, work: "reading t.csv"}
	for _, test := range []struct {
		coded int64
		share float64
		want  int64
	}{{9, 0.001, 0}, {100, 0, 0}, {100, 0.25, 150}, {100, 1, 0}} {
		if b.coded.Store(test.coded * mib); b.coming(test.share) != test.want*mib {
			t.Errorf("%+v: got %d", test, b.coming(test.share)/mib)
		}
	}
	const want = "reading t.csv needs about 848 MiB of memory, and the limit is 320 MiB"
	if err := b.shortage(248*mib, 0.25); err.Error() != want {
		t.Errorf("got %v", err)
	}
}
