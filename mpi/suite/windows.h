/* Tests that run once on a window of each flavour. */
#ifndef WINDOWS_H
#define WINDOWS_H

#include "suite.h"

typedef struct {
    MPI_Win win;
    int flavor;
    /* The caller's part. It starts as zeros, and its displacement unit is 1. */
    void *base;
    /* The world, or for a shared window the node, and the caller's place in it. */
    MPI_Comm comm;
    int rank, size, left, right;
    /* The displacement of each rank's first byte, which is 0 unless the window is dynamic. */
    MPI_Aint *start;
} Window;

void on_each_flavor(MPI_Aint bytes, void (*run)(Window *w));

#define WINDOW_TEST(name, bytes)                      \
    static void name##_on(Window *w);                 \
    TEST(name) { on_each_flavor(bytes, name##_on); }  \
    static void name##_on(Window *w)

/* A call's target rank and displacement. */
#define AT(target, byte) (target), w->start[target] + (MPI_Aint)(byte)

/* Any other failure ends the job, through the window's default handler. */
#define WINDOW_FAILS(win, class, call)                       \
    do {                                                     \
        MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);      \
        CHECK(class_of(call) == (class));                    \
        MPI_Win_set_errhandler(win, MPI_ERRORS_ARE_FATAL);   \
    } while (0)

#endif
