/* Windows that are never freed stay reachable after their owner has called MPI_Finalize. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    static int own = 20;
    int rank, size, *allocated, values[2];
    MPI_Win windows[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank), MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Win_create(&own, sizeof own, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &windows[0]);
    MPI_Win_allocate(sizeof own, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &allocated, &windows[1]);
    *allocated = 22;
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        /* A rank in MPI_Finalize cannot say that it is there. */
        usleep(300000);
        for (int w = 0; w < 2; w++) {
            MPI_Win_lock(MPI_LOCK_SHARED, size - 1, 0, windows[w]);
            MPI_Get(&values[w], 1, MPI_INT, size - 1, 0, 1, MPI_INT, windows[w]);
            MPI_Win_unlock(size - 1, windows[w]);
        }
        printf("%d\n", values[0] + values[1]);
    }
    return MPI_Finalize();
}
