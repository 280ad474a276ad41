/* Puts, gets and accumulates, with each kind of datatype and operation. */
#include "windows.h"

#include <complex.h>
#include <stdint.h>

enum { LONG_COUNT = 300007 };

WINDOW_TEST(window_puts_and_gets_of_any_length_move_just_their_bytes, LONG_COUNT + 8) {
    static unsigned char sent[LONG_COUNT], fetched[LONG_COUNT + 1];
    unsigned char *own = w->base;
    int lengths[] = {0, 1, 8, 100, 5000, 70001, LONG_COUNT};
    for (int i = 0; i < LONG_COUNT; i++) sent[i] = 1 + (i + w->rank) % 251;
    MPI_Win_fence(MPI_MODE_NOPRECEDE, w->win);
    for (int l = 0; l < 7; l++) {
        int n = lengths[l];
        MPI_Put(sent, n, MPI_BYTE, AT(w->right, 3), n, MPI_BYTE, w->win);
        MPI_Win_fence(0, w->win);
        for (int i = 0; i < n; i++) CHECK(own[3 + i] == 1 + (i + w->left) % 251);
        CHECK(own[2] == 0 && own[3 + n] == 0);
        memset(fetched, 0xff, n + 1);
        MPI_Get(fetched, n, MPI_BYTE, AT(w->right, 3), n, MPI_BYTE, w->win);
        MPI_Win_fence(0, w->win);
        CHECK(memcmp(fetched, sent, n) == 0 && fetched[n] == 0xff);
    }
}

/* Describes `n` integers that lie `step` apart, from integer `step - 1` on. Step 1 is a predefined type. */
static void spaced(int n, int step, int *count, MPI_Datatype *type) {
    MPI_Datatype vector;
    *count = n, *type = MPI_INT;
    if (step == 1) return;
    MPI_Type_vector(n, 1, step, MPI_INT, &vector);
    MPI_Type_create_hindexed_block(1, 1, (MPI_Aint[]){(step - 1) * sizeof(int)}, vector, type);
    MPI_Type_commit(type), MPI_Type_free(&vector);
    *count = 1;
}

static void release(MPI_Datatype type) {
    if (type != MPI_INT) MPI_Type_free(&type);
}

/* What `spaced` memory holds at `index`, if its integer `i` is `first + i * slope`. */
static int spaced_value(int index, int step, int first, int slope) {
    return index % step == step - 1 ? first + index / step * slope : 0;
}

enum { SPACED = 10000 };

static void exchange_spaced(Window *w, int n, int near_step, int far_step) {
    static int sent[2 * SPACED], old[2 * SPACED], fetched[2 * SPACED];
    int *own = w->base, near_count, far_count;
    MPI_Datatype near, far;
    memset(own, 0, 3 * n * sizeof(int)), memset(old, 0, sizeof old), memset(fetched, 0, sizeof fetched);
    for (int i = 0; i < n * near_step; i++) sent[i] = spaced_value(i, near_step, w->rank + 1, 1);
    for (int call = 0; call < 4; call++) {
        spaced(n, near_step, &near_count, &near), spaced(n, far_step, &far_count, &far);
        MPI_Win_fence(0, w->win);
        if (call == 0) MPI_Put(sent, near_count, near, AT(w->right, 0), far_count, far, w->win);
        if (call == 1) MPI_Accumulate(sent, near_count, near, AT(w->right, 0), far_count, far, MPI_SUM, w->win);
        if (call == 2)
            MPI_Get_accumulate(sent, near_count, near, old, near_count, near, AT(w->right, 0), far_count, far, MPI_SUM,
                               w->win);
        if (call == 3) MPI_Get(fetched, near_count, near, AT(w->right, 0), far_count, far, w->win);
        release(near), release(far);
    }
    MPI_Win_fence(0, w->win);
    for (int i = 0; i < n * far_step; i++) CHECK(own[i] == spaced_value(i, far_step, 3 * (w->left + 1), 3));
    for (int i = 0; i < n * near_step; i++) CHECK(old[i] == 2 * sent[i] && fetched[i] == 3 * sent[i]);
}

WINDOW_TEST(window_accesses_take_derived_datatypes_on_either_side_and_outlive_them, 3 * SPACED * sizeof(int)) {
    for (int near_step = 1; near_step <= 2; near_step++)
        for (int far_step = 1; far_step <= 3; far_step += 2)
            exchange_spaced(w, 5, near_step, far_step), exchange_spaced(w, SPACED, near_step, far_step);
}

