//go:build mpi

#define _GNU_SOURCE
#include "binding.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

#define TRY(call) \
	do { \
		int code = (call); \
		if (code != MPI_SUCCESS) return code; \
	} while (0)

enum { frame_tag = 0 };

static MPI_Comm node;

// MPIs install signal handlers as they start: MPICH takes SIGUSR1, UCX and
// Open MPI take SIGSEGV. Go needs its own back. Any other handler has to run on
// the signal stack, as a goroutine's stack is too small for it.
static int init_keeping_handlers(int *provided) {
	static struct sigaction before[NSIG];
	for (int s = 1; s < NSIG; s++) sigaction(s, NULL, &before[s]);

	TRY(MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, provided));

	for (int s = 1; s < NSIG; s++) {
		struct sigaction now;
		if (sigaction(s, NULL, &now) != 0 || now.sa_handler == before[s].sa_handler) continue;
		if (before[s].sa_flags & SA_ONSTACK) now = before[s];
		now.sa_flags |= SA_ONSTACK;
		sigaction(s, &now, NULL);
	}
	return MPI_SUCCESS;
}

int job_start(place *p, int *allows_threads) {
	int provided;
	TRY(init_keeping_handlers(&provided));
	*allows_threads = provided >= MPI_THREAD_FUNNELED;
	TRY(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
	TRY(MPI_Comm_rank(MPI_COMM_WORLD, &p->rank));
	TRY(MPI_Comm_size(MPI_COMM_WORLD, &p->size));
	TRY(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, p->rank, MPI_INFO_NULL, &node));
	TRY(MPI_Comm_rank(node, &p->node_rank));
	return MPI_Comm_size(node, &p->node_ranks);
}

int job_finish(void) {
	TRY(MPI_Comm_free(&node));
	return MPI_Finalize();
}

void job_abort(int status) { MPI_Abort(MPI_COMM_WORLD, status); }

int job_sum(int64_t *values, int count, int node_only) {
	return MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, MPI_SUM, node_only ? node : MPI_COMM_WORLD);
}

int library_version(char *text, int *length) { return MPI_Get_library_version(text, length); }

// The tool interface is left open: closing it unloads what MPI_Init needs.
int library_has_setting(const char *name) {
	int provided, index;
	return MPI_T_init_thread(MPI_THREAD_FUNNELED, &provided) == MPI_SUCCESS && MPI_T_cvar_get_index(name, &index) == MPI_SUCCESS;
}

int error_text(int code, char *text, int *length) { return MPI_Error_string(code, text, length); }

// An exchange sends frames of one size by the thousand. The C library would give
// their pages back to the kernel and fault them in again, so some are kept.
enum { least_kept = 8 << 10, kept_bytes = 66 << 10, most_kept = 256 };
static frame *kept[most_kept];
static int kept_frames;
static pthread_mutex_t keeping = PTHREAD_MUTEX_INITIALIZER;

static int keeps(int length) { return length >= least_kept && length <= kept_bytes; }

void frame_free(frame *f) {
	pthread_mutex_lock(&keeping);
	int keep = keeps(f->length) && kept_frames < most_kept;
	if (keep) kept[kept_frames++] = f;
	pthread_mutex_unlock(&keeping);
	if (!keep) free(f);
}

frame *frame_new(int peer, int length) {
	pthread_mutex_lock(&keeping);
	frame *f = keeps(length) && kept_frames > 0 ? kept[--kept_frames] : NULL;
	pthread_mutex_unlock(&keeping);
	if (f == NULL) f = malloc(sizeof(frame) + (keeps(length) ? kept_bytes : length));
	if (f != NULL) *f = (frame){.peer = peer, .length = length, .data = (char *)(f + 1)};
	return f;
}

int frame_send(frame *f) {
	return MPI_Isend(f->data, f->length, MPI_BYTE, f->peer, frame_tag, MPI_COMM_WORLD, &f->request);
}

