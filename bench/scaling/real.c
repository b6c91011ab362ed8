/* meter.h, on the real cores. Work is a chain of multiplications, timed at the start. */
#include "bench/scaling/meter.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* A real run is cheap and noisy, so it lasts this many times longer than a simulated one. */
enum { LONGER = 50, CHECK_EVERY_NS = 50000, MOST_THREADS = 8 * CPU_SETSIZE };

static struct {
    _Alignas(128) _Atomic double ns;
} done[MOST_THREADS];
static atomic_int thread_count;
static _Atomic double began, deadline = 1e30;
static double round_ns = 1e30, done_before;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/* Keeps the processor from overlapping the work with the runtime's cache misses. */
static void serialize(void)
{
#if defined __x86_64__
    __builtin_ia32_lfence();
#elif defined __aarch64__
    __asm__ volatile("isb");
#endif
}

__attribute__((noinline)) static void multiply(long rounds)
{
    serialize();
    for (unsigned long x = 3; rounds-- > 0; x *= x)
        __asm__ volatile("" : "+r"(x));
    serialize();
}

__attribute__((constructor)) static void calibrate(void)
{
    enum { TRIES = 20, ROUNDS = 200000 };
    for (int i = 0; i < TRIES; i++) {
        double start = now();
        multiply(ROUNDS);
        double ns = (now() - start) / ROUNDS;
        round_ns = ns < round_ns ? ns : round_ns;
    }
}

static double total_done(void)
{
    double total = 0;
    for (int i = 0; i < thread_count; i++)
        total += done[i].ns;
    return total;
}

void machine_start(double settle_ns, double limit_ns)
{
    (void)settle_ns; /* it is a small part of the longer run */
    done_before = total_done();
    began = now();
    deadline = began + LONGER * limit_ns;
}

void machine_stop(void)
{
    static atomic_flag stopping = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&stopping))
        pause();
    dprintf(STDOUT_FILENO, "%.0f %.0f\n", now() - began, total_done() - done_before);
    _exit(0);
}

void work(double ns)
{
    static __thread int index = -1;
    static __thread double total, next_check;
    if (index < 0)
        index = thread_count++;
    multiply((long)(ns / round_ns));
    total += ns;
    atomic_store_explicit(&done[index].ns, total, memory_order_relaxed);
    if (total < next_check)
        return;
    next_check = total + CHECK_EVERY_NS;
    if (now() > deadline)
        machine_stop();
}
