// An MPI that says how often each shared window was synchronized.
#include <mpi.h>
#include <stdio.h>

static int syncs;

static int is_shared(MPI_Win win) {
	int *flavor, found;
	PMPI_Win_get_attr(win, MPI_WIN_CREATE_FLAVOR, &flavor, &found);
	return found && *flavor == MPI_WIN_FLAVOR_SHARED;
}

int MPI_Win_sync(MPI_Win win) {
	syncs += is_shared(win);
	return PMPI_Win_sync(win);
}

int MPI_Win_free(MPI_Win *win) {
	if (is_shared(*win)) {
		dprintf(1, "segment synced %d times\n", syncs);
		syncs = 0;
	}
	return PMPI_Win_free(win);
}
