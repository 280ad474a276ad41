/* A library that uses MPI inside the Rust program with_c.rs. */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

void library_init(void) { MPI_Init(NULL, NULL); }

static void pass_around(MPI_Comm comm) {
    int rank, size, got, ranks = 1;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % size, 7, &got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm,
                 MPI_STATUS_IGNORE);
    MPI_Allreduce(MPI_IN_PLACE, &ranks, 1, MPI_INT, MPI_SUM, comm);
    assert(got == (rank + size - 1) % size && ranks == size);
    if (comm == MPI_COMM_WORLD && rank == 0) printf("C has %d ranks\n", ranks);
}

int library_is_funneled(void) {
    int level;
    MPI_Query_thread(&level);
    return level == MPI_THREAD_FUNNELED;
}

void library_communicate(void) {
    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    pass_around(MPI_COMM_WORLD);
    pass_around(copy);
    MPI_Comm_free(&copy);
}

/* A library that refers to sessions keeps the rank in its job, so only one build of this one does. */
void library_use_session(void) {
#ifdef SESSIONS
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    int rank, ranks = 1;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "library", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Allreduce(MPI_IN_PLACE, &ranks, 1, MPI_INT, MPI_SUM, comm);
    MPI_Comm_rank(comm, &rank);
    if (rank == 0) printf("C has %d ranks\n", ranks);
    MPI_Comm_free(&comm), MPI_Group_free(&group);
    MPI_Session_finalize(&session);
#endif
}

/* Uses a communicator of Rust's, and gives one with its ranks in reverse. */
MPI_Comm library_reverse(MPI_Comm comm) {
    int rank;
    MPI_Comm reversed;
    MPI_Comm_rank(comm, &rank);
    pass_around(comm);
    MPI_Comm_split(comm, 0, -rank, &reversed);
    return reversed;
}

void library_free(MPI_Comm comm) { MPI_Comm_free(&comm); }

static int say_deleted(MPI_Comm comm, int key, void *text, void *state) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) puts(text);
    return MPI_SUCCESS;
}

/* Says when the communicator is freed, and when MPI is finalized. */
void library_watch(MPI_Comm comm) {
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, say_deleted, &key, NULL);
    MPI_Comm_set_attr(comm, key, "freed");
    MPI_Comm_set_attr(MPI_COMM_SELF, key, "finalized");
}

void library_finalize(void) { MPI_Finalize(); }

void library_finalize_at_exit(void) {
    atexit(library_finalize);
    atexit(library_communicate);
}
