// The memory of a job on one node, in MiB: after it has started, and after more and more of its ranks have talked.
//
//   rankwire cc -O2 benchmarks/footprint.c -o footprint && rankwire run -n 256 ./footprint
#include <dirent.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MIB = 1 << 20, BUFFER_BYTES = 2 * MIB };

static int rank, size;
static char out[BUFFER_BYTES], in[BUFFER_BYTES];

// The job's memory file, which has holes where nothing has been touched.
static struct stat shared_file(void) {
    struct stat found = {0};
    DIR *folder = opendir("/proc/self/fd");
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        char link[64] = "";
        if (readlinkat(dirfd(folder), entry->d_name, link, sizeof link - 1) > 0 && strstr(link, "memfd:rankwire"))
            fstat(atoi(entry->d_name), &found);
    }
    if (folder) closedir(folder);
    return found;
}

static double status_mib(const char *field) {
    char line[256];
    double kib = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (!strncmp(line, field, strlen(field))) kib = atof(line + strlen(field));
    if (status) fclose(status);
    return kib / 1024;
}

static void report(const char *phase) {
    MPI_Barrier(MPI_COMM_WORLD);
    double own = status_mib("VmPTE:"), page_tables;
    MPI_Reduce(&own, &page_tables, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) {
        struct stat file = shared_file();
        printf("%d ranks, %s: file %.1f, resident %.1f, page tables %.1f, address space of a rank %.1f\n", size, phase,
               (double)file.st_size / MIB, file.st_blocks * 512.0 / MIB, page_tables, status_mib("VmSize:"));
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

static void exchange(int distance, int bytes) {
    MPI_Sendrecv(out, bytes, MPI_BYTE, (rank + distance) % size, 0, in, bytes, MPI_BYTE,
                 (rank + size - distance) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// Enough short messages to go all the way round the pair's ring, and a long one for its pool.
static void fill(int distance) {
    int bytes = 4 * MIB / size < 32 << 10 ? 32 << 10 : 4 * MIB / size;
    for (int sent = 0; sent < bytes; sent += 4096) exchange(distance, 4096);
    exchange(distance, bytes);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    report("idle");
    if (size > 1) fill(1), fill(size - 1);
    report("with two neighbours");
    for (int distance = 1; distance < size; distance++) exchange(distance, 8);
    report("one message to each");
    for (int distance = 1; distance < size; distance++) fill(distance);
    report("all talk");
    return MPI_Finalize();
}
