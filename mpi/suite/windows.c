/* Making and freeing windows, and what a program attaches to them. */
#include "windows.h"

#include <stdint.h>

static void on_flavor(int flavor, MPI_Aint bytes, void (*run)(Window *w)) {
    Window w = {.flavor = flavor};
    MPI_Aint start = 0;
    void *own = calloc(1, bytes);
    if (flavor == MPI_WIN_FLAVOR_SHARED) MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &w.comm);
    /* In reverse, so that a mix-up with ranks in the world shows. */
    else MPI_Comm_split(WORLD, 0, -rank, &w.comm);
    MPI_Comm_rank(w.comm, &w.rank), MPI_Comm_size(w.comm, &w.size);
    w.left = (w.rank + w.size - 1) % w.size, w.right = (w.rank + 1) % w.size, w.base = own;

    if (flavor == MPI_WIN_FLAVOR_CREATE) MPI_Win_create(own, bytes, 1, MPI_INFO_NULL, w.comm, &w.win);
    if (flavor == MPI_WIN_FLAVOR_ALLOCATE) MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, w.comm, &w.base, &w.win);
    if (flavor == MPI_WIN_FLAVOR_SHARED) MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, w.comm, &w.base, &w.win);
    if (flavor == MPI_WIN_FLAVOR_DYNAMIC) {
        MPI_Win_create_dynamic(MPI_INFO_NULL, w.comm, &w.win);
        MPI_Win_attach(w.win, own, bytes);
        MPI_Get_address(own, &start);
    }
    memset(w.base, 0, bytes);
    w.start = malloc(w.size * sizeof *w.start);
    MPI_Allgather(&start, 1, MPI_AINT, w.start, 1, MPI_AINT, w.comm);

    run(&w);
    MPI_Win_free(&w.win);
    CHECK(w.win == MPI_WIN_NULL);
    MPI_Comm_free(&w.comm);
    free(w.start), free(own);
}

void on_each_flavor(MPI_Aint bytes, void (*run)(Window *w)) {
    int flavors[] = {MPI_WIN_FLAVOR_CREATE, MPI_WIN_FLAVOR_ALLOCATE, MPI_WIN_FLAVOR_SHARED, MPI_WIN_FLAVOR_DYNAMIC};
    for (int f = 0; f < 4; f++) on_flavor(flavors[f], bytes, run);
}

static void *attribute(MPI_Win win, int key) {
    void *value;
    int flag;
    MPI_Win_get_attr(win, key, &value, &flag);
    CHECK(flag);
    return value;
}

WINDOW_TEST(a_window_knows_its_memory_flavour_group_and_name, 40) {
    char name[MPI_MAX_OBJECT_NAME];
    int is_dynamic = w->flavor == MPI_WIN_FLAVOR_DYNAMIC, length, likeness;
    MPI_Group of_window, of_comm;
    CHECK(attribute(w->win, MPI_WIN_BASE) == (is_dynamic ? MPI_BOTTOM : w->base));
    CHECK(*(MPI_Aint *)attribute(w->win, MPI_WIN_SIZE) == (is_dynamic ? 0 : 40));
    CHECK(*(int *)attribute(w->win, MPI_WIN_DISP_UNIT) == 1);
    CHECK(*(int *)attribute(w->win, MPI_WIN_CREATE_FLAVOR) == w->flavor);
    CHECK(*(int *)attribute(w->win, MPI_WIN_MODEL) == MPI_WIN_UNIFIED);

    MPI_Win_get_group(w->win, &of_window), MPI_Comm_group(w->comm, &of_comm);
    MPI_Group_compare(of_window, of_comm, &likeness);
    CHECK(likeness == MPI_IDENT);
    MPI_Group_free(&of_window), MPI_Group_free(&of_comm);

    MPI_Win_get_name(w->win, name, &length);
    CHECK(length == 0);
    MPI_Win_set_name(MPI_Win_f2c(MPI_Win_c2f(w->win)), "halo");
    MPI_Win_get_name(MPI_Win_fromint(MPI_Win_toint(w->win)), name, &length);
    CHECK(length == 4 && strcmp(name, "halo") == 0);
}

TEST(a_window_has_each_ranks_own_size_and_unit_and_outlives_its_communicator) {
    /* Rank 0 has nothing, and rank r has units of r bytes. */
    char *part, mark = 'a' + rank;
    MPI_Comm comm;
    MPI_Win win;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Win_allocate_c(3 * rank, rank ? rank : 1, MPI_INFO_NULL, comm, &part, &win);
    MPI_Comm_free(&comm);
    CHECK(*(MPI_Aint *)attribute(win, MPI_WIN_SIZE) == 3 * rank && (uintptr_t)part % 64 == 0);
    MPI_Win_fence(0, win);
    MPI_Put_c(&mark, right != 0, MPI_CHAR, right, right ? 2 : 0, right != 0, MPI_CHAR, win);
    MPI_Win_fence(0, win);
    CHECK(rank == 0 || part[2 * rank] == 'a' + left);
    MPI_Win_free(&win);
}

static int has_hint(MPI_Win win, const char *key, const char *wanted) {
    char value[64];
    int room = sizeof value, flag;
    MPI_Info info;
    MPI_Win_get_info(win, &info);
    MPI_Info_get_string(info, key, &room, value, &flag);
    MPI_Info_free(&info);
    return wanted ? flag && strcmp(value, wanted) == 0 : !flag;
}

