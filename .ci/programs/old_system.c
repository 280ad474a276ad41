// Says what a rank finds of its system, and whether the audit library answers for MPICH's.
#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PIDFD_OPEN = 434, POPULATE_WRITE = 23 };

int main(void) {
    void *page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int has_new_calls = syscall(PIDFD_OPEN, getpid(), 0) >= 0 || madvise(page, 1, POPULATE_WRITE) == 0;
    printf("glibc %s, %s kernel, %s binding, %s\n", gnu_get_libc_version(), has_new_calls ? "new" : "old",
           getenv("LD_BIND_NOW") ? "eager" : "lazy", dlopen("/absent/libmpi.so.12", RTLD_NOW) ? "audited" : dlerror());
    return 0;
}
