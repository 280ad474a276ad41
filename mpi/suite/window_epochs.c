/* The ways to synchronise a window, other than fences. */
#include "windows.h"

#include <pthread.h>
#include <unistd.h>

static MPI_Group only(Window *w, int member) {
    MPI_Group all, one;
    MPI_Win_get_group(w->win, &all);
    MPI_Group_incl(all, 1, &member, &one);
    MPI_Group_free(&all);
    return one;
}

WINDOW_TEST(a_window_is_accessed_only_between_its_post_and_its_wait, 4) {
    int *own = w->base, is_over;
    MPI_Group origin = only(w, w->left), target = only(w, w->right);
    for (int round = 1; round <= 20; round++) {
        /* An accumulate that came before the post would be overwritten. */
        *own = 1000;
        MPI_Win_post(origin, 0, w->win);
        MPI_Win_start(target, 0, w->win);
        MPI_Accumulate(&round, 1, MPI_INT, AT(w->right, 0), 1, MPI_INT, MPI_SUM, w->win);
        MPI_Win_complete(w->win);
        if (round % 2) MPI_Win_wait(w->win);
        else do MPI_Win_test(w->win, &is_over); while (!is_over);
        CHECK(*own == 1000 + round);
    }

    MPI_Win_post(origin, MPI_MODE_NOCHECK | MPI_MODE_NOPUT, w->win);
    MPI_Win_test(w->win, &is_over);
    CHECK(!is_over);
    MPI_Barrier(w->comm);
    MPI_Win_start(target, MPI_MODE_NOCHECK, w->win);
    MPI_Group_free(&origin), MPI_Group_free(&target);
    MPI_Win_complete(w->win), MPI_Win_wait(w->win);
}

WINDOW_TEST(an_exclusive_window_lock_keeps_out_writers_and_readers, 8) {
    int pair[2];
    for (int round = 0; round < 16; round++) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, w->win);
        for (int i = 0; i < 2; i++) {
            MPI_Get(&pair[i], 1, MPI_INT, AT(0, 4 * i), 1, MPI_INT, w->win);
            MPI_Win_flush(0, w->win);
            pair[i]++;
            MPI_Put(&pair[i], 1, MPI_INT, AT(0, 4 * i), 1, MPI_INT, w->win);
        }
        MPI_Win_unlock(0, w->win);

        if (round % 2) MPI_Win_lock_all(0, w->win);
        else MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, w->win);
        MPI_Get(pair, 2, MPI_INT, AT(0, 0), 2, MPI_INT, w->win);
        if (round % 2) MPI_Win_unlock_all(w->win);
        else MPI_Win_unlock(0, w->win);
        CHECK(pair[0] == pair[1] && pair[0] > round);
    }
    MPI_Barrier(w->comm);
    CHECK(*(int *)w->base == (w->rank == 0 ? 16 * w->size : 0));
}

WINDOW_TEST(shared_window_locks_are_held_together_and_a_flush_publishes, 8) {
    int value = w->rank + 1, *own = w->base;
    MPI_Win_lock_all(0, w->win);
    MPI_Put(&value, 1, MPI_INT, AT(w->right, 0), 1, MPI_INT, w->win);
    MPI_Win_flush_local_all(w->win);
    value = -1;
    MPI_Put(&value, 1, MPI_INT, AT(w->left, 4), 1, MPI_INT, w->win);
    MPI_Win_flush_all(w->win);
    MPI_Barrier(w->comm), MPI_Win_sync(w->win);
    CHECK(own[0] == w->left + 1 && own[1] == -1);
    MPI_Win_unlock_all(w->win);
}

/* Not instrumented, since ThreadSanitizer takes polling for a race with the library's thread. */
__attribute__((no_sanitize("thread"))) static int poll_value(volatile int *place) { return *place; }

WINDOW_TEST(a_whole_window_epoch_completes_while_its_target_sleeps, 4) {
    int one = 1, old;
    MPI_Barrier(w->comm);
    /* Rank 0 makes no call until every origin has been through one epoch and has begun another. */
    for (int naps = 0; w->rank == 0 && poll_value(w->base) < 2 * (w->size - 1); naps++) {
        CHECK(naps < 30000);
        usleep(1000);
    }
    for (int epoch = 0; w->rank != 0 && epoch < 2; epoch++) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, w->win);
        MPI_Fetch_and_op(&one, &old, MPI_INT, AT(0, 0), MPI_SUM, w->win);
        MPI_Win_unlock(0, w->win);
    }
}

enum { THREADS = 3, TICKETS = 30 };

static void *draw_tickets(void *window) {
    Window *w = window;
    for (int i = 0, one = 1, last = -1, ticket; i < TICKETS; i++, last = ticket) {
        MPI_Fetch_and_op(&one, &ticket, MPI_INT, AT(w->right, 0), MPI_SUM, w->win);
        MPI_Win_flush(w->right, w->win);
        CHECK(ticket > last);
    }
    return NULL;
}

WINDOW_TEST(threads_share_a_window_epoch, 4) {
    pthread_t threads[THREADS];
    MPI_Win_lock_all(0, w->win);
    for (int t = 0; t < THREADS; t++) pthread_create(&threads[t], NULL, draw_tickets, w);
    for (int t = 0; t < THREADS; t++) pthread_join(threads[t], NULL);
    MPI_Win_unlock_all(w->win);
    MPI_Barrier(w->comm);
    CHECK(*(int *)w->base == THREADS * TICKETS);
}