TEST(a_shared_window_is_contiguous_unless_it_may_have_gaps) {
    int me, ranks, unit;
    MPI_Comm node;
    MPI_Info info;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &me), MPI_Comm_size(node, &ranks);
    MPI_Info_create(&info);
    for (int has_gaps = 0; has_gaps < 2; has_gaps++) {
        int *own, *part, *first;
        MPI_Aint bytes;
        MPI_Win win;
        if (has_gaps) MPI_Info_set(info, "alloc_shared_noncontig", "true");
        /* Rank r has r numbers. */
        MPI_Win_allocate_shared(me * sizeof(int), sizeof(int), info, node, &own, &win);
        CHECK(has_hint(win, "alloc_shared_noncontig", has_gaps ? "true" : "false"));
        MPI_Win_lock_all(MPI_MODE_NOCHECK, win);
        for (int i = 0; i < me; i++) own[i] = 100 * me + i;
        MPI_Win_sync(win), MPI_Barrier(node), MPI_Win_sync(win);

        MPI_Win_shared_query(win, MPI_PROC_NULL, &bytes, &unit, &first);
        CHECK(ranks > 1 ? bytes == sizeof(int) && *first == 100 : bytes == 0);
        for (int r = 1; r < ranks; r++) {
            MPI_Win_shared_query(win, r, &bytes, &unit, &part);
            CHECK(bytes == r * unit && unit == sizeof(int) && part[r - 1] == 101 * r - 1 && (r != me || part == own));
            CHECK(has_gaps ? (uintptr_t)part % 4096 == 0 : part == first + r * (r - 1) / 2);
        }
        MPI_Win_unlock_all(win);
        MPI_Win_free(&win);
    }
    MPI_Info_free(&info), MPI_Comm_free(&node);
}

WINDOW_TEST(a_window_query_gives_the_parts_that_can_be_loaded_and_no_others, 8) {
    int *part, neighbours, loadable = 0;
    MPI_Aint bytes, unit;
    MPI_Comm node;
    if (w->flavor == MPI_WIN_FLAVOR_DYNAMIC) {
        WINDOW_FAILS(w->win, MPI_ERR_RMA_FLAVOR, MPI_Win_shared_query_c(w->win, 0, &bytes, &unit, &part));
        return;
    }
    *(int *)w->base = 7 + w->rank;
    MPI_Win_fence(0, w->win);
    for (int r = 0; r < w->size; r++) {
        MPI_Win_shared_query_c(w->win, r, &bytes, &unit, &part);
        CHECK(bytes == 0 || (bytes == 8 && unit == 1 && *part == 7 + r));
        loadable += bytes != 0;
    }
    MPI_Win_shared_query_c(w->win, MPI_PROC_NULL, &bytes, &unit, &part);
    CHECK(bytes == 0 ? w->rank != 0 : *part == 7);
    MPI_Comm_split_type(w->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &neighbours);
    CHECK(loadable == (w->flavor == MPI_WIN_FLAVOR_CREATE ? 1 : neighbours));
    MPI_Comm_free(&node);
}

TEST(a_window_gives_back_the_standards_hints_and_ignores_others) {
    MPI_Info info;
    MPI_Win win;
    MPI_Info_create(&info);
    MPI_Info_set(info, "no_locks", "true"), MPI_Info_set(info, "colour", "red");
    MPI_Win_create(NULL, 0, 1, info, WORLD, &win);
    CHECK(has_hint(win, "no_locks", "true") && has_hint(win, "colour", NULL));
    CHECK(has_hint(win, "accumulate_ordering", "rar,raw,war,waw") && has_hint(win, "accumulate_ops", "same_op_no_op"));
    CHECK(has_hint(win, "same_size", "false") && has_hint(win, "mpi_accumulate_granularity", "0"));
    MPI_Info_delete(info, "no_locks");
    MPI_Info_set(info, "accumulate_ordering", "rar,waw"), MPI_Info_set(info, "same_size", "perhaps");
    MPI_Win_set_info(win, info);
    CHECK(has_hint(win, "accumulate_ordering", "rar,waw") && has_hint(win, "same_size", "false"));
    CHECK(has_hint(win, "no_locks", "true"));
    MPI_Info_free(&info), MPI_Win_free(&win);
}

static int add_on_deletion(MPI_Win win, int key, void *value, void *total) {
    (void)key;
    CHECK(*(int *)attribute(win, MPI_WIN_DISP_UNIT) == 1);
    *(int *)total += *(int *)value;
    return MPI_SUCCESS;
}

TEST(a_windows_attributes_are_deleted_when_replaced_removed_or_freed) {
    int key, flag, total = 0, values[] = {1, 10, 100};
    void *value;
    MPI_Win win;
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &win);
    MPI_Win_create_keyval(MPI_WIN_DUP_FN, add_on_deletion, &key, &total);
    MPI_Win_set_attr(win, key, &values[0]), MPI_Win_set_attr(win, key, &values[1]);
    CHECK(total == 1 && attribute(win, key) == &values[1]);
    MPI_Win_delete_attr(win, key);
    MPI_Win_get_attr(win, key, &value, &flag);
    CHECK(total == 11 && !flag);
    FAILS(MPI_ERR_KEYVAL, MPI_Comm_set_attr(WORLD, key, NULL));
    WINDOW_FAILS(win, MPI_ERR_KEYVAL, MPI_Win_set_attr(win, MPI_WIN_SIZE, NULL));
    MPI_Win_set_attr(win, key, &values[2]);
    MPI_Win_free_keyval(&key), MPI_Win_free(&win);
    CHECK(total == 111 && key == MPI_KEYVAL_INVALID);
}
