/* The main program around a set of kernels: lists them, or times one. */
#include "bench/harness.h"

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* One thread's share of the checksum, on cache lines of its own. */
struct share {
    _Alignas(128) uint64_t sum;
    struct share *next;
};

__thread uint64_t *own_tally;
static struct share *_Atomic shares;
static struct kernel *kernels;
static char **arguments;
static double started, stopped;

void register_kernel(struct kernel *kernel)
{
    static struct kernel **end = &kernels;
    *end = kernel;
    end = &kernel->next;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void start_clock(void)
{
    started = now();
}

void stop_clock(void)
{
    if (stopped == 0)
        stopped = now();
}

void require_setting(const char *name, const char *value)
{
    if (getenv(name))
        return;
    setenv(name, value, 1);
    execv("/proc/self/exe", arguments);
    err(1, "cannot restart with %s set", name);
}

void *allocate(size_t count, size_t size)
{
    void *memory = NULL;
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        posix_memalign(&memory, _Alignof(struct share), bytes))
        errx(1, "no memory for %zu items of %zu bytes", count, size);
    return memset(memory, 0, bytes);
}

uint64_t spin(long steps, uint64_t seed)
{
    /* A false dependence on the last call keeps the processor from overlapping short calls. */
    static __thread uint64_t previous;
    static const volatile uint64_t zero = 0;
    uint64_t value = seed + (previous & zero);
    for (long i = 0; i < steps; i++)
        value = value * 6364136223846793005U + 1442695040888963407U;
    previous = value;
    return value ^ value >> 29;
}

uint64_t *open_tally(void)
{
    struct share *share = allocate(1, sizeof *share);
    share->next = atomic_exchange(&shares, share);
    own_tally = &share->sum;
    return own_tally;
}

void tally_bytes(const void *bytes, size_t length)
{
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        if (length - at >= sizeof word)
            memcpy(&word, (const char *)bytes + at, sizeof word);
        else
            memcpy(&word, (const char *)bytes + at, length - at);
        tally(mix(word + mix(at)));
    }
}

static void time_kernel(const struct kernel *kernel, long size)
{
#ifdef _OPENMP
    /* Only the start-up kernels should pay for creating the threads. */
    if (strncmp(kernel->name, "startup/", strlen("startup/")) != 0) {
#pragma omp parallel
        tally(0);
    }
#endif
    start_clock();
    kernel->run(size);
    stop_clock();
    uint64_t checksum = 0;
    for (const struct share *share = shares; share; share = share->next)
        checksum += share->sum;
    printf("%.9f %" PRIu64 "\n", stopped - started, checksum);
}

static long parse_size(const char *text)
{
    char *end = NULL;
    errno = 0;
    long size = strtol(text, &end, 10);
    if (errno || *end || size < 1)
        errx(2, "the size must be a positive whole number, not '%s'", text);
    return size;
}

int main(int argc, char **argv)
{
    arguments = argv;
    if (argc > 3)
        errx(2, "usage: %s [KERNEL [SIZE]]", argv[0]);
    for (const struct kernel *kernel = kernels; kernel; kernel = kernel->next) {
        if (argc == 1 && kernel->summary)
            printf("%s\t%ld\t%s\n", kernel->name, kernel->size, kernel->summary);
        if (argc > 1 && strcmp(argv[1], kernel->name) == 0) {
            time_kernel(kernel, argc > 2 ? parse_size(argv[2]) : kernel->size);
            return 0;
        }
    }
    if (argc > 1)
        errx(2, "no kernel is named '%s'; run with no arguments for a list", argv[1]);
    return 0;
}
