#!/bin/bash
# Measures how hitucc scales on a table, over 1, 2, 4 ... ranks up to the tasks
# of the allocation, and writes CSV files, charts and report.md to scaling-JOB/.
#
#   sbatch --ntasks=64 scaling.sbatch [flags] TABLE                     one rank a core
#   sbatch --nodes=8 --ntasks-per-node=1 --cpus-per-task=32 scaling.sbatch [flags] TABLE
#
# The flags go to `hitucc-bench scaling`, and replace what this script chooses.
# All nodes should see the table and the working directory, as every rank reads its share.
#
#   HITUCC        the program; else the one that came with this script, or on PATH
#   HITUCC_BENCH  the benchmark tool; found likewise. `make bench-tool` builds it
#
#SBATCH --job-name=hitucc-scaling
#SBATCH --output=scaling-%j.log

set -u
refuse() { printf 'scaling.sbatch: %s\n' "$*" >&2; exit 2; }

[[ ${SLURM_JOB_ID-} ]] || refuse "usage: sbatch [sbatch's options] scaling.sbatch [flags] TABLE"

# A job inherits the variables of the job that it was submitted from, such as an
# interactive shell's. Drop those that do not describe this one.
unset SLURM_STEP_NUM_TASKS PMI_RANK PMIX_RANK
[[ ! ${SLURM_STEP_ID-} ]] || unset "${!SLURM_CPU_BIND@}" SLURM_DISTRIBUTION
[[ ${SLURM_MPI_TYPE-} != none ]] || unset SLURM_MPI_TYPE
tasks=$(tr -d '()' <<<"${SLURM_TASKS_PER_NODE-}" | tr x, '*+') # 4(x2),1 is 4*2+1
[[ ! $tasks || $((tasks)) == "${SLURM_NTASKS-}" ]] || unset SLURM_NTASKS SLURM_NPROCS

# SLURM runs a copy of the script, but knows where the original is. In an array it may say so for each task.
origin=$(dirname "$(scontrol show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=\(.*\.sbatch\).*/\1/p' | head -n 1)")
locate() { PATH=$origin/..:$origin/../build:$origin/../../../bin:$PATH:. type -P "$1"; }
program=$(locate "${HITUCC:-hitucc}") || refuse "cannot find ${HITUCC:-hitucc}: run make, or set HITUCC to its path"
if ! bench=$(locate "${HITUCC_BENCH:-hitucc-bench}"); then
	{ [[ ! ${HITUCC_BENCH-} && -d $origin/../bench ]] && make -sC "$origin/.." bench-tool && bench=$(locate hitucc-bench); } ||
		refuse "cannot find ${HITUCC_BENCH:-hitucc-bench}: run make bench-tool, or set HITUCC_BENCH to its path"
fi
version=$("$program" --version) || refuse "$program does not start here: load the module of its MPI before sbatch"

most=${SLURM_NTASKS:-$SLURM_JOB_NUM_NODES}
threads=${SLURM_CPUS_PER_TASK:-1}
# With one rank a node, each gets as many threads as the smallest node has CPUs.
[[ ${SLURM_NTASKS-} ]] || threads=$(tr , '\n' <<<"$SLURM_JOB_CPUS_PER_NODE" | cut -d'(' -f1 | sort -n | head -n 1)
ranks=$most
for ((n = 1; n < most; n *= 2)); do ranks+=,$n; done

plugin=pmi2
[[ $version != *"Open MPI"* ]] || plugin=pmix
if [[ ${SLURM_MPI_TYPE-} || $(srun --mpi=list 2>&1) == *"$plugin"* ]]; then
	# Rank 0 writes the files that the tool reads here, so it has to run here.
	launcher="srun --mpi=${SLURM_MPI_TYPE:-$plugin} --wait=60 --nodes=1-$SLURM_JOB_NUM_NODES --ntasks={ranks} --cpus-per-task={threads}"
else
	launcher="mpirun --bind-to none -np {ranks}"
fi

exec "$bench" scaling --program "$program" --launcher "$launcher" --ranks "$ranks" --threads "$threads" \
	--out "scaling-$SLURM_JOB_ID" "$@"
