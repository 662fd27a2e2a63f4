// An MPI that allows rank 1 no threads.
#include <mpi.h>

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
	int rank, code = PMPI_Init_thread(argc, argv, required, provided);
	PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
	if (rank == 1) *provided = MPI_THREAD_SINGLE;
	return code;
}
