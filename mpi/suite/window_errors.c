/* What windows refuse, and which handler hears of it. */
#include "windows.h"

#define REFUSES(class, call) WINDOW_FAILS(w->win, class, call)

/* Whether the latest failure of a class mentions `word`. */
static int says(int class, const char *word) {
    char text[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(class, text, &length);
    return strstr(text, word) != NULL;
}

TEST(a_window_is_not_made_from_bad_arguments) {
    int value, neighbours;
    void *base;
    MPI_Comm node;
    MPI_Win win, stale;
    FAILS(MPI_ERR_SIZE, MPI_Win_create(&value, -1, 1, MPI_INFO_NULL, WORLD, &win));
    FAILS(MPI_ERR_SIZE, MPI_Win_allocate(-1, 1, MPI_INFO_NULL, WORLD, &base, &win));
    FAILS(MPI_ERR_DISP, MPI_Win_create(&value, 4, 0, MPI_INFO_NULL, WORLD, &win));
    FAILS(MPI_ERR_BASE, MPI_Win_create(NULL, 4, 1, MPI_INFO_NULL, WORLD, &win));
    FAILS(MPI_ERR_ARG, MPI_Win_allocate(4, 1, MPI_INFO_NULL, WORLD, NULL, &win));
    FAILS(MPI_ERR_COMM, MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_NULL, &win));
    /* One rank's failure is everybody's. */
    FAILS(MPI_ERR_NO_MEM, MPI_Win_allocate(rank == 1 ? (MPI_Aint)1 << 60 : 8, 1, MPI_INFO_NULL, WORLD, &base, &win));
    CHECK(win == MPI_WIN_NULL);
    FAILS(MPI_ERR_WIN, MPI_Win_fence(0, win));
    FAILS(MPI_ERR_WIN, MPI_Win_free(&win));

    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &neighbours), MPI_Comm_free(&node);
    if (neighbours < size) FAILS(MPI_ERR_RMA_SHARED, MPI_Win_allocate_shared(4, 1, MPI_INFO_NULL, WORLD, &base, &win));

    MPI_Win_create(&value, 4, 1, MPI_INFO_NULL, WORLD, &win);
    stale = win;
    MPI_Win_free(&win);
    FAILS(MPI_ERR_WIN, MPI_Put(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, stale));
}

static void do_nothing(void *in, void *inout, int *count, MPI_Datatype *type) {
    (void)in, (void)inout, (void)count, (void)type;
}

WINDOW_TEST(a_window_access_with_bad_arguments_changes_nothing, 16) {
    int pair[2] = {1, 1}, old[2];
    double real = 1;
    MPI_Datatype mixed;
    MPI_Op own_op;
    MPI_Op_create(do_nothing, 1, &own_op);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 4}, (MPI_Datatype[]){MPI_INT, MPI_FLOAT}, &mixed);
    MPI_Win_fence(0, w->win);
    REFUSES(MPI_ERR_RANK, MPI_Put(pair, 1, MPI_INT, w->size, 0, 1, MPI_INT, w->win));
    REFUSES(MPI_ERR_RANK, MPI_Get(old, 1, MPI_INT, MPI_ANY_SOURCE, 0, 1, MPI_INT, w->win));
    REFUSES(MPI_ERR_COUNT, MPI_Put(pair, -1, MPI_INT, AT(w->right, 0), -1, MPI_INT, w->win));
    REFUSES(MPI_ERR_BUFFER, MPI_Put(NULL, 1, MPI_INT, AT(w->right, 0), 1, MPI_INT, w->win));
    REFUSES(MPI_ERR_TRUNCATE, MPI_Put(pair, 2, MPI_INT, AT(w->right, 0), 1, MPI_INT, w->win));
    REFUSES(MPI_ERR_TRUNCATE, MPI_Get(old, 1, MPI_INT, AT(w->right, 0), 2, MPI_INT, w->win));
    REFUSES(MPI_ERR_ARG, MPI_Rput(pair, 1, MPI_INT, AT(w->right, 0), 1, MPI_INT, w->win, NULL));
    REFUSES(MPI_ERR_TYPE, MPI_Put(pair, 2, MPI_INT, AT(w->right, 0), 1, mixed, w->win));
    MPI_Type_commit(&mixed);
    REFUSES(MPI_ERR_TYPE, MPI_Accumulate(pair, 1, mixed, AT(w->right, 0), 1, mixed, MPI_REPLACE, w->win));
    REFUSES(MPI_ERR_TYPE, MPI_Accumulate(pair, 1, MPI_INT, AT(w->right, 0), 1, MPI_FLOAT, MPI_SUM, w->win));
    REFUSES(MPI_ERR_TYPE, MPI_Compare_and_swap(&real, &real, old, MPI_DOUBLE, AT(w->right, 0), w->win));
    REFUSES(MPI_ERR_OP, MPI_Fetch_and_op(&real, old, MPI_DOUBLE, AT(w->right, 0), MPI_BXOR, w->win));
    REFUSES(MPI_ERR_OP, MPI_Fetch_and_op(pair, old, MPI_INT, AT(w->right, 0), MPI_OP_NULL, w->win));
    REFUSES(MPI_ERR_OP, MPI_Accumulate(pair, 1, MPI_INT, AT(w->right, 0), 1, MPI_INT, MPI_NO_OP, w->win));
    REFUSES(MPI_ERR_OP, MPI_Accumulate(pair, 1, MPI_INT, AT(w->right, 0), 1, MPI_INT, own_op, w->win));
    CHECK(says(MPI_ERR_OP, "only predefined"));
    MPI_Win_fence(0, w->win);
    CHECK(memcmp(w->base, (char[16]){0}, 16) == 0);
    MPI_Op_free(&own_op), MPI_Type_free(&mixed);
}

