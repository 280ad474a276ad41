/* MPICH's MPIX_ calls. It is built with ../main.c, against MPICH's own header. */
#include "../suite.h"

struct state {
    int calls, destroyed;
};

static void destroy(void *state) { ((struct state *)state)->destroyed++; }

static void add(void *in, void *inout, MPI_Count count, MPI_Datatype type, void *state) {
    CHECK(type == MPI_INT && !((struct state *)state)->destroyed);
    ((struct state *)state)->calls++;
    for (int i = 0; i < count; i++) ((int *)inout)[i] += ((int *)in)[i];
}

TEST(an_operation_keeps_its_state_until_its_last_use) {
    struct state state = {0, 0};
    int one = 1, total = 1;
    MPI_Op op;
    MPI_Request request;
    MPIX_Op_create_x(add, destroy, 1, &state, &op);
    MPI_Reduce_local(&one, &total, 1, MPI_INT, op);
    CHECK(total == 2 && state.calls == 1);
    MPI_Iallreduce(&one, &total, 1, MPI_INT, op, WORLD, &request);
    MPI_Op_free(&op);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    CHECK(total == size && state.destroyed == 1);
}

static void note_comm_error(MPI_Comm comm, int code, void *state) {
    ((struct state *)state)->calls += comm != WORLD && class_of(code) == MPI_ERR_TAG;
}

static void note_file_error(MPI_File file, int code, void *state) {
    ((struct state *)state)->calls += file == MPI_FILE_NULL && class_of(code) == MPI_ERR_NO_SUCH_FILE;
}

static void note_window_error(MPI_Win win, int code, void *state) {
    ((struct state *)state)->calls += win != MPI_WIN_NULL && class_of(code) == MPI_ERR_RMA_SYNC;
}

TEST(a_handler_keeps_its_state_until_its_last_use) {
    struct state state = {0, 0};
    MPI_Errhandler handler;
    MPI_Comm copy;
    MPI_Win win;
    MPI_Comm_dup(WORLD, &copy);
    MPIX_Comm_create_errhandler_x(note_comm_error, destroy, &state, &handler);
    MPI_Comm_set_errhandler(copy, handler);
    MPI_Errhandler_free(&handler);
    CHECK(class_of(MPI_Send(NULL, 0, MPI_INT, 0, -7, copy)) == MPI_ERR_TAG);
    CHECK(state.calls == 1 && !state.destroyed);
    MPI_Comm_free(&copy);
    CHECK(state.destroyed == 1);

    MPIX_File_create_errhandler_x(note_file_error, NULL, &state, &handler);
    MPI_File_set_errhandler(MPI_FILE_NULL, handler);
    MPI_File_delete("absent", MPI_INFO_NULL);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
    CHECK(state.calls == 2);

    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &win);
    MPIX_Win_create_errhandler_x(note_window_error, destroy, &state, &handler);
    MPI_Win_set_errhandler(win, handler);
    MPI_Errhandler_free(&handler);
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    CHECK(state.calls == 3 && state.destroyed == 2);
}

static void ask_for_the_handler(void *asked) { MPI_Comm_get_errhandler(WORLD, asked); }

TEST(a_handlers_destructor_may_call_the_library) {
    MPI_Errhandler handler, asked = MPI_ERRHANDLER_NULL;
    MPIX_Comm_create_errhandler_x(note_comm_error, ask_for_the_handler, &asked, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    MPI_Errhandler_free(&handler);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
    CHECK(asked == MPI_ERRORS_ARE_FATAL);
}

TEST(no_gpu_is_supported) {
    int supported = 1;
    MPIX_GPU_query_support(MPIX_GPU_SUPPORT_HIP, &supported);
    CHECK(!supported && !MPIX_Query_cuda_support() && !MPIX_Query_hip_support() && !PMPIX_Query_ze_support());
    FAILS(MPI_ERR_ARG, MPIX_GPU_query_support(9, &supported));
}

TEST(a_request_is_complete_once_its_message_has_come) {
    MPI_Request request;
    MPI_Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
    CHECK(!MPIX_Request_is_complete(request));
    MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF);
    while (!MPIX_Request_is_complete(request)) continue;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

TEST(bytes_become_hexadecimal_digits) {
    char value[8];
    int flag;
    MPI_Info info;
    MPI_Info_create(&info);
    MPIX_Info_set_hex(info, "key", "\x0a\xff", 2);
    MPI_Info_get(info, "key", 7, value, &flag);
    CHECK(flag && strcmp(value, "0AFF") == 0);
    MPI_Info_free(&info);
}

TEST(streams_are_refused_and_each_refused_call_warns_once) {
    MPIX_Stream stream;
    MPI_Comm comm;
    int flag = 1;
    if (rank != 0) return;
    for (int twice = 0; twice < 2; twice++) {
        FAILS(MPI_ERR_UNSUPPORTED_OPERATION, MPIX_Stream_create(MPI_INFO_NULL, &stream));
        FAILS(MPI_ERR_UNSUPPORTED_OPERATION, MPIX_Threadcomm_init(WORLD, 2, &comm));
    }
    MPIX_Comm_test_threadcomm(WORLD, &flag);
    CHECK(!flag);
}