/* Applies `op` with `operand` to a target that holds `start`: by each of the three calls, to a value of its own. */
#define UPDATES(c_type, type, op, start, operand, wanted)                                         \
    do {                                                                                          \
        c_type *own = w->base, given = operand, old[2] = {0};                                     \
        own[0] = own[1] = own[2] = start;                                                         \
        MPI_Win_fence(0, w->win);                                                                 \
        if (op != MPI_NO_OP) MPI_Accumulate(&given, 1, type, AT(w->right, 0), 1, type, op, w->win); \
        MPI_Fetch_and_op(&given, &old[0], type, AT(w->right, sizeof given), op, w->win);          \
        MPI_Get_accumulate(&given, 1, type, &old[1], 1, type, AT(w->right, 2 * sizeof given), 1, type, op, w->win); \
        MPI_Win_fence(0, w->win);                                                                 \
        CHECK(old[0] == (start) && old[1] == (start));                                            \
        CHECK(own[0] == (wanted) && own[1] == (wanted) && own[2] == (wanted));                    \
    } while (0)

#define UPDATES_NUMBER(c_type, type)                  \
    UPDATES(c_type, type, MPI_SUM, 12, 10, 22);       \
    UPDATES(c_type, type, MPI_PROD, 12, 10, 120);     \
    UPDATES(c_type, type, MPI_REPLACE, 12, 10, 10);   \
    UPDATES(c_type, type, MPI_NO_OP, 12, 10, 12)

#define UPDATES_REAL(c_type, type)                    \
    UPDATES_NUMBER(c_type, type);                     \
    UPDATES(c_type, type, MPI_MIN, 12, 10, 10);       \
    UPDATES(c_type, type, MPI_MAX, 10, 12, 12)

#define UPDATES_INTEGER(c_type, type)                 \
    UPDATES_REAL(c_type, type);                       \
    UPDATES(c_type, type, MPI_BAND, 12, 10, 8);       \
    UPDATES(c_type, type, MPI_BOR, 12, 10, 14);       \
    UPDATES(c_type, type, MPI_BXOR, 12, 10, 6);       \
    UPDATES(c_type, type, MPI_LAND, 12, 3, 1);        \
    UPDATES(c_type, type, MPI_LOR, 0, 10, 1);         \
    UPDATES(c_type, type, MPI_LXOR, 12, 10, 0)

WINDOW_TEST(window_updates_of_integers_take_every_operation, 24) {
    UPDATES_INTEGER(int8_t, MPI_INT8_T);
    UPDATES_INTEGER(unsigned short, MPI_UNSIGNED_SHORT);
    UPDATES_INTEGER(int, MPI_INT);
    UPDATES_INTEGER(long, MPI_LONG);
    UPDATES(int, MPI_INT, MPI_MIN, 1, -1, -1);
    UPDATES(uint64_t, MPI_UINT64_T, MPI_MAX, 1, UINT64_MAX, UINT64_MAX);
    UPDATES(char, MPI_BYTE, MPI_BXOR, 12, 10, 6);
    UPDATES(_Bool, MPI_C_BOOL, MPI_LOR, 0, 1, 1);
}

WINDOW_TEST(window_updates_of_floats_take_every_operation, 48) {
    UPDATES_REAL(float, MPI_FLOAT);
    UPDATES_REAL(double, MPI_DOUBLE);
    UPDATES_REAL(long double, MPI_LONG_DOUBLE);
    UPDATES_NUMBER(double complex, MPI_C_DOUBLE_COMPLEX);
    UPDATES(float complex, MPI_C_FLOAT_COMPLEX, MPI_PROD, 1 + 2 * I, 3 * I, -6 + 3 * I);
}

WINDOW_TEST(window_updates_find_the_location_in_pairs_that_have_gaps, 48) {
    struct { double value; int index; } *own = w->base, given[2] = {{w->rank + 1, w->rank}, {1, w->rank}};
    struct { short value; int index; } *lowest = (void *)&own[2], negative = {-1 - w->rank, w->rank};
    MPI_Win_fence(0, w->win);
    MPI_Accumulate(given, 2, MPI_DOUBLE_INT, AT(0, 0), 2, MPI_DOUBLE_INT, MPI_MAXLOC, w->win);
    MPI_Accumulate(&negative, 1, MPI_SHORT_INT, AT(0, sizeof given), 1, MPI_SHORT_INT, MPI_MINLOC, w->win);
    MPI_Win_fence(0, w->win);
    if (w->rank != 0) return;
    CHECK(own[0].value == w->size && own[0].index == w->size - 1 && own[1].value == 1 && own[1].index == 0);
    CHECK(lowest->value == -w->size && lowest->index == w->size - 1);
}

#define SWAPS(c_type, type)                                                               \
    do {                                                                                  \
        c_type *own = w->base, values[] = {-5, 6, 7}, old[2];                             \
        *own = values[0];                                                                 \
        MPI_Win_fence(0, w->win);                                                         \
        MPI_Compare_and_swap(&values[1], &values[0], &old[0], type, AT(w->right, 0), w->win); \
        MPI_Compare_and_swap(&values[2], &values[0], &old[1], type, AT(w->right, 0), w->win); \
        MPI_Win_fence(0, w->win);                                                         \
        CHECK(old[0] == values[0] && old[1] == values[1] && *own == values[1]);           \
    } while (0)

