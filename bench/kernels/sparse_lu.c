/* LU factorisation, without pivoting, of a matrix in which most blocks start empty. */
#define GROUP "algorithms"
#include "bench/kernels/openmp.h"

enum { BLOCKS = 48, SIDE = 12 };

typedef double row[SIDE];
static row *matrix[BLOCKS][BLOCKS];

/* Eliminates the columns of `block` with the upper triangle of `diagonal`. When they are the same
   block, this factorises it. */
static void eliminate_columns(row *diagonal, row *block)
{
    for (int k = 0; k < SIDE; k++) {
        for (int i = block == diagonal ? k + 1 : 0; i < SIDE; i++) {
            block[i][k] /= diagonal[k][k];
            for (int j = k + 1; j < SIDE; j++)
                block[i][j] -= block[i][k] * diagonal[k][j];
        }
    }
}

/* Subtracts left x above from `block`. When `above` is the block itself, only the lower triangle
   of `left` is used, which is forward substitution. */
static void subtract_product(row *left, row *above, row *block)
{
    for (int i = 0; i < SIDE; i++) {
        for (int k = 0; k < (above == block ? i : SIDE); k++) {
            double factor = left[i][k];
            for (int j = 0; j < SIDE; j++)
                block[i][j] -= factor * above[k][j];
        }
    }
}

static row *filled_in(int i, int j)
{
    if (!matrix[i][j])
        matrix[i][j] = allocate(SIDE, sizeof(row));
    return matrix[i][j];
}

static void factorise_in_phases(int k)
{
    row *diagonal = matrix[k][k];
    eliminate_columns(diagonal, diagonal);
    for (int i = k + 1; i < BLOCKS; i++) {
        if (matrix[k][i]) {
#pragma omp task
            subtract_product(diagonal, matrix[k][i], matrix[k][i]);
        }
        if (matrix[i][k]) {
#pragma omp task
            eliminate_columns(diagonal, matrix[i][k]);
        }
    }
#pragma omp taskwait
    for (int i = k + 1; i < BLOCKS; i++) {
        for (int j = k + 1; matrix[i][k] && j < BLOCKS; j++) {
            if (matrix[k][j]) {
#pragma omp task
                subtract_product(matrix[i][k], matrix[k][j], filled_in(i, j));
            }
        }
    }
#pragma omp taskwait
}

static void factorise_as_graph(int k)
{
    row *diagonal = matrix[k][k];
#pragma omp task depend(inout : diagonal[0])
    eliminate_columns(diagonal, diagonal);
    for (int i = k + 1; i < BLOCKS; i++) {
        row *right = matrix[k][i], *below = matrix[i][k];
        if (right) {
#pragma omp task depend(in : diagonal[0]) depend(inout : right[0])
            subtract_product(diagonal, right, right);
        }
        if (below) {
#pragma omp task depend(in : diagonal[0]) depend(inout : below[0])
            eliminate_columns(diagonal, below);
        }
    }
    for (int i = k + 1; i < BLOCKS; i++) {
        for (int j = k + 1; matrix[i][k] && j < BLOCKS; j++) {
            if (matrix[k][j]) {
                row *left = matrix[i][k], *above = matrix[k][j], *block = filled_in(i, j);
#pragma omp task depend(in : left[0], above[0]) depend(inout : block[0])
                subtract_product(left, above, block);
            }
        }
    }
}

/* A heavy diagonal keeps the factors finite. */
static void generate(int i, int j)
{
    uint64_t seed = mix(i * BLOCKS + j);
    if (i != j && seed % 8)
        return;
    row *block = filled_in(i, j);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            seed = mix(seed);
            block[y][x] = (double)(seed % 100) + (i == j && x == y ? 100 * BLOCKS * SIDE : 0);
        }
    }
}

static void consume(int i, int j)
{
    if (matrix[i][j])
        tally_bytes(matrix[i][j], SIDE * sizeof(row));
    free(matrix[i][j]);
    matrix[i][j] = NULL;
}

static void for_each_block(void (*visit)(int i, int j))
{
    for (int i = 0; i < BLOCKS * BLOCKS; i++)
        visit(i / BLOCKS, i % BLOCKS);
}

static void factorise(long times, void (*step)(int k))
{
    for (long i = 0; i < times; i++) {
        for_each_block(generate);
#pragma omp parallel
#pragma omp single
        for (int k = 0; k < BLOCKS; k++)
            step(k);
        for_each_block(consume);
    }
}

KERNEL(sparse_lu, 4, "sparse LU in blocks of 12 by 12, with taskwait between phases")
{
    factorise(size, factorise_in_phases);
}

KERNEL(sparse_lu_depend, 4, "the same, as one graph from four constructs")
{
    factorise(size, factorise_as_graph);
}
