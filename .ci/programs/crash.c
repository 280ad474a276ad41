// The last rank goes wrong in the way that the argument names, while the others wait for it.
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static volatile int zero;

static void *store(void *address) {
    *(volatile int *)address = 1;
    return NULL;
}

static int recurse(int depth) { return zero ? depth : recurse(depth + 1) + 1; }

// Both blocks are too large for the thread's cache, so malloc follows the damaged link with its arena locked.
static void damage_heap(void) {
    void **volatile freed = malloc(5000);
    void *volatile kept = malloc(5000);
    free(freed);
    freed[0] = freed[1] = (void *)8;
    kept = malloc(6000);
    free(kept);
}

static void damage_stack(void) {
    memset(__builtin_frame_address(0), 0x11, 64);
    store(NULL);
}

static void own_handler(int signal) { _exit(signal + 30); }

// Enough messages for the pair to be lent a connection, and a long one in each round.
static void exchange(int rank, int round) {
    static int out[1 << 16], in[1 << 16];
    for (int step = 0; step < 50; step++) {
        int count = step == 0 ? 1 << 16 : 1;
        out[count - 1] = 100 * round + step;
        MPI_Sendrecv(out, count, MPI_INT, !rank, 0, in, count, MPI_INT, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (in[count - 1] != out[count - 1]) MPI_Abort(MPI_COMM_WORLD, 9);
    }
    printf("rank %d finished round %d\n", rank, round);
    fflush(stdout);
}

int main(int argc, char **argv) {
    const char *how = argc > 1 ? argv[1] : "";
    int rank, size;
    if (!strcmp(how, "handled")) signal(SIGSEGV, own_handler);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (!strcmp(how, "exchange")) for (int round = 0; round < 3; round++) exchange(rank, round);
    if (!strcmp(how, "deadlock")) MPI_Recv(NULL, 0, MPI_INT, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == size - 1) {
        pthread_t thread;
        static char small[8192];
        if (!strcmp(how, "small-stack")) sigaltstack(&(stack_t){.ss_sp = small, .ss_size = sizeof small}, NULL);
        if (!strcmp(how, "null") || !strcmp(how, "handled") || !strcmp(how, "small-stack")) store(NULL);
        if (!strcmp(how, "thread") && !pthread_create(&thread, NULL, store, NULL)) pthread_join(thread, NULL);
        if (!strcmp(how, "exit")) exit(41);
        if (!strcmp(how, "divide")) zero = size / zero;
        if (!strcmp(how, "trap")) __builtin_trap();
        if (!strcmp(how, "bus")) store(mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, fileno(tmpfile()), 0));
        if (!strcmp(how, "jump")) ((void (*)(void))(size_t)zero)();
        if (!strcmp(how, "overflow")) recurse(0);
        if (!strcmp(how, "heap")) damage_heap();
        if (!strcmp(how, "stack")) damage_stack();
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
