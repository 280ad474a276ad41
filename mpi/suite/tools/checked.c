/* For Memcheck and ThreadSanitizer. With no argument the program is correct, in ways that a checker could mistake.
 * With `leak` or `race` it has that fault. */
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES = 1 << 20, WORDS = BYTES / sizeof(long), MESSAGES = 2000 };
static int rank, size, shared;

/* Sending bytes that were never written, such as a struct's padding, must not taint later messages. */
static void send_uninitialised_bytes(void) {
    char *out = malloc(BYTES), *in = malloc(BYTES);
    long *sums = calloc(WORDS, sizeof(long));
    for (int i = 0; i < MESSAGES; i++)
        MPI_Sendrecv(out, i % 1000, MPI_BYTE, (rank + 1) % size, 0, in, BYTES, MPI_BYTE, MPI_ANY_SOURCE, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int turn = 0; turn < 2 * size; turn++) {
        MPI_Bcast(rank == turn % size ? out : in, BYTES, MPI_BYTE, turn % size, MPI_COMM_WORLD);
        MPI_Allreduce(MPI_IN_PLACE, sums, WORDS, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
        for (size_t i = 0; i < WORDS; i++)
            if (sums[i]) abort();
    }
    free(out), free(in), free(sums);
}

static void *write_then_send(void *unused) {
    shared++;
    MPI_Send(NULL, 0, MPI_BYTE, rank, 1, MPI_COMM_WORLD);
    return unused;
}

int main(int argc, char **argv) {
    const char *fault = argc > 1 ? argv[1] : "";
    int level;
    pthread_t thread;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (!*fault) send_uninitialised_bytes();

    /* Only the message orders the two threads' writes. */
    pthread_create(&thread, NULL, write_then_send, NULL);
    if (strcmp(fault, "race") == 0) shared++;
    MPI_Recv(NULL, 0, MPI_BYTE, rank, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    shared++;
    pthread_join(thread, NULL);

    for (int i = 0; i < 10 && strcmp(fault, "leak") == 0; i++) {
        void *block;
        MPI_Alloc_mem(100, MPI_INFO_NULL, &block);
    }
    return MPI_Finalize();
}
