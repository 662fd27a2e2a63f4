package cli

import (
	"bytes"
	"os"
	"strings"
	"syscall"
	"testing"

	"hitucc/internal/base/fault"
	"hitucc/internal/engine/checkpoint"
	"hitucc/internal/testing/mpitest"
)

func TestRunThatFailedToSaveSaysWhatIsLeft(t *testing.T) {
	t.Parallel()
	table, _ := randomBits(t, 150)
	dir := t.TempDir()
	// stop interrupts a run once it has tried to save, and checks how it ends.
	stop := func(script string, status int, phrases ...string) {
		t.Helper()
		run := mpitest.Command(t, "sh", "-c", script, "sh", table, "--no-header", "--count", "--threads", "1", "--checkpoint", dir, "--checkpoint-interval", "20ms")
		var count bytes.Buffer
		log := mpitest.NewLog("saved")
		run.Stdout, run.Stderr = &count, log
		if err := run.Start(); err != nil {
			t.Fatal(err)
		}
		if !mpitest.Eventually(func() bool { return strings.Contains(log.String(), "saved") }) || run.Process.Signal(syscall.SIGTERM) != nil {
			t.Fatalf("no run that tells of a save:\n%s", log)
		}
		_ = run.Wait() // the status tells
		if got := run.ProcessState.ExitCode(); got != status || count.Len() == 0 || strings.Contains(log.String(), "resumes") != (status == fault.Incomplete) {
			t.Fatalf("status %d, want %d; count %q\n%s", got, status, &count, log)
		}
		for _, phrase := range phrases {
			if strings.Count(log.String(), phrase) != 1 {
				t.Errorf("want %q once in\n%s", phrase, log)
			}
		}
	}
	const withoutRoom = `ulimit -f 0 && exec hitucc --quiet "$@"` // no file can grow, as on a full disk

	stop(withoutRoom, fault.Failure, "there is no earlier one: cannot write "+checkpoint.Path(dir), "the result is incomplete", "starts from the beginning")
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("the failed saves left %v, %v", left, err)
	}

	stop(`exec hitucc "$@"`, fault.Incomplete)
	before := fault.Must(os.ReadFile(checkpoint.Path(dir)))
	stop(withoutRoom, fault.Failure, "the earlier one stands: cannot write", "starts from that checkpoint")
	if !bytes.Equal(fault.Must(os.ReadFile(checkpoint.Path(dir))), before) {
		t.Error("the failed save changed the checkpoint")
	}
}
