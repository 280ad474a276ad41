/* Point-to-point messages and requests. */
#include <pthread.h>

#include "suite.h"

enum { LARGE = 1 << 18 };

static int count_of(const MPI_Status *status, MPI_Datatype type) {
    int count;
    MPI_Get_count(status, type, &count);
    return count;
}

TEST(a_status_names_the_source_the_tag_and_the_count) {
    int out[3] = {rank, 1, 2}, in[5] = {0};
    MPI_Status status;
    MPI_Sendrecv(out, 3, MPI_INT, right, 7, in, 5, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
    CHECK(status.MPI_SOURCE == left && status.MPI_TAG == 7 && in[0] == left && in[2] == 2 && in[3] == 0);
    CHECK(count_of(&status, MPI_INT) == 3 && count_of(&status, MPI_DOUBLE) == MPI_UNDEFINED);
}

TEST(the_largest_tag_can_be_used) {
    int *limit, flag, value = rank;
    MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &limit, &flag);
    CHECK(flag && *limit >= 32767);
    MPI_Sendrecv_replace(&value, 1, MPI_INT, right, *limit, left, *limit, WORLD, MPI_STATUS_IGNORE);
    CHECK(value == left);
}

TEST(the_null_process_sends_and_receives_nothing) {
    int value = 5;
    MPI_Status status;
    MPI_Message message;
    MPI_Send(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    MPI_Recv(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status);
    CHECK(value == 5 && status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG);
    MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &message, &status);
    CHECK(message == MPI_MESSAGE_NO_PROC);
    MPI_Mrecv(&value, 1, MPI_INT, &message, &status);
    CHECK(message == MPI_MESSAGE_NULL && count_of(&status, MPI_INT) == 0);
}

TEST(a_large_buffer_is_replaced_in_place) {
    int *values = malloc(LARGE * sizeof *values);
    MPI_Request request;
    for (int i = 0; i < LARGE; i++) values[i] = rank + i;
    MPI_Isendrecv_replace(values, LARGE, MPI_INT, right, 0, left, 0, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < LARGE; i++) CHECK(values[i] == left + i);
    free(values);
}

