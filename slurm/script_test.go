package slurm

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// The cluster tests submit the script to a real SLURM, whose shortest wall time
// is a minute. Here its commands are stand-ins, so that seconds do.
func TestScriptRequeuesARunThatOutlastsTheMargin(t *testing.T) {
	script, err := filepath.Abs("hitucc.sbatch")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, left, run string
		status          int
		requeued        bool
	}{
		{"still writing", "0:02", "mkdir saved; touch saved/checkpoint; for i in $(seq 200); do [ -e requeued ] || sleep 0.1; done", 3, true},
		{"nothing saved", "0:01", "sleep 2", 0, false},
		{"stopped in time", "10:00", "mkdir saved; touch saved/checkpoint; exit 3", 3, true},
		{"done in time", "10:00", "true", 0, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			for name, body := range map[string]string{
				"hitucc":   "echo hitucc",
				"srun":     c.run,
				"squeue":   "echo " + c.left,
				"scontrol": `[ "$1" != requeue ] || touch requeued`,
			} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(body+"\n"), 0o777); err != nil {
					t.Fatal(err)
				}
			}
			cmd := exec.CommandContext(t.Context(), "bash", script, "--checkpoint", "saved", "table.csv")
			cmd.Dir = dir
			cmd.Env = []string{"PATH=" + dir + ":" + os.Getenv("PATH"), "SLURM_JOB_ID=7", "SLURM_NTASKS=1", "HITUCC=" + filepath.Join(dir, "hitucc")}
			log, _ := cmd.CombinedOutput() // the status is checked below
			_, err := os.Stat(filepath.Join(dir, "requeued"))
			if status := cmd.ProcessState.ExitCode(); status != c.status || (err == nil) != c.requeued {
				t.Errorf("status %d, requeued %t; want %d, %t\n%s", status, err == nil, c.status, c.requeued, log)
			}
		})
	}
}
