/* Jobs for .ci/outages, which makes the file /srv/cut once the network is cut, and /srv/over when the jobs may end.
 *
 *   outage stream           two ranks exchange numbered messages, and the second prints the numbers
 *   outage spawn HOST       spawns a rank there during the cut
 *   outage accept FILE      writes a port's name to the file, and streams with the job that connects
 *   outage connect FILE [late]   connects to that port: at once, or during the cut
 */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST = 50000 };

static void wait_for(const char *file) {
    while (access(file, F_OK) != 0) usleep(50000);
}

static void say_ready(void) {
    fputs("ready\n", stderr);
}

/* Short and long messages take turns, so that the cut meets both protocols. */
static void stream(MPI_Comm comm, int peer, int leads, int ready_at) {
    static int message[LONGEST];
    for (int number = 0, last = 0; !last; number++) {
        int count = number % 4 ? 2 : LONGEST;
        if (leads) {
            message[count - 1] = number;
            message[0] = last = access("/srv/over", F_OK) == 0;
            MPI_Send(message, count, MPI_INT, peer, 0, comm);
        }
        message[count - 1] = -1;
        MPI_Recv(message, count, MPI_INT, peer, 0, comm, MPI_STATUS_IGNORE);
        if (message[count - 1] != number) MPI_Abort(comm, 3);
        last = message[0];
        if (!leads) {
            MPI_Send(message, count, MPI_INT, peer, 0, comm);
            printf("%d\n", number);
            fflush(stdout);
        }
        if (leads && number == ready_at) say_ready();
        /* The first messages go at full speed, which earns the pair a lent connection. */
        if (number > 40) usleep(100000);
    }
}

int main(int argc, char **argv) {
    char port[MPI_MAX_PORT_NAME] = "", draft[200];
    MPI_Comm other;
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_get_parent(&other);
    if (other != MPI_COMM_NULL) {
        stream(other, 0, 0, -1);
    } else if (strcmp(argv[1], "stream") == 0) {
        stream(MPI_COMM_WORLD, 1 - rank, rank == 0, 42);
    } else if (strcmp(argv[1], "spawn") == 0 && rank == 0) {
        MPI_Info where;
        MPI_Info_create(&where);
        MPI_Info_set(where, "host", argv[2]);
        say_ready();
        wait_for("/srv/cut");
        MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 1, where, 0, MPI_COMM_SELF, &other, MPI_ERRCODES_IGNORE);
        stream(other, 0, 1, -1);
    } else if (strcmp(argv[1], "accept") == 0) {
        MPI_Open_port(MPI_INFO_NULL, port);
        snprintf(draft, sizeof draft, "%s.draft", argv[2]);
        FILE *file = fopen(draft, "w");
        if (!file || fputs(port, file) < 0 || fclose(file) || rename(draft, argv[2])) return 4;
        say_ready();
        MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &other);
        stream(other, 0, 0, -1);
    } else if (strcmp(argv[1], "connect") == 0) {
        int is_late = argc > 3;
        wait_for(argv[2]);
        FILE *file = fopen(argv[2], "r");
        if (!file || !fgets(port, sizeof port, file) || fclose(file)) return 4;
        if (is_late) say_ready(), wait_for("/srv/cut");
        MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &other);
        stream(other, 0, 1, is_late ? -1 : 42);
    }
    if (other != MPI_COMM_NULL) MPI_Comm_disconnect(&other);
    return MPI_Finalize();
}
