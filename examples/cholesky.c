/* Tiled Cholesky factorisation, A = L L^T, in which depend clauses alone order the work.
   Link with -lm. */
#include <math.h>
#include <stdio.h>

enum { TILES = 24, SIDE = 16, N = TILES * SIDE };

typedef double tile[SIDE][SIDE];

static tile matrix[TILES][TILES]; /* its lower triangle holds A, and then L */

static double dot(const double *a, const double *b, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void factor(tile a)
{
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j <= i; j++) {
            double rest = a[i][j] - dot(a[i], a[j], j);
            a[i][j] = i == j ? sqrt(rest) : rest / a[j][j];
        }
}

/* a = a / diagonal^T */
static void solve(tile diagonal, tile a)
{
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            a[i][j] = (a[i][j] - dot(a[i], diagonal[j], j)) / diagonal[j][j];
}

/* a = a - left right^T */
static void update(tile left, tile right, tile a)
{
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            a[i][j] -= dot(left[i], right[j], SIDE);
}

static void cholesky(void)
{
    for (int k = 0; k < TILES; k++) {
#pragma omp task depend(inout : matrix[k][k])
        factor(matrix[k][k]);
        for (int i = k + 1; i < TILES; i++) {
#pragma omp task depend(in : matrix[k][k]) depend(inout : matrix[i][k])
            solve(matrix[k][k], matrix[i][k]);
            for (int j = k + 1; j <= i; j++) {
#pragma omp task depend(in : matrix[i][k], matrix[j][k]) depend(inout : matrix[i][j])
                update(matrix[i][k], matrix[j][k], matrix[i][j]);
            }
        }
    }
}

static double *entry(int row, int column)
{
    return &matrix[row / SIDE][column / SIDE][row % SIDE][column % SIDE];
}

/* Symmetric, with a diagonal heavy enough to make it positive definite. */
static double original(int row, int column)
{
    return 1.0 / (1 + row + column) + (row == column ? 10 : 0);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j <= i; j++)
            *entry(i, j) = original(i, j);
#pragma omp parallel
#pragma omp single
    cholesky();

    int wrong = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j <= i; j++) {
            double product = 0;
            for (int k = 0; k <= j; k++)
                product += *entry(i, k) * *entry(j, k);
            wrong += !(fabs(product - original(i, j)) < 1e-12);
        }
    printf("factored a %d by %d matrix, with %d wrong entries\n", N, N, wrong);
    return wrong != 0;
}
