// A rank for `.ci/containers`. All ranks first work together, and the last then does what the argument names.
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ITEMS = 2048, ROUNDS = 200 };

static int rank, size;

static void check(int holds) {
    if (!holds) MPI_Abort(MPI_COMM_WORLD, 9);
}

// Enough messages for a pair on two nodes to be lent a connection, and a long one.
static void pass_round(void) {
    static int out[1 << 16], in[1 << 16];
    int next = (rank + 1) % size, previous = (rank + size - 1) % size;
    for (int step = 0; step < ROUNDS; step++) {
        int count = step % 50 ? 1 : 1 << 16;
        out[count - 1] = step + rank;
        MPI_Sendrecv(out, count, MPI_INT, next, 0, in, count, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        check(in[count - 1] == step + previous);
    }
}

// Floating-point items are added under a lock that all the node's ranks share.
static void accumulate(void) {
    static double ones[ITEMS];
    double *sums;
    MPI_Win window;
    MPI_Win_allocate(sizeof ones, sizeof *ones, MPI_INFO_NULL, MPI_COMM_WORLD, &sums, &window);
    for (int item = 0; item < ITEMS; item++) ones[item] = 1, sums[item] = 0;
    MPI_Win_fence(0, window);
    for (int round = 0; round < ROUNDS; round++)
        MPI_Accumulate(ones, ITEMS, MPI_DOUBLE, 0, 0, ITEMS, MPI_DOUBLE, MPI_SUM, window);
    MPI_Win_fence(0, window);
    for (int item = 0; rank == 0 && item < ITEMS; item++) check(sums[item] == ROUNDS * size);
    MPI_Win_free(&window);
}

// The file appears while the names of a crash's frames are looked up, when no thread should run any more.
static void *outlive_crash(void *unused) {
    while (access("naming", F_OK) != 0) usleep(1000);
    _exit(7);
    return unused;
}

static void store_through(int *volatile address) {
    pthread_t thread;
    pthread_create(&thread, NULL, outlive_crash, NULL);
    *address = 1;
}

static struct sigaction earlier;

// As signal-hook's and tokio's handlers do.
static void pass_to_earlier(int number, siginfo_t *details, void *context) {
    if (earlier.sa_flags & SA_SIGINFO) earlier.sa_sigaction(number, details, context);
}

int main(int argc, char **argv) {
    const char *how = argc > 1 ? argv[1] : "";
    MPI_Comm other;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_get_parent(&other);
    pass_round();
    accumulate();
    if (!strcmp(how, "spawn"))
        MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other, MPI_ERRCODES_IGNORE);
    if (other != MPI_COMM_NULL) MPI_Barrier(other);
    if (!strcmp(how, "deadlock")) MPI_Recv(NULL, 0, MPI_INT, !rank, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == size - 1) {
        if (!strcmp(how, "null")) store_through(NULL);
        if (!strcmp(how, "raise")) raise(SIGSEGV);
        if (!strcmp(how, "abort")) abort();
        if (!strcmp(how, "chain")) {
            sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = pass_to_earlier, .sa_flags = SA_SIGINFO}, &earlier);
            raise(SIGUSR1);
        }
        if (!strcmp(how, "wait")) puts("waiting"), fflush(stdout), sleep(100);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0 && !(other != MPI_COMM_NULL && !*how)) printf("%d ranks, pid %d\n", size, getpid());
    return MPI_Finalize();
}
