package slurm

import (
	"io/fs"
	"strings"
)

// Step is the call of srun that an environment describes. It is zero if there is none.
type Step struct {
	Tasks, Task int // how many copies of its command srun has started, and which one this is
	// Inherited says that this process is not among those copies. It was typed into
	// the shell of `srun --pty` or salloc, or is run by a batch script that was
	// submitted from a step.
	Inherited bool
}

// ReadStep returns the step of this process, given its environment and /proc.
//
// The variables cannot tell whether they are inherited: even SLURM_PTY_PORT
// passes from a shell to all steps and jobs started in it. So this looks at the
// process that SLURM started. Where that is hidden, the step counts as this
// process's own, as an error is better than several copies of one job.
func ReadStep(getenv func(string) string, proc fs.FS) Step {
	step := Step{Tasks: count(getenv("SLURM_STEP_NUM_TASKS")), Task: count(getenv("SLURM_PROCID"))}
	if step.Tasks == 0 {
		return Step{}
	}
	if step.Task > 0 { // a terminal's shell and a batch script are task 0
		return step
	}
	task := readProcess(proc, getenv("SLURM_TASK_PID"))
	// An interactive shell gives each command a process group of its own. A script does not.
	typed := task.hasTerminal && (step.Tasks == 1 || task.group != readProcess(proc, "self").group)
	title, _ := fs.ReadFile(proc, task.parent+"/cmdline") // as "slurmstepd: [12.batch]"; empty if hidden
	step.Inherited = typed || strings.HasPrefix(string(title), "slurmstepd: ["+getenv("SLURM_JOB_ID")+".batch")
	return step
}

// process is what /proc says of one. It is zero if that is nothing.
type process struct {
	parent, group string
	hasTerminal   bool
}

func readProcess(proc fs.FS, id string) process {
	stat, _ := fs.ReadFile(proc, id+"/stat") // empty if hidden
	// "ID (name) state parent group session terminal …", where the name may hold anything.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) < 5 {
		return process{}
	}
	return process{parent: fields[1], group: fields[2], hasTerminal: fields[4] != "0"}
}
