/* What a kernel program is made of: named kernels, a clock, a checksum and artificial work. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct kernel {
    const char *name;
    void (*run)(long size);
    long size;           /* The default. A kernel's time grows about linearly with its size. */
    const char *summary; /* NULL hides a kernel that only other kernels run. */
    struct kernel *next;
};

void register_kernel(struct kernel *kernel);

/* Opens the definition of the kernel GROUP/name, a function of `long size`. */
#define KERNEL(name, default_size, summary)                                                       \
    static void kernel_##name(long size);                                                         \
    __attribute__((constructor)) static void register_##name(void)                                \
    {                                                                                             \
        static struct kernel kernel = {GROUP "/" #name, kernel_##name, default_size, summary, 0}; \
        register_kernel(&kernel);                                                                 \
    }                                                                                             \
    static void kernel_##name(long size)

/* The whole kernel is timed, unless it calls these to leave out its set-up or its checking. */
void start_clock(void);
void stop_clock(void);

/* Starts the program afresh with this variable set, unless it is set already. */
void require_setting(const char *name, const char *value);

/* Zeroed memory that is already paged in. Exits if there is none. */
void *allocate(size_t count, size_t size);

/* Scrambles `seed` in `steps` dependent steps of about a nanosecond each. */
uint64_t spin(long steps, uint64_t seed);

extern __thread uint64_t *own_tally;
uint64_t *open_tally(void);

/* Adds to the checksum, from any thread. The total must not depend on the number of threads. */
static inline void tally(uint64_t value)
{
    *(own_tally ? own_tally : open_tally()) += value;
}

/* Adds a block of memory to the checksum. The order of its bytes matters. */
void tally_bytes(const void *bytes, size_t length);

static inline void work(long steps, uint64_t seed)
{
    tally(spin(steps, seed));
}

/* A pseudo-random function, for inputs and for results that depend on the order of updates. */
static inline uint64_t mix(uint64_t value)
{
    value = (value + 1) * 0x9e3779b97f4a7c15U;
    value = (value ^ value >> 32) * 0x9e3779b97f4a7c15U;
    return value ^ value >> 29;
}

#ifdef __cplusplus
}
#endif

#endif
