/* The ordered construct, and the dependences of doacross loops. */
#include "gomp_shim/abi.h"
#include "omp/ordered.h"

#include <stdarg.h>

void GOMP_ordered_start(void)
{
    FJOMP_ENTRY();
    fjomp_ordered_begin(fjomp_member());
}

void GOMP_ordered_end(void)
{
    FJOMP_ENTRY();
    fjomp_ordered_end(fjomp_member());
}

void GOMP_doacross_post(long *iteration)
{
    FJOMP_ENTRY();
    fjomp_doacross_post(fjomp_member(), (const uint64_t *)iteration);
}

void GOMP_doacross_ull_post(fjomp_ull *iteration)
{
    FJOMP_ENTRY();
    fjomp_doacross_post(fjomp_member(), (const uint64_t *)iteration);
}

/* GCC passes one argument for each loop of the nest. */
#define DEFINE_WAIT(name, type)                       \
    void name(type first, ...)                        \
    {                                                 \
        FJOMP_ENTRY();                                \
        struct fjomp_member *member = fjomp_member(); \
        unsigned depth = member->loop.depth;          \
        uint64_t iteration[FJ_MAX(depth, 1)];         \
        va_list rest;                                 \
        va_start(rest, first);                        \
        iteration[0] = first;                         \
        for (unsigned i = 1; i < depth; i++)          \
            iteration[i] = va_arg(rest, type);        \
        va_end(rest);                                 \
        fjomp_doacross_wait(member, iteration);       \
    }

DEFINE_WAIT(GOMP_doacross_wait, long)
DEFINE_WAIT(GOMP_doacross_ull_wait, fjomp_ull)
