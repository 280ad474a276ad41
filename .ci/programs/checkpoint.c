/* Reports each SIGUSR1. After a SIGTERM, the ranks take two seconds together over a checkpoint, and each writes a file. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static volatile sig_atomic_t requests, terminations, terminator;

/* At the time limit Slurm itself sends two SIGTERMs, which may merge. So only one from another sender counts again. */
static void count(int signal, siginfo_t *info, void *context) {
    (void)context;
    if (signal == SIGUSR1) {
        ++requests;
    } else if (info->si_pid != terminator) {
        terminator = info->si_pid;
        ++terminations;
    }
}

int main(int argc, char **argv) {
    int rank, reported = 0, ending = 0;
    char name[256];
    struct sigaction counting = {.sa_sigaction = count, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGUSR1, &counting, NULL);
    sigaction(SIGTERM, &counting, NULL);
    setvbuf(stdout, NULL, _IOLBF, 0);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    printf("rank %d is up\n", rank);
    for (int rounds_left = 100; rounds_left > 0; rounds_left -= ending) {
        while (reported < requests) printf("rank %d has request %d\n", rank, ++reported);
        usleep(20000);
        ending = terminations > 0;
        MPI_Allreduce(MPI_IN_PLACE, &ending, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    }
    snprintf(name, sizeof name, "%s.%d", argv[1], rank);
    FILE *file = fopen(name, "w");
    fprintf(file, "%d USR1 %d TERM\n", requests, terminations);
    fclose(file);
    printf("rank %d has saved\n", rank);
    return MPI_Finalize();
}
