// old_kernel COMMAND...: runs the command with the system calls, flags and options that came after Linux 4.18 refused,
// as that kernel refuses them. A call that has only changed its behaviour since still behaves in the new way.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

// pidfd_send_signal, of Linux 5.1. From there on, calls have the same numbers on all processors.
enum { FIRST_NEW_CALL = 424, ANY_LEVEL = -1, ALL_BITS = ~0 };

// The call fails with `error` if the bits `mask` of an argument exceed `newest`. `level` is that of a socket option.
static const struct { int call, level, argument, mask, newest, error; } limits[] = {
    {SYS_madvise, ANY_LEVEL, 2, ALL_BITS, 19, EINVAL},       // MADV_KEEPONFORK
    {SYS_membarrier, ANY_LEVEL, 0, ALL_BITS, 64, EINVAL},    // MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE
    {SYS_memfd_create, ANY_LEVEL, 1, 0xffff, 7, EINVAL},     // MFD_HUGETLB and the flags below it
    {SYS_futex, ANY_LEVEL, 1, 0x7f, 12, ENOSYS},             // FUTEX_CMP_REQUEUE_PI
    {SYS_waitid, ANY_LEVEL, 0, ALL_BITS, 2, EINVAL},         // P_PGID
    {SYS_prctl, ANY_LEVEL, 0, ALL_BITS, 53, EINVAL},         // PR_SET_SPECULATION_CTRL
    {SYS_clone, ANY_LEVEL, 0, 0x1000, 0, EINVAL},            // no CLONE_PIDFD
    {SYS_setsockopt, SOL_SOCKET, 2, ALL_BITS, 60, ENOPROTOOPT},  // SO_ZEROCOPY
    {SYS_getsockopt, SOL_SOCKET, 2, ALL_BITS, 60, ENOPROTOOPT},
    {SYS_setsockopt, IPPROTO_TCP, 2, ALL_BITS, 36, ENOPROTOOPT}, // TCP_INQ
    {SYS_getsockopt, IPPROTO_TCP, 2, ALL_BITS, 36, ENOPROTOOPT},
};

static struct sock_filter steps[128];
static unsigned short count;

static void add(int code, unsigned value, int skip_if_true, int skip_if_false) {
    steps[count++] = (struct sock_filter){code, skip_if_true, skip_if_false, value};
}

// An argument's low half comes first, since both processors are little-endian.
#define LOAD(field) add(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field), 0, 0)

int main(int argc, char **argv) {
    LOAD(nr);
    add(BPF_JMP | BPF_JGE, FIRST_NEW_CALL, 0, 1);
    add(BPF_RET, SECCOMP_RET_ERRNO | ENOSYS, 0, 0);
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        // A comparison that fails skips to the next limit.
        LOAD(nr);
        add(BPF_JMP | BPF_JEQ, limits[i].call, 0, 6);
        LOAD(args[1]);
        add(BPF_JMP | BPF_JEQ, limits[i].level, 0, limits[i].level == ANY_LEVEL ? 0 : 4);
        LOAD(args[limits[i].argument]);
        add(BPF_ALU | BPF_AND, limits[i].mask, 0, 0);
        add(BPF_JMP | BPF_JGT, limits[i].newest, 0, 1);
        add(BPF_RET, SECCOMP_RET_ERRNO | limits[i].error, 0, 0);
    }
    add(BPF_RET, SECCOMP_RET_ALLOW, 0, 0);
    struct sock_fprog filter = {count, steps};
    if (argc > 1 && !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) && !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
        execvp(argv[1], argv + 1);
    perror("old_kernel");
    return 127;
}
