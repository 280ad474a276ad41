/* faults CASE: programs that go wrong on 2 ranks, for checking what the launcher then says. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void *idle(void *unused) {
    pause();
    return unused;
}

int main(int argc, char **argv) {
    const char *fault = argv[argc - 1];
    int rank, level, value = 0;
    pthread_t thread;
    if (strcmp(fault, "early") == 0) MPI_Barrier(MPI_COMM_WORLD);
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    /* At this thread level, a thread outside the library does not stand in the way of a proof. */
    pthread_create(&thread, NULL, idle, NULL);

    if (strcmp(fault, "report") == 0) {
        /* Longer than the launcher gives the other ranks once one has failed. */
        if (rank == 0) sleep(1), puts("the last report");
        MPI_Finalize();
        return 1;
    } else if (strcmp(fault, "wildcard") == 0) {
        if (rank == 0) MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (strcmp(fault, "mismatch") == 0) {
        if (rank == 0) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        else MPI_Barrier(MPI_COMM_WORLD);
    } else if (strcmp(fault, "outside") == 0 || strcmp(fault, "lock") == 0) {
        MPI_Win win;
        MPI_Win_create(&value, sizeof value, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, win);
        if (strcmp(fault, "outside") == 0) MPI_Put(&level, 1, MPI_INT, rank, 40 * rank, 1, MPI_INT, win);
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1 - rank, 0, win);
        MPI_Win_unlock(1 - rank, win);
    } else if (rank == 0 || strcmp(fault, "deadlock") == 0) {
        MPI_Recv(&value, 1, MPI_INT, 1 - rank, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (strcmp(fault, "abort") == 0) {
        printf("last words");
        MPI_Abort(MPI_COMM_WORLD, 7);
    } else if (strcmp(fault, "unfinished") == 0) {
        MPI_Request request;
        return MPI_Issend(&rank, 1, MPI_INT, 0, 8, MPI_COMM_WORLD, &request);
    } else if (strcmp(fault, "argument") == 0) {
        MPI_Send(&value, 1, MPI_INT, 5, 7, MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
