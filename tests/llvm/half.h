/* The constructs that one compiler has built. */
#ifndef TESTS_HALF_H
#define TESTS_HALF_H

#include <omp.h>

struct half {
    void (*region)(int threads, void (*body)(void));
    void (*share)(long *sum);
    void (*append)(long *chain, int value);
    long (*fibonacci)(int n, const struct half *next);
    void (*init_lock)(void *lock);
    void (*locked)(void *lock, void (*body)(void));
    void (*set_threads)(int threads);
    int (*threads)(void);
};

extern const struct half half;

#endif
