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

const (
	srun    = "srun"
	mpiexec = "MPICH's mpiexec"
)

// pmixOfSrun starts the name of a PMIx job of srun's. The numbers of the job and the step follow.
const pmixOfSrun = "slurm.pmix."

// findLauncher looks for the innermost launcher: within an allocation, mpirun
// starts its daemons through srun, and their ranks inherit srun's variables.
func findLauncher(getenv func(string) string, step slurm.Step) launcher {
	number := func(name string) int {
		n, _ := strconv.Atoi(getenv(name)) // unset is 0
		return n
	}
	// srun's plugins set the variables of PMI and PMIx too, and those are inherited with the step's.
	inheritedPMI := step.Inherited && number("PMI_RANK") == 0 && number("PMI_SIZE") == step.Tasks
	inheritedPMIx := step.Inherited && strings.HasPrefix(getenv("PMIX_NAMESPACE"), pmixOfSrun)
	switch {
	case getenv("OMPI_COMM_WORLD_SIZE") != "":
		return launcher{"Open MPI's mpirun", number("OMPI_COMM_WORLD_RANK"), number("OMPI_COMM_WORLD_SIZE")}
	case getenv("PMI_ID") != "" && getenv("PMI_PORT") != "": // -pmi-port
		return launcher{mpiexec, number("PMI_ID"), 0}
	case getenv("PMI_RANK") != "" && getenv("MPI_LOCALNRANKS") != "":
		return launcher{mpiexec, number("PMI_RANK"), number("PMI_SIZE")}
	case step.Tasks > 0 && !step.Inherited:
		return launcher{srun, step.Task, step.Tasks}
	case getenv("PMI_RANK") != "" && !inheritedPMI:
		return launcher{"a PMI launcher", number("PMI_RANK"), number("PMI_SIZE")}
	case getenv("PMIX_RANK") != "" && !inheritedPMIx:
		return launcher{"a PMIx launcher", number("PMIX_RANK"), 0}
	}
	return launcher{size: 1}
}

// cannotStart reports whether it is known beforehand that the processes would not form one job.
func (l launcher) cannotStart() bool {
	if l.name == srun {
		return !stepHasPMIx(os.Getenv) && needsPMIx()
	}
	return l.usesPMIPort() && isOpenMPI(mpi.Library())
}

// usesPMIPort reports whether this is `mpiexec -pmi-port`, which announces no size.
func (l launcher) usesPMIPort() bool { return l.name == mpiexec && l.size == 0 }

// stepHasPMIx reports whether srun serves PMIx to this step. A step without it still
// inherits the variables of a shell that has it, and joining that would kill the shell.
func stepHasPMIx(getenv func(string) string) bool {
	step, ofSrun := strings.CutPrefix(getenv("PMIX_NAMESPACE"), pmixOfSrun)
	// The parts of a heterogeneous job have other numbers, so those alone prove nothing.
	inherited := ofSrun && step != getenv("SLURM_JOB_ID")+"."+getenv("SLURM_STEP_ID") && !strings.HasPrefix(getenv("SLURM_MPI_TYPE"), "pmix")
	return getenv("PMIX_RANK") != "" && !inherited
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
	processes := "processes"
	if l.size > 0 {
		processes = strconv.Itoa(l.size) + " processes"
	}
	return fault.Inputf("%s has started %s that cannot reach each other, because this hitucc was built with %s. %s",
		l.name, processes, library, remedy)
}

func lacksThreads(library string) error {
	return fault.Inputf("%s %w, which hitucc needs. Build hitucc again with an MPI that does, "+
		"or run it without a launcher, which uses all cores of this machine", library, mpi.ErrNoThreads)
}
