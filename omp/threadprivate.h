/* The threadprivate directive, for compilers that do not use thread-local storage. Thread 0 of
 * thread_ids.h has the variable itself. Any other thread gets a copy when it first asks. */
#ifndef FJOMP_THREADPRIVATE_H
#define FJOMP_THREADPRIVATE_H

#include "libfj/base/base.h"

/* How to make and destroy the copies of a C++ object. Each function may be NULL, and is passed
 * LENGTH as well, which matters only to those of an array. */
struct fjomp_lifetime {
    void *(*construct)(void *copy, size_t length);
    void *(*copy)(void *copy, void *original, size_t length);
    void (*destroy)(void *copy, size_t length);
    size_t length;
};

void fjomp_threadprivate_register(void *original, const struct fjomp_lifetime *lifetime);

/* The calling thread's instance. With no constructor, a copy starts with the bytes that the
 * original had when the first thread asked for it. */
void *fjomp_threadprivate(void *original, size_t size);

#endif
