// MPI's handles and constants are macros, of types that differ from one MPI to
// the next, so Go calls MPI through these functions. Those that return an int
// return MPI's error code.

#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct {
	int rank, size, node_rank, node_ranks;
} place;

// A frame is one MPI message with its buffer, from malloc.
typedef struct {
	MPI_Request request;
	int peer, length, done;
	char *data;
} frame;

typedef struct {
	MPI_Win win;
	void *base;
} window;

int job_start(place *p, int *allows_threads);
int job_finish(void);
void job_abort(int status);
int job_sum(int64_t *values, int count, int node_only);
int library_version(char *text, int *length);
int library_has_setting(const char *name); // 0 or 1
int error_text(int code, char *text, int *length);

// frame_new and frame_free call no MPI, and any thread may call them.
frame *frame_new(int peer, int length);
void frame_free(frame *f);
int frame_send(frame *f);
// frame_accept starts to receive a frame. It sets *f to NULL if none has come.
int frame_accept(frame **f);
// frames_test sets done in the frames that have gone or come.
enum { most_tested = 256 };
int frames_test(frame **frames, int count);

int window_open(window *w, int64_t bytes);
int window_close(window *w);
int window_swap(window *w, int rank, int64_t offset, uint64_t *new_then_old);
int window_get(window *w, int rank, int64_t offset, uint64_t *words, int count);
int window_put(window *w, int rank, int64_t offset, uint64_t *words, int count);

// segment_open gives all ranks of a node the same bytes, at least 8-aligned.
// window_close frees them.
int segment_open(window *w, int64_t bytes);
int segment_sync(window *w);