int frame_accept(frame **f) {
	MPI_Status status;
	int found = 0, length;
	*f = NULL;
	// A probe looks first and reads the network afterwards, so what one probe
	// brings in only the next finds.
	for (int probe = 0; probe < 2 && !found; probe++) {
		TRY(MPI_Iprobe(MPI_ANY_SOURCE, frame_tag, MPI_COMM_WORLD, &found, &status));
	}
	if (!found) return MPI_SUCCESS;
	TRY(MPI_Get_count(&status, MPI_BYTE, &length));
	if ((*f = frame_new(status.MPI_SOURCE, length)) == NULL) return MPI_ERR_NO_MEM;
	return MPI_Irecv((*f)->data, length, MPI_BYTE, status.MPI_SOURCE, frame_tag, MPI_COMM_WORLD, &(*f)->request);
}

// A test that finds nothing makes MPI look at every peer, and may give up the core.
// So all frames share one, and a second for what the first has brought about.
int frames_test(frame **frames, int count) {
	MPI_Request requests[most_tested];
	MPI_Status statuses[most_tested];
	int places[most_tested], ended = 0;
	for (int i = 0; i < count; i++) requests[i] = frames[i]->request;
	for (int test = 0; test < 2 && ended == 0; test++) TRY(MPI_Testsome(count, requests, &ended, places, statuses));
	for (int i = 0; i < count; i++) {
		frames[i]->request = requests[i];
		frames[i]->done = requests[i] == MPI_REQUEST_NULL;
	}
	return MPI_SUCCESS;
}

// A window is locked for all ranks while it is open, and each call ends with
// a flush. That is exact on every MPI tried, and faster than a lock for each
// call. There is no compare-and-swap: on 64 bits it crashes Open MPI 4.
int window_open(window *w, int64_t bytes) {
	TRY(MPI_Win_allocate(bytes, sizeof(uint64_t), MPI_INFO_NULL, MPI_COMM_WORLD, &w->base, &w->win));
	TRY(MPI_Win_set_errhandler(w->win, MPI_ERRORS_RETURN));
	TRY(MPI_Win_lock_all(MPI_MODE_NOCHECK, w->win));
	memset(w->base, 0, bytes);
	return MPI_Win_sync(w->win);
}

int window_close(window *w) {
	TRY(MPI_Win_unlock_all(w->win));
	return MPI_Win_free(&w->win);
}

int window_swap(window *w, int rank, int64_t offset, uint64_t *new_then_old) {
	TRY(MPI_Fetch_and_op(&new_then_old[0], &new_then_old[1], MPI_UINT64_T, rank, offset, MPI_REPLACE, w->win));
	return MPI_Win_flush(rank, w->win);
}

int window_get(window *w, int rank, int64_t offset, uint64_t *words, int count) {
	TRY(MPI_Get(words, count, MPI_UINT64_T, rank, offset, count, MPI_UINT64_T, w->win));
	return MPI_Win_flush(rank, w->win);
}

int window_put(window *w, int rank, int64_t offset, uint64_t *words, int count) {
	TRY(MPI_Put(words, count, MPI_UINT64_T, rank, offset, count, MPI_UINT64_T, w->win));
	return MPI_Win_flush(rank, w->win);
}

// A segment is locked while it is open too, as MPI_Win_sync needs a lock.
int segment_open(window *w, int64_t bytes) {
	int node_rank, unit;
	MPI_Aint size;
	TRY(MPI_Comm_rank(node, &node_rank));
	TRY(MPI_Win_allocate_shared(node_rank == 0 ? bytes : 0, 1, MPI_INFO_NULL, node, &w->base, &w->win));
	TRY(MPI_Win_set_errhandler(w->win, MPI_ERRORS_RETURN));
	TRY(MPI_Win_shared_query(w->win, 0, &size, &unit, &w->base));
	return MPI_Win_lock_all(MPI_MODE_NOCHECK, w->win);
}

int segment_sync(window *w) { return MPI_Win_sync(w->win); }
