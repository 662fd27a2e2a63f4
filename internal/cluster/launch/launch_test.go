package launch

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"hitucc/internal/base/fault"
	"hitucc/internal/testing/mpitest"
	"hitucc/slurm"
)

func environment(settings string) func(string) string {
	values := map[string]string{}
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		values[name] = value
	}
	return func(name string) string { return values[name] }
}

func TestFindLauncher(t *testing.T) {
	const pmix = "PMIX_NAMESPACE=slurm.pmix.7.0 "
	none, task, shell := slurm.Step{}, slurm.Step{Tasks: 2, Task: 1}, slurm.Step{Tasks: 2, Inherited: true}
	for _, test := range []struct {
		step     slurm.Step
		settings string
		want     launcher
	}{
		{none, "", launcher{size: 1}},
		{task, "", launcher{srun, 1, 2}},
		{task, "PMI_RANK=1 PMI_SIZE=2", launcher{srun, 1, 2}},
		{task, pmix + "PMIX_RANK=1", launcher{srun, 1, 2}},
		{task, "PMI_RANK=0 PMI_SIZE=1 PMIX_RANK=1", launcher{srun, 1, 2}}, // from a shell with pmi2
		{shell, "", launcher{size: 1}},
		{shell, "PMI_RANK=0 PMI_SIZE=2", launcher{size: 1}},
		{shell, pmix + "PMIX_RANK=0", launcher{size: 1}},
		{task, "OMPI_COMM_WORLD_SIZE=8 OMPI_COMM_WORLD_RANK=5", launcher{"Open MPI's mpirun", 5, 8}},
		{task, "PMI_SIZE=8 PMI_RANK=5 MPI_LOCALNRANKS=4", launcher{mpiexec, 5, 8}},
		{none, "PMI_ID=5 PMI_PORT=alder:4000 MPI_LOCALNRANKS=1", launcher{mpiexec, 5, 0}},
		{task, "PMI_ID=5 PMI_PORT=alder:4000 MPI_LOCALNRANKS=1 PMI_RANK=1 PMI_SIZE=2", launcher{mpiexec, 5, 0}},
		{none, "PMI_RANK=3 PMI_SIZE=4", launcher{"a PMI launcher", 3, 4}},
		{shell, "PMI_RANK=0 PMI_SIZE=4", launcher{"a PMI launcher", 0, 4}},
		{none, "PMIX_RANK=3", launcher{"a PMIx launcher", 3, 0}},
		{shell, "PMIX_RANK=0 PMIX_NAMESPACE=prterun-alder-9@1", launcher{"a PMIx launcher", 0, 0}},
	} {
		if got := findLauncher(environment(test.settings), test.step); got != test.want {
			t.Errorf("%s in %+v: got %+v, want %+v", test.settings, test.step, got, test.want)
		}
	}
}

func TestStepHasPMIx(t *testing.T) {
	for settings, want := range map[string]bool{
		"": false,
		"PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.7.1":                        true,
		"PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.7.0":                        false,
		"PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.6.1 SLURM_MPI_TYPE=pmi2":    false,
		"PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.6.1 SLURM_MPI_TYPE=pmix_v4": true,
		"PMIX_RANK=0 PMIX_NAMESPACE=another":                               true,
	} {
		if got := stepHasPMIx(environment("SLURM_JOB_ID=7 SLURM_STEP_ID=1 " + settings)); got != want {
			t.Errorf("%s: got %t", settings, got)
		}
	}
}

func TestShareOfCores(t *testing.T) {
	span := func(first, end int) (cpus []int) {
		for cpu := first; cpu < end; cpu++ {
			cpus = append(cpus, cpu)
		}
		return cpus
	}
	unbound := func(int) []int { return span(0, 12) }
	for _, test := range []struct {
		name    string
		ranks   int
		binding func(rank int) []int
		limits  cores
		want    coreShare // of rank 0
	}{
		{"alone", 1, unbound, cores{}, coreShare{12, 12, 1, 12}},
		{"unbound", 3, unbound, cores{}, coreShare{4, 12, 1, 4}},
		{"unbound, cores left over", 5, unbound, cores{}, coreShare{2, 12, 1, 2}},
		{"one a core, unbound", 12, unbound, cores{}, coreShare{1, 12, 1, 1}},
		{"oversubscribed", 120, unbound, cores{}, coreShare{1, 12, 10, 0.1}},
		{"bound to cores", 2, func(r int) []int { return []int{r} }, cores{}, coreShare{1, 1, 1, 1}},
		{"bound to sockets", 4, func(r int) []int { return span(r%2*6, r%2*6+6) }, cores{}, coreShare{3, 6, 1, 3}},
		{"container", 2, unbound, cores{quota: 4}, coreShare{2, 4, 1, 2}},
		{"GOMAXPROCS", 2, unbound, cores{own: 3}, coreShare{3, 3, 1, 3}},
		{"batch script", 1, unbound, cores{allocation: slurm.Allocation{CPUsOnNode: 8, CPUsPerTask: 2}}, coreShare{8, 8, 1, 8}},
		{"part of a node", 4, unbound, cores{allocation: slurm.Allocation{CPUsOnNode: 4}}, coreShare{1, 4, 1, 1}},
		{"CPUs for each task", 2, unbound, cores{allocation: slurm.Allocation{CPUsOnNode: 12, CPUsPerTask: 3}}, coreShare{3, 12, 1, 3}},
	} {
		claims := make([]int64, maxCPUs)
		for rank := range test.ranks {
			for cpu, claim := range (cores{allowed: test.binding(rank)}).claims() {
				claims[cpu] += claim
			}
		}
		test.limits.allowed = test.binding(0)
		got := test.limits.share(test.ranks, claims)
		if got.cores = math.Round(got.cores*1000) / 1000; got != test.want {
			t.Errorf("%s: got %+v, want %+v", test.name, got, test.want)
		}
	}
}

func TestUnboundRanksDivideTheCores(t *testing.T) {
	probe := mpitest.Default.Build(t, mpitest.Probe)
	var all, each int
	plain := mpitest.Wait(t, mpitest.Command(t, probe, "threads"))
	if _, err := fmt.Sscanf(plain.Stdout, "threads %d", &all); err != nil {
		t.Fatal(plain)
	}
	each = max(1, all/2)
	want := fmt.Sprintf("threads %d, reading %d, scheduled %d\nthreads %d, reading %d, scheduled %d\n", each, all, all+1, each, each, each+1)
	if r := mpitest.Wait(t, mpitest.Default.With("--bind-to", "none").Command(t, 2, probe, "threads")); r.Stdout != want {
		t.Errorf("%v\nwant %s", r, want)
	}
}

func TestBuildWithoutMPIIsRefusedOnce(t *testing.T) {
	probe := mpitest.MPI{Compiler: "none"}.Build(t, mpitest.Probe)
	r := mpitest.Wait(t, mpitest.Default.Command(t, 3, probe, "threads"))
	if r.Status != fault.BadInput || r.Stdout != "" || strings.Count(r.Stderr, "built without MPI") != 1 {
		t.Error(r)
	}
}