WINDOW_TEST(an_access_outside_a_window_names_the_rank_the_offset_and_the_size, 1000) {
    char ones[77], target[20];
    MPI_Datatype wide;
    if (w->flavor == MPI_WIN_FLAVOR_DYNAMIC) return;
    memset(ones, 1, sizeof ones);
    sprintf(target, "rank %d", w->right);
    MPI_Type_vector(2, 1, 1000, MPI_CHAR, &wide), MPI_Type_commit(&wide);
    MPI_Win_fence(0, w->win);
    REFUSES(MPI_ERR_RMA_RANGE, MPI_Put(ones, 77, MPI_CHAR, w->right, 924, 77, MPI_CHAR, w->win));
    CHECK(says(MPI_ERR_RMA_RANGE, target) && says(MPI_ERR_RMA_RANGE, "924") && says(MPI_ERR_RMA_RANGE, "77 bytes"));
    REFUSES(MPI_ERR_RMA_RANGE, MPI_Put(ones, 2, MPI_CHAR, w->right, 0, 1, wide, w->win));
    REFUSES(MPI_ERR_RMA_RANGE, MPI_Get(ones, 8, MPI_CHAR, w->right, INT64_MAX, 8, MPI_CHAR, w->win));
    REFUSES(MPI_ERR_RMA_RANGE, MPI_Fetch_and_op(ones, ones + 8, MPI_INT, w->right, 1000, MPI_SUM, w->win));
    REFUSES(MPI_ERR_DISP, MPI_Put(ones, 2, MPI_CHAR, w->right, -1, 2, MPI_CHAR, w->win));
    REFUSES(MPI_ERR_RMA_FLAVOR, MPI_Win_attach(w->win, ones, 77));
    REFUSES(MPI_ERR_RMA_FLAVOR, MPI_Win_detach(w->win, w->base));
    MPI_Win_fence(0, w->win);
    CHECK(memcmp(w->base, (char[1000]){0}, 1000) == 0);
    MPI_Type_free(&wide);
}