WINDOW_TEST(a_window_swaps_only_the_value_that_was_expected, 8) {
    SWAPS(char, MPI_BYTE);
    SWAPS(short, MPI_SHORT);
    SWAPS(int, MPI_INT);
    SWAPS(uint64_t, MPI_UINT64_T);
}

enum { ROUNDS = 30, COUNTERS = 3000 };

WINDOW_TEST(window_updates_of_every_size_are_atomic_with_each_other, COUNTERS * sizeof(long)) {
    static long ones[COUNTERS];
    long *own = w->base, seen, previous = -1;
    for (int i = 0; i < COUNTERS; i++) ones[i] = 1;
    MPI_Win_lock_all(0, w->win);
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Accumulate(ones, COUNTERS, MPI_LONG, AT(0, 0), COUNTERS, MPI_LONG, MPI_SUM, w->win);
        MPI_Fetch_and_op(ones, &seen, MPI_LONG, AT(0, 0), MPI_SUM, w->win);
        MPI_Win_flush(0, w->win);
        CHECK(seen > previous);
        do {
            long next = (previous = seen) + 1;
            MPI_Compare_and_swap(&next, &previous, &seen, MPI_LONG, AT(0, 0), w->win);
            MPI_Win_flush_local(0, w->win);
        } while (seen != previous);
    }
    MPI_Win_unlock_all(w->win);
    MPI_Barrier(w->comm);
    if (w->rank == 0) CHECK(own[0] == 3 * ROUNDS * w->size && own[COUNTERS - 1] == ROUNDS * w->size);
}

WINDOW_TEST(window_updates_from_one_origin_keep_their_order, SPACED * sizeof(int)) {
    static int fives[SPACED];
    int three = 3, last = sizeof fives - sizeof(int), seen[2];
    for (int i = 0; i < SPACED; i++) fives[i] = 5;
    MPI_Win_lock(MPI_LOCK_SHARED, w->right, 0, w->win);
    MPI_Accumulate(fives, SPACED, MPI_INT, AT(w->right, 0), SPACED, MPI_INT, MPI_REPLACE, w->win);
    MPI_Fetch_and_op(&three, &seen[0], MPI_INT, AT(w->right, last), MPI_PROD, w->win);
    MPI_Accumulate(fives, SPACED, MPI_INT, AT(w->right, 0), SPACED, MPI_INT, MPI_SUM, w->win);
    MPI_Get_accumulate(NULL, 0, MPI_DATATYPE_NULL, &seen[1], 1, MPI_INT, AT(w->right, last), 1, MPI_INT, MPI_NO_OP,
                       w->win);
    MPI_Win_unlock(w->right, w->win);
    CHECK(seen[0] == 5 && seen[1] == 20);
}

WINDOW_TEST(a_window_request_frees_the_origins_buffers_before_the_epoch_ends, SPACED * sizeof(int)) {
    static int values[SPACED], old[SPACED];
    MPI_Request requests[2];
    MPI_Win_lock_all(0, w->win);
    for (int n = 1; n <= SPACED; n *= SPACED) {
        for (int i = 0; i < n; i++) values[i] = i + 1;
        MPI_Rput(values, n, MPI_INT, AT(w->right, 0), n, MPI_INT, w->win, &requests[0]);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        for (int i = 0; i < n; i++) values[i] = 10;
        MPI_Win_flush(w->right, w->win);

        MPI_Raccumulate(values, n, MPI_INT, AT(w->right, 0), n, MPI_INT, MPI_PROD, w->win, &requests[0]);
        MPI_Rget_accumulate(values, n, MPI_INT, old, n, MPI_INT, AT(w->right, 0), n, MPI_INT, MPI_SUM, w->win,
                            &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        for (int i = 0; i < n; i++) CHECK(old[i] == 10 * (i + 1));
        MPI_Win_flush_all(w->win);

        MPI_Rget_c(values, n, MPI_INT, AT(w->right, 0), n, MPI_INT, w->win, &requests[0]);
        for (int is_done = 0; !is_done;) MPI_Test(&requests[0], &is_done, MPI_STATUS_IGNORE);
        for (int i = 0; i < n; i++) CHECK(values[i] == 10 * (i + 2));
    }
    MPI_Win_unlock_all(w->win);
}

WINDOW_TEST(window_accesses_to_the_null_process_do_nothing, 4) {
    int value = 5, old = 6;
    MPI_Request request;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, MPI_PROC_NULL, 0, w->win);
    MPI_Put(&value, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, w->win);
    MPI_Fetch_and_op(&value, &old, MPI_INT, MPI_PROC_NULL, 0, MPI_SUM, w->win);
    MPI_Compare_and_swap(&value, &value, &old, MPI_INT, MPI_PROC_NULL, 0, w->win);
    MPI_Rget(&old, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, w->win, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_flush(MPI_PROC_NULL, w->win);
    MPI_Win_unlock(MPI_PROC_NULL, w->win);
    MPI_Barrier(w->comm);
    CHECK(old == 6 && *(int *)w->base == 0);
}
