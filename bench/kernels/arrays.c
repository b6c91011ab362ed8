/* Whole algorithms that move memory: sorting, a Fourier transform and a stencil. */
#define GROUP "algorithms"
#include "bench/kernels/openmp.h"

#include <complex.h>
#include <math.h>
#include <string.h>

enum { SHORT_RUN = 24 };

static void insertion_sort(uint32_t *keys, long count)
{
    for (long i = 1; i < count; i++) {
        uint32_t key = keys[i];
        long at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void quicksort(uint32_t *keys, long count)
{
    while (count > SHORT_RUN) {
        uint32_t pivot = keys[count / 2];
        long low = 0, high = count - 1;
        while (low <= high) {
            while (keys[low] < pivot)
                low++;
            while (keys[high] > pivot)
                high--;
            if (low <= high) {
                uint32_t key = keys[low];
                keys[low++] = keys[high];
                keys[high--] = key;
            }
        }
#pragma omp task
        quicksort(keys, high + 1);
        keys += low;
        count -= low;
    }
    insertion_sort(keys, count);
}

static void merge_sort(uint32_t *keys, uint32_t *scratch, long count)
{
    if (count <= SHORT_RUN) {
        insertion_sort(keys, count);
        return;
    }
    long half = count / 2;
#pragma omp task
    merge_sort(keys, scratch, half);
#pragma omp task
    merge_sort(keys + half, scratch + half, count - half);
#pragma omp taskwait
    memcpy(scratch, keys, half * sizeof *keys);
    for (long left = 0, right = half, out = 0; left < half; out++)
        keys[out] = right < count && keys[right] < scratch[left] ? keys[right++] : scratch[left++];
}

static void sort_random_keys(long count, int merging)
{
    uint32_t *keys = allocate(2 * count, sizeof *keys);
    for (long i = 0; i < count; i++)
        keys[i] = (uint32_t)mix(i);
    start_clock();
#pragma omp parallel
#pragma omp single
    {
        if (merging)
            merge_sort(keys, keys + count, count);
        else
            quicksort(keys, count);
    }
    stop_clock();
    tally_bytes(keys, count * sizeof *keys);
    free(keys);
}

KERNEL(quicksort, 1000000, "quicksort of random keys, with tasks down to 24 keys")
{
    sort_random_keys(size, 0);
}

KERNEL(merge_sort, 700000, "merge sort of random keys, with tasks down to 24 keys")
{
    sort_random_keys(size, 1);
}

enum { POINTS = 1 << 18, SERIAL_POINTS = 32, BUTTERFLIES_A_TASK = 1024 };

static double complex roots[POINTS / 2];

static void butterflies(double complex *out, long half, long stride, long first, long count)
{
    for (long k = first; k < first + count; k++) {
        double complex turned = roots[k * stride] * out[half + k];
        out[half + k] = out[k] - turned;
        out[k] += turned;
    }
}

/* Radix-2 Cooley-Tukey transform of every `stride`th input. */
static void fft(double complex *out, const double complex *in, long stride)
{
    long half = POINTS / stride / 2;
    if (half == 0) {
        *out = *in;
        return;
    }
    /* NOLINTNEXTLINE(bugprone-branch-clone): the branches differ in their pragmas. */
    if (2 * half <= SERIAL_POINTS) {
        fft(out, in, 2 * stride);
        fft(out + half, in + stride, 2 * stride);
    } else {
#pragma omp task
        fft(out, in, 2 * stride);
#pragma omp task
        fft(out + half, in + stride, 2 * stride);
#pragma omp taskwait
    }
    if (half <= BUTTERFLIES_A_TASK) {
        butterflies(out, half, stride, 0, half);
        return;
    }
#pragma omp taskloop grainsize(1)
    for (long first = 0; first < half; first += BUTTERFLIES_A_TASK)
        butterflies(out, half, stride, first, BUTTERFLIES_A_TASK);
}

KERNEL(fft, 6, "recursive Fourier transforms of 262,144 points")
{
    double complex *in = allocate(POINTS, sizeof *in), *out = allocate(POINTS, sizeof *out);
    for (long k = 0; k < POINTS / 2; k++)
        roots[k] = cexp(-2 * M_PI * I * (double)k / POINTS);
    for (long k = 0; k < POINTS; k++)
        in[k] = (double)(mix(k) % 1000);
    start_clock();
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++)
        fft(out, in, 1);
    stop_clock();
    tally_bytes(out, POINTS * sizeof *out);
    free(in);
    free(out);
}

KERNEL(jacobi, 4000, "Jacobi sweeps over a grid of 128 by 128, a region for each")
{
    enum { SIDE = 128 };
    static double grids[2][SIDE][SIDE];
    for (int j = 0; j < SIDE; j++)
        grids[0][0][j] = grids[1][0][j] = j;
    for (long sweep = 0; sweep < size; sweep++) {
        double(*from)[SIDE] = grids[sweep % 2], (*to)[SIDE] = grids[1 - sweep % 2];
#pragma omp parallel for
        for (int i = 1; i < SIDE - 1; i++) {
            for (int j = 1; j < SIDE - 1; j++)
                to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
        }
    }
    tally_bytes(grids, sizeof grids);
}
