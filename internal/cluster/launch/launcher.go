package launch

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"hitucc/internal/base/fault"
	"hitucc/internal/cluster/mpi"
	"hitucc/slurm"
)

// launcher is what the program that started this one has announced.
type launcher struct {
	name string // empty for none
	rank int
	size int // 0 if it does not say
}

const srun = "srun"

// findLauncher looks for the innermost launcher: within an allocation, mpirun
// starts its daemons through srun, and their ranks inherit srun's variables.
func findLauncher(getenv func(string) string) launcher {
	number := func(name string) int {
		n, _ := strconv.Atoi(getenv(name)) // unset is 0
		return n
	}
	step := slurm.Read(getenv)
	switch {
	case getenv("OMPI_COMM_WORLD_SIZE") != "":
		return launcher{"Open MPI's mpirun", number("OMPI_COMM_WORLD_RANK"), number("OMPI_COMM_WORLD_SIZE")}
	case getenv("PMI_RANK") != "" && getenv("MPI_LOCALNRANKS") != "":
		return launcher{"MPICH's mpiexec", number("PMI_RANK"), number("PMI_SIZE")}
	case step.StepTasks > 0:
		return launcher{srun, step.Task, step.StepTasks}
	case getenv("PMI_RANK") != "" && getenv("SLURM_PTY_PORT") == "":
		return launcher{"a PMI launcher", number("PMI_RANK"), number("PMI_SIZE")}
	case getenv("PMIX_RANK") != "" && getenv("SLURM_PTY_PORT") == "":
		return launcher{"a PMIx launcher", number("PMIX_RANK"), 0}
	}
	return launcher{size: 1}
}

func isOpenMPI(library string) bool { return strings.HasPrefix(library, "Open MPI") }

// needsPMIx reports whether srun can start this build only through PMIx. Started
// otherwise, each rank of such an Open MPI would abort with a page of text. Some
// sites build it with components for SLURM's older interfaces.
func needsPMIx() bool {
	older := []string{"pmix_s1_major_version", "pmix_s2_major_version", "pmix_cray_major_version"}
	return isOpenMPI(mpi.Library()) && !slices.ContainsFunc(older, mpi.HasSetting)
}

// refuse returns the error in the first process, and ends the others quietly.
func (l launcher) refuse(err error) error {
	if l.rank != 0 {
		os.Exit(fault.Done)
	}
	return err
}

func (l launcher) lacksMPI() error {
	return fault.Inputf("this hitucc was built without MPI, so each process that %s has started would do the whole job. "+
		"Run it without a launcher, which uses all cores of this machine, or build it again with `make MPICC=mpicc`", l.name)
}

func (l launcher) mismatch(library string) error {
	remedy := "Use the mpirun of " + library + ", or build hitucc again with `make MPICC=` and the mpicc that belongs to this launcher"
	if l.name == srun {
		plugin := "pmi2"
		if isOpenMPI(library) {
			plugin = "pmix"
		}
		remedy = "Use `srun --mpi=" + plugin + "`, or the mpirun of " + library
	}
	return fault.Inputf("%s has started %d processes that cannot reach each other, because this hitucc was built with %s. %s",
		l.name, l.size, library, remedy)
}
