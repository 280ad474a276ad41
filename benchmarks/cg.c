/* The solver of examples/cg.rs in C, with no checkpoint, so that a step can be timed on any MPI library.
 *
 *     mpicc -O3 -fopenmp-simd benchmarks/cg.c -o cg -lm && mpiexec -n 2 ./cg SIZE STEPS
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* Cells from `low` up to `high`, in an array with a border of one cell. */
typedef struct {
    int low[3], high[3];
} Box;

static int shape[3];

static size_t at(int i, int j, int k) { return ((size_t)i * shape[1] + j) * shape[2] + k; }

static double dot(const double *a, const double *b, int len) {
    double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
    for (int k = 0; k < len; k++) sum += a[k] * b[k];
    return sum;
}

static double sum_over_ranks(double value, MPI_Comm comm) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, comm);
    return value;
}

/* Sets q = A p in the box, and gives the box's share of p . q. */
static double apply(const double *restrict p, double *restrict q, Box box) {
    const size_t plane = at(1, 0, 0), row = at(0, 1, 0);
    const int len = box.high[2] - box.low[2];
    double sum = 0;
    for (int i = box.low[0]; i < box.high[0]; i++)
        for (int j = box.low[1]; j < box.high[1]; j++) {
            const size_t first = at(i, j, box.low[2]);
            for (size_t c = first; c < first + len; c++)
                q[c] = 6 * p[c] - (p[c - plane] + p[c + plane] + p[c - row] + p[c + row] + p[c - 1] + p[c + 1]);
            sum += dot(p + first, q + first, len);
        }
    return sum;
}

static MPI_Datatype face_at(int axis, int index) {
    int part[3] = {shape[0] - 2, shape[1] - 2, shape[2] - 2}, start[3] = {1, 1, 1};
    MPI_Datatype face;
    part[axis] = 1;
    start[axis] = index;
    MPI_Type_create_subarray(3, shape, part, start, MPI_ORDER_C, MPI_DOUBLE, &face);
    MPI_Type_commit(&face);
    return face;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    const int size = argc > 1 ? atoi(argv[1]) : 64, steps = argc > 2 ? atoi(argv[2]) : 100;
    int ranks, rank, dims[3] = {0}, periodic[3] = {0}, coords[3], start[3];
    MPI_Comm grid;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 3, dims);
    MPI_Cart_create(MPI_COMM_WORLD, 3, dims, periodic, 0, &grid);
    MPI_Comm_rank(grid, &rank);
    MPI_Cart_coords(grid, rank, 3, coords);
    Box core, shell[6];
    for (int axis = 0; axis < 3; axis++) {
        start[axis] = size * coords[axis] / dims[axis];
        shape[axis] = size * (coords[axis] + 1) / dims[axis] - start[axis] + 2;
        core.low[axis] = 1;
        core.high[axis] = shape[axis] - 1;
    }

    int sides = 0, neighbour[6];
    MPI_Datatype edge[6], border[6];
    for (int axis = 0; axis < 3; axis++) {
        int beside[2];
        MPI_Cart_shift(grid, axis, 1, &beside[0], &beside[1]);
        for (int is_upper = 0; is_upper < 2; is_upper++) {
            if (beside[is_upper] == MPI_PROC_NULL) continue;
            neighbour[sides] = beside[is_upper];
            edge[sides] = face_at(axis, is_upper ? shape[axis] - 2 : 1);
            border[sides] = face_at(axis, is_upper ? shape[axis] - 1 : 0);
            Box *face = &shell[sides++];
            *face = core;
            if (core.low[axis] == core.high[axis]) continue;
            if (is_upper) face->low[axis] = --core.high[axis];
            else face->high[axis] = ++core.low[axis];
        }
    }

    const size_t cells = at(shape[0], 0, 0);
    const int row = shape[2];
    double *restrict x = calloc(cells, sizeof *x), *restrict r = calloc(cells, sizeof *r);
    double *restrict p = calloc(cells, sizeof *p), *restrict q = calloc(cells, sizeof *q);
    const double h = 1.0 / (size + 1);
    double rr = 0;
    for (int i = 1; i < shape[0] - 1; i++)
        for (int j = 1; j < shape[1] - 1; j++)
            for (int k = 1; k < shape[2] - 1; k++) {
                const double u = (start[0] + i) * h, v = (start[1] + j) * h, w = (start[2] + k) * h;
                const double a = u * (1 - u), b = v * (1 - v), c = w * (1 - w);
                const double source = 2 * h * h * (b * c + a * c + a * b);
                p[at(i, j, k)] = r[at(i, j, k)] = source;
                rr += source * source;
            }
    const double first_rr = rr = sum_over_ranks(rr, grid), began = MPI_Wtime();

    for (int step = 0; step < steps; step++) {
        MPI_Request requests[12];
        for (int side = 0; side < sides; side++) MPI_Irecv(p, 1, border[side], neighbour[side], 0, grid, &requests[side]);
        for (int side = 0; side < sides; side++)
            MPI_Isend(p, 1, edge[side], neighbour[side], 0, grid, &requests[sides + side]);
        double pq = apply(p, q, core);
        MPI_Waitall(2 * sides, requests, MPI_STATUSES_IGNORE);
        for (int side = 0; side < sides; side++) pq += apply(p, q, shell[side]);

        const double alpha = rr / sum_over_ranks(pq, grid);
        double next_rr = 0;
        for (int i = 1; i < shape[0] - 1; i++)
            for (int j = 1; j < shape[1] - 1; j++) {
                const size_t first = at(i, j, 1);
                for (size_t c = first; c < first + row - 2; c++) {
                    x[c] += alpha * p[c];
                    r[c] -= alpha * q[c];
                }
                next_rr += dot(r + first, r + first, row - 2);
            }
        next_rr = sum_over_ranks(next_rr, grid);
        const double beta = next_rr / rr;
        for (int i = 1; i < shape[0] - 1; i++)
            for (int j = 1; j < shape[1] - 1; j++)
                for (size_t c = at(i, j, 1); c < at(i, j, row - 1); c++) p[c] = r[c] + beta * p[c];
        rr = next_rr;
    }

    if (rank == 0)
        printf("step %d: residual %.3e, %.1f us a step\n", steps, sqrt(rr / first_rr), (MPI_Wtime() - began) * 1e6 / steps);
    MPI_Finalize();
    return 0;
}
