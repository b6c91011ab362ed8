/* Threads, futexes and the clock. With machine.h, this is all that libfj asks of the system. */
#ifndef FJ_OS_OS_H
#define FJ_OS_OS_H

#include "libfj/base/base.h"

#include <pthread.h>

#define FJ_FOREVER UINT64_MAX

/* The monotonic clock, in nanoseconds. */
uint64_t fj_os_now(void);
uint64_t fj_os_clock_resolution(void);

/* Sleeps while *WORD is VALUE, for at most TIMEOUT_NS. May return early. Returns whether the time
 * ran out. These keep errno. */
bool fj_os_sleep(_Atomic uint32_t *word, uint32_t value, uint64_t timeout_ns);
void fj_os_wake(_Atomic uint32_t *word, int sleepers);
void fj_os_yield(void);

/* Returns 0 or an errno value. A STACK_SIZE of 0 gives the C library's default. */
int fj_os_thread_start(pthread_t *thread, size_t stack_size, void *(*body)(void *), void *argument);
void fj_os_thread_join(pthread_t thread);
void fj_os_thread_detach(pthread_t thread);

/* Whether THREAD's CPU mask is exactly the SIZE bytes at WORDS. False if the system does not say.
 */
bool fj_os_thread_has_mask(pthread_t thread, const unsigned long *words, size_t size);

/* Of the calling thread, in at most 15 bytes. */
void fj_os_thread_set_name(const char *name);

/* Of the calling thread, or 0 if the system does not say. */
size_t fj_os_stack_size(void);

/* The C library's, but at least 8 MB under `ulimit -s unlimited`. */
size_t fj_os_default_stack_size(void);
bool fj_os_stack_is_unlimited(void);

/* One step of a spin loop. */
static inline void fj_os_relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

/* Starts to fetch a cache line that the caller will write. */
static inline void fj_os_prefetch_for_writing(const void *address)
{
#ifdef __x86_64__ /* Without -mprfchw, the builtin would fetch the line only for reading. */
    __asm__("prefetchw %0" : : "m"(*(const char *)address));
#else
    __builtin_prefetch(address, 1);
#endif
}

/* Where the caller's stack has reached. Stacks grow downwards. */
FJ_INLINE uintptr_t fj_os_stack_pointer(void)
{
    uintptr_t pointer;
#ifdef __x86_64__ /* The builtin would cost the fast paths a frame pointer. */
    __asm__("mov %%rsp, %0" : "=r"(pointer));
#else
    pointer = (uintptr_t)__builtin_frame_address(0);
#endif
    return pointer;
}

#endif
