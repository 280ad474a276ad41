/* Many windows at once, and many in turn. `.ci/c-suite` runs this under a limit of 1,024 descriptors. */
#include "../suite.h"

#include <dirent.h>
#include <sys/resource.h>

enum { WINDOWS = 2000 };

/* The process's descriptors and mappings. */
static int resources(void) {
    int count = 0;
    DIR *descriptors = opendir("/proc/self/fd");
    FILE *maps = fopen("/proc/self/maps", "r");
    while (readdir(descriptors)) count++;
    for (int c; (c = getc(maps)) != EOF;) count += c == '\n';
    closedir(descriptors), fclose(maps);
    return count;
}

TEST(there_may_be_more_windows_than_descriptors_and_freeing_gives_everything_back) {
    static MPI_Win windows[WINDOWS];
    static int *parts[WINDOWS];
    int before = resources();
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    CHECK(limit.rlim_max < WINDOWS);
    for (int i = 0; i < WINDOWS; i++) MPI_Win_allocate(sizeof i, sizeof i, MPI_INFO_NULL, WORLD, &parts[i], &windows[i]);
    for (int i = 0; i < WINDOWS; i++) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, right, 0, windows[i]);
        MPI_Put(&i, 1, MPI_INT, right, 0, 1, MPI_INT, windows[i]);
        MPI_Win_unlock(right, windows[i]);
    }
    MPI_Barrier(WORLD);
    for (int i = 0; i < WINDOWS; i++) {
        CHECK(*parts[i] == i);
        MPI_Win_free(&windows[i]);
    }
    /* Connections and the allocator's arenas may have been added. */
    CHECK(resources() < before + 100);
}