TEST(a_buffered_send_returns_before_its_receive_is_posted) {
    int bytes = LARGE + MPI_BSEND_OVERHEAD, detached_bytes;
    char *buffer = malloc(bytes), *message = calloc(LARGE, 1), *detached;
    FAILS(MPI_ERR_BUFFER, MPI_Bsend(message, LARGE, MPI_CHAR, right, 0, WORLD));
    MPI_Buffer_attach(buffer, bytes);
    message[LARGE - 1] = rank + 1;
    MPI_Bsend(message, LARGE, MPI_CHAR, right, 0, WORLD);
    MPI_Recv(message, LARGE, MPI_CHAR, left, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Buffer_detach(&detached, &detached_bytes);
    CHECK(message[LARGE - 1] == left + 1 && detached == buffer && detached_bytes == bytes);
    free(buffer), free(message);
}

TEST(a_synchronous_send_completes_only_once_it_is_matched) {
    int value, done;
    MPI_Request request;
    MPI_Issend(&rank, 1, MPI_INT, right, 0, WORLD, &request);
    MPI_Barrier(WORLD);
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    CHECK(!done);
    MPI_Barrier(WORLD);
    MPI_Recv(&value, 1, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(value == left && request == MPI_REQUEST_NULL);
}

TEST(persistent_requests_restart_and_are_skipped_while_inactive) {
    int out, in, index;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Recv_init(&in, 1, MPI_INT, left, 3, WORLD, &requests[0]);
    MPI_Ssend_init(&out, 1, MPI_INT, right, 3, WORLD, &requests[1]);
    for (out = 0; out < 5; out++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, statuses);
        CHECK(in == out && statuses[0].MPI_TAG == 3 && requests[0] != MPI_REQUEST_NULL);
    }
    MPI_Waitany(2, requests, &index, statuses);
    CHECK(index == MPI_UNDEFINED && statuses[0].MPI_SOURCE == MPI_ANY_SOURCE);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    CHECK(requests[0] == MPI_REQUEST_NULL);
}

TEST(a_matched_probe_hides_its_message_from_other_receives) {
    int first = 1, second = 2, value;
    MPI_Request requests[2];
    MPI_Message message;
    MPI_Status status;
    MPI_Isend(&first, 1, MPI_INT, right, 0, WORLD, &requests[0]);
    MPI_Isend(&second, 1, MPI_INT, right, 0, WORLD, &requests[1]);
    MPI_Mprobe(left, MPI_ANY_TAG, WORLD, &message, &status);
    MPI_Recv(&value, 1, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
    CHECK(value == 2 && count_of(&status, MPI_INT) == 1);
    MPI_Mrecv(&value, 1, MPI_INT, &message, &status);
    CHECK(value == 1 && status.MPI_SOURCE == left);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

TEST(waitany_waitsome_and_testsome_report_each_request_once) {
    enum { N = 300 };
    for (int way = 0; way < 3; way++) {
        int in[N], indices[N], seen[N] = {0}, count = 1;
        MPI_Request requests[N];
        MPI_Status statuses[N];
        for (int t = 0; t < N; t++) MPI_Irecv(&in[t], 1, MPI_INT, left, t, WORLD, &requests[t]);
        MPI_Barrier(WORLD);
        for (int t = N - 1; t >= 0; t--) MPI_Send(&t, 1, MPI_INT, right, t, WORLD);
        for (int done = 0; done < N; done += count) {
            if (way == 0) MPI_Waitany(N, requests, indices, statuses);
            if (way == 1) MPI_Waitsome(N, requests, &count, indices, statuses);
            if (way == 2) MPI_Testsome(N, requests, &count, indices, statuses);
            for (int i = 0; i < count; i++)
                CHECK(!seen[indices[i]]++ && in[indices[i]] == indices[i] && statuses[i].MPI_TAG == indices[i]);
        }
        MPI_Waitsome(N, requests, &count, indices, statuses);
        CHECK(count == MPI_UNDEFINED);
    }
}

TEST(asking_for_a_status_leaves_the_request_alone) {
    int value, done = 0;
    MPI_Request request;
    MPI_Status status;
    MPI_Irecv(&value, 1, MPI_INT, left, 4, WORLD, &request);
    MPI_Send(&rank, 1, MPI_INT, right, 4, WORLD);
    while (!done) MPI_Request_get_status(request, &done, &status);
    CHECK(value == left && status.MPI_TAG == 4);
    MPI_Wait(&request, &status);
    CHECK(status.MPI_SOURCE == left);
}

TEST(small_sends_can_be_tested_cancelled_and_freed_like_any_others) {
    int value, index, done, cancelled;
    MPI_Request requests[3];
    MPI_Status status;
    for (int t = 0; t < 3; t++) MPI_Isend(&rank, 1, MPI_INT, right, t, WORLD, &requests[t]);
    for (int t = 0; t < 3; t++) MPI_Recv(&value, 1, MPI_INT, left, t, WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    MPI_Request_free(&requests[0]);
    MPI_Cancel(&requests[1]);
    MPI_Wait(&requests[1], &status);
    MPI_Test_cancelled(&status, &cancelled);
    do MPI_Testany(3, requests, &index, &done, &status); while (!done);
    CHECK(!cancelled && index == 2 && requests[2] == MPI_REQUEST_NULL);
}

TEST(a_freed_send_is_still_delivered) {
    static int out[LARGE], in[LARGE];
    MPI_Request request;
    out[LARGE - 1] = rank + 1;
    MPI_Isend(out, LARGE, MPI_INT, right, 0, WORLD, &request);
    MPI_Request_free(&request);
    MPI_Recv(in, LARGE, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
    CHECK(in[LARGE - 1] == left + 1);
}

TEST(a_truncated_receive_fails_in_its_own_status_and_writes_no_further) {
    int out[4] = {1, 2, 3, 4}, in[3] = {0, 0, -1}, whole[4];
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Irecv(whole, 4, MPI_INT, left, 0, WORLD, &requests[0]);
    MPI_Irecv(in, 2, MPI_INT, left, 1, WORLD, &requests[1]);
    MPI_Send(out, 4, MPI_INT, right, 0, WORLD);
    MPI_Send(out, 4, MPI_INT, right, 1, WORLD);
    FAILS(MPI_ERR_IN_STATUS, MPI_Waitall(2, requests, statuses));
    CHECK(statuses[0].MPI_ERROR == MPI_SUCCESS && class_of(statuses[1].MPI_ERROR) == MPI_ERR_TRUNCATE);
    CHECK(statuses[1].MPI_SOURCE == left && statuses[1].MPI_TAG == 1 && in[2] == -1);
}

TEST(waitall_retires_a_long_array_of_every_kind_of_request) {
    enum { PAIRS = 400 };
    static MPI_Request requests[3 * PAIRS];
    static MPI_Status statuses[3 * PAIRS];
    static int out[PAIRS], in[PAIRS];
    for (int with_statuses = 0; with_statuses < 2; with_statuses++) {
        MPI_Comm reversed;
        MPI_Comm_split(WORLD, 0, -rank, &reversed);
        for (int i = 0; i < PAIRS; i++) {
            MPI_Comm comm = i % 3 ? WORLD : reversed;
            int from = i % 3 ? left : size - 1 - left, to = i % 3 ? right : size - 1 - right;
            out[i] = rank + i, in[i] = -1;
            MPI_Irecv(&in[i], 1, MPI_INT, from, i, comm, &requests[i]);
            MPI_Isend(&out[i], 1, MPI_INT, to, i, comm, &requests[PAIRS + 2 * i]);
            requests[PAIRS + 2 * i + 1] = MPI_REQUEST_NULL;
        }
        /* The requests now hold the last references to it. */
        MPI_Comm_free(&reversed);
        MPI_Waitall(3 * PAIRS, requests, with_statuses ? statuses : MPI_STATUSES_IGNORE);
        for (int i = 0; i < 3 * PAIRS; i++) CHECK(requests[i] == MPI_REQUEST_NULL);
        for (int i = 0; i < PAIRS; i++) CHECK(in[i] == left + i);
        for (int i = 0; i < PAIRS && with_statuses; i++)
            CHECK(statuses[i].MPI_TAG == i && statuses[i].MPI_SOURCE == (i % 3 ? left : size - 1 - left));
    }
}

static void *cancel_request(void *request) {
    MPI_Cancel(request);
    return NULL;
}

TEST(a_receive_can_be_cancelled_while_another_thread_waits_for_it) {
    for (int round = 0; round < 20; round++) {
        int value, cancelled;
        pthread_t thread;
        MPI_Request request, copy;
        MPI_Status status;
        MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 99, WORLD, &request);
        copy = request;
        pthread_create(&thread, NULL, cancel_request, &copy);
        MPI_Wait(&request, &status);
        pthread_join(thread, NULL);
        MPI_Test_cancelled(&status, &cancelled);
        CHECK(cancelled);
    }
}

static void *chatter(void *argument) {
    MPI_Comm comm = *(MPI_Comm *)argument, copy;
    int is_main, sum;
    MPI_Is_thread_main(&is_main);
    CHECK(!is_main);
    MPI_Comm_dup(comm, &copy);
    for (int i = 0; i < 50; i++) {
        int value = i + rank;
        MPI_Sendrecv_replace(&value, 1, MPI_INT, right, i, left, i, copy, MPI_STATUS_IGNORE);
        MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_SUM, copy);
        CHECK(value == i + left && sum == i * size + size * (size - 1) / 2);
    }
    MPI_Comm_free(&copy);
    return NULL;
}

TEST(threads_communicate_at_once) {
    enum { THREADS = 3 };
    pthread_t threads[THREADS];
    MPI_Comm comms[THREADS];
    for (int t = 0; t < THREADS; t++) MPI_Comm_dup(WORLD, &comms[t]);
    for (int t = 0; t < THREADS; t++) pthread_create(&threads[t], NULL, chatter, &comms[t]);
    for (int t = 0; t < THREADS; t++) pthread_join(threads[t], NULL), MPI_Comm_free(&comms[t]);
}

static int query_job(void *state, MPI_Status *status) {
    (void)state;
    status->MPI_TAG = 12;
    MPI_Status_set_cancelled(status, 0);
    return MPI_Status_set_elements(status, MPI_DOUBLE, 3);
}
static int free_job(void *frees) { return ++*(int *)frees, MPI_SUCCESS; }
static int cancel_job(void *state, int complete) { return (void)state, (void)complete, MPI_SUCCESS; }
static void *complete_job(void *request) { return MPI_Grequest_complete(*(MPI_Request *)request), NULL; }

TEST(the_statuses_of_several_requests_are_read_without_retiring_them) {
    int values[3], flag, index, count, indices[4];
    MPI_Request requests[4] = {MPI_REQUEST_NULL};
    MPI_Status statuses[4];
    MPI_Recv_init(&values[0], 1, MPI_INT, rank, 1, WORLD, &requests[1]);
    MPI_Request_get_status_some(2, requests, &count, indices, statuses);
    CHECK(count == MPI_UNDEFINED);
    MPI_Irecv(&values[1], 1, MPI_INT, rank, 2, WORLD, &requests[2]);
    MPI_Irecv(&values[2], 1, MPI_INT, rank, 3, WORLD, &requests[3]);
    MPI_Request_get_status_any(4, requests, &index, &flag, statuses);
    CHECK(!flag);

    MPI_Send(&rank, 1, MPI_INT, rank, 3, WORLD);
    while (!flag) MPI_Request_get_status_any(4, requests, &index, &flag, statuses);
    CHECK(index == 3 && statuses[0].MPI_TAG == 3);
    MPI_Request_get_status_some(4, requests, &count, indices, statuses);
    CHECK(count == 1 && indices[0] == 3);
    MPI_Request_get_status_all(4, requests, &flag, statuses);
    CHECK(!flag);

    MPI_Send(&rank, 1, MPI_INT, rank, 2, WORLD);
    while (!flag) MPI_Request_get_status_all(4, requests, &flag, statuses);
    CHECK(statuses[1].MPI_TAG == MPI_ANY_TAG && statuses[2].MPI_TAG == 2 && requests[2] != MPI_REQUEST_NULL);
    MPI_Waitall(4, requests, statuses);
    MPI_Request_free(&requests[1]);
}

TEST(a_generalized_request_is_completed_by_another_thread) {
    int frees = 0;
    pthread_t thread;
    MPI_Request request, copy;
    MPI_Status status;
    MPI_Grequest_start(query_job, free_job, cancel_job, &frees, &request);
    copy = request;
    pthread_create(&thread, NULL, complete_job, &copy);
    MPI_Wait(&request, &status);
    pthread_join(thread, NULL);
    CHECK(frees == 1 && status.MPI_TAG == 12 && count_of(&status, MPI_DOUBLE) == 3);
}

TEST(a_freed_generalized_request_ends_when_it_is_completed) {
    int frees = 0;
    MPI_Request request, copy;
    MPI_Grequest_start(query_job, free_job, cancel_job, &frees, &request);
    copy = request;
    MPI_Request_free(&request);
    CHECK(frees == 0);
    MPI_Grequest_complete(copy);
    CHECK(frees == 1);
}

TEST(a_status_holds_counts_beyond_an_int) {
    MPI_Count large = ((MPI_Count)5 << 32) + 7, count;
    MPI_Status status;
    int cancelled;
    MPI_Status_set_cancelled(&status, 1);
    MPI_Status_set_elements_c(&status, MPI_INT, large);
    MPI_Get_count_c(&status, MPI_INT, &count);
    MPI_Test_cancelled(&status, &cancelled);
    CHECK(count == large && cancelled && count_of(&status, MPI_INT) == MPI_UNDEFINED);
}

TEST(a_transfer_of_no_items_needs_no_datatype) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Recv(NULL, 0, MPI_DATATYPE_NULL, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(NULL, 0, MPI_DATATYPE_NULL, left, 3, WORLD, &requests[0]);
    MPI_Isend(NULL, 0, MPI_DATATYPE_NULL, right, 3, WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    CHECK(statuses[0].MPI_SOURCE == left && statuses[0].MPI_TAG == 3);
    MPI_Sendrecv_replace(NULL, 0, MPI_DATATYPE_NULL, left, 4, right, 4, WORLD, statuses);
    CHECK(statuses[0].MPI_SOURCE == right);
    MPI_Bcast(NULL, 0, MPI_DATATYPE_NULL, 0, WORLD);
}