WINDOW_TEST(a_window_refuses_calls_outside_their_epochs, 4) {
    int one = 1, flag;
    MPI_Win win = w->win;
    REFUSES(MPI_ERR_RMA_SYNC, MPI_Put(&one, 1, MPI_INT, AT(w->right, 0), 1, MPI_INT, win));
    CHECK(says(MPI_ERR_RMA_SYNC, "MPI_Put") && says(MPI_ERR_RMA_SYNC, "4 bytes"));
    REFUSES(MPI_ERR_RMA_SYNC, MPI_Win_unlock(w->right, win));
    REFUSES(MPI_ERR_RMA_SYNC, MPI_Win_unlock_all(win));
    REFUSES(MPI_ERR_RMA_SYNC, MPI_Win_flush(w->right, win));
    REFUSES(MPI_ERR_RMA_SYNC, MPI_Win_complete(win));
    REFUSES(MPI_ERR_RMA_SYNC, MPI_Win_wait(win));
    REFUSES(MPI_ERR_RMA_SYNC, MPI_Win_test(win, &flag));
    REFUSES(MPI_ERR_LOCKTYPE, MPI_Win_lock(-7, 0, 0, win));
    REFUSES(MPI_ERR_RANK, MPI_Win_lock(MPI_LOCK_SHARED, w->size, 0, win));
    REFUSES(MPI_ERR_ASSERT, MPI_Win_lock_all(MPI_MODE_NOPUT, win));
    REFUSES(MPI_ERR_ASSERT, MPI_Win_fence(1, win));
    REFUSES(MPI_ERR_GROUP, MPI_Win_post(MPI_GROUP_NULL, 0, win));

    MPI_Win_lock(MPI_LOCK_SHARED, w->rank, 0, win);
    if (w->size > 1) REFUSES(MPI_ERR_RMA_SYNC, MPI_Put(&one, 1, MPI_INT, AT(w->right, 0), 1, MPI_INT, win));
    REFUSES(MPI_ERR_RMA_SYNC, MPI_Win_lock(MPI_LOCK_SHARED, w->rank, 0, win));
    REFUSES(MPI_ERR_RMA_SYNC, MPI_Win_free(&win));
    MPI_Win_unlock(w->rank, win);

    MPI_Win_fence(0, win), MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    REFUSES(MPI_ERR_RMA_SYNC, MPI_Accumulate(&one, 1, MPI_INT, AT(w->right, 0), 1, MPI_INT, MPI_SUM, win));
    MPI_Barrier(w->comm);
    CHECK(*(int *)w->base == 0);
}

static MPI_Win blamed;
static int heard;

static void note_error(MPI_Win *win, int *code, ...) { blamed = *win, heard = *code; }

TEST(a_dynamic_window_reports_a_stray_access_to_its_handler_from_the_completing_call) {
    static int cells[3];
    int pair[2] = {1, 1};
    MPI_Aint own, far;
    MPI_Errhandler handler;
    MPI_Request request;
    MPI_Win win;
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &win);
    MPI_Win_get_errhandler(win, &handler);
    CHECK(handler == MPI_ERRORS_ARE_FATAL);
    MPI_Win_attach(win, &cells[0], 4), MPI_Win_attach(win, &cells[2], 4);
    WINDOW_FAILS(win, MPI_ERR_RMA_ATTACH, MPI_Win_attach(win, &cells[1], 8));
    WINDOW_FAILS(win, MPI_ERR_BASE, MPI_Win_detach(win, &cells[1]));
    MPI_Win_detach(win, &cells[2]);
    MPI_Get_address(cells, &own);
    MPI_Sendrecv(&own, 1, MPI_AINT, left, 0, &far, 1, MPI_AINT, right, 0, WORLD, MPI_STATUS_IGNORE);

    MPI_Win_create_errhandler(note_error, &handler);
    FAILS(MPI_ERR_ERRHANDLER, MPI_Comm_set_errhandler(WORLD, handler));
    MPI_Win_set_errhandler(win, handler), MPI_Errhandler_free(&handler);
    MPI_Win_call_errhandler(win, MPI_ERR_OTHER);
    CHECK(blamed == win && heard == MPI_ERR_OTHER);

    MPI_Win_lock_all(0, win);
    CHECK(MPI_Put(pair, 2, MPI_INT, right, far, 2, MPI_INT, win) == MPI_SUCCESS);
    CHECK(MPI_Win_flush(right, win) == MPI_ERR_RMA_RANGE && heard == MPI_ERR_RMA_RANGE);
    CHECK(says(MPI_ERR_RMA_RANGE, "MPI_Win_flush") && says(MPI_ERR_RMA_RANGE, "8 bytes"));

    blamed = MPI_WIN_NULL;
    CHECK(MPI_Rget(&pair[1], 1, MPI_INT, right, far + 8, 1, MPI_INT, win, &request) == MPI_SUCCESS);
    CHECK(MPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_ERR_RMA_RANGE && blamed == win);

    /* The window goes on working. */
    CHECK(MPI_Accumulate(pair, 1, MPI_INT, right, far, 1, MPI_INT, MPI_SUM, win) == MPI_SUCCESS);
    CHECK(MPI_Win_unlock_all(win) == MPI_SUCCESS);
    MPI_Win_free(&win);
    CHECK(cells[0] == 1 && cells[1] == 0 && cells[2] == 0);
}
