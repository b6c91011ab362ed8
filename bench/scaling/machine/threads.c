/* Creating and joining threads. A real thread lends each fiber its stack and its thread-local
 * storage, and sleeps until the fiber has been joined. */
#include "bench/scaling/machine/machine.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LENDER_STACK = 16 << 10 };

static struct thread {
    void *(*body)(void *), *argument, *result, *stack_top;
    uint32_t ended, joined;
    int id;
    sem_t lent;
} threads[MOST_THREADS];

static int threads_on[MOST_CORES];
static void (*destructors[PTHREAD_KEYS_MAX])(void *);

/* Only a chaotic machine puts two threads on a core, and it lets both run at once. */
int take_core(void)
{
    int best = 0, ties = 1;
    for (int core = 1; core < machine.cores; core++) {
        if (threads_on[core] < threads_on[best])
            best = core, ties = 1;
        else if (threads_on[core] == threads_on[best] && machine.scattered && roll() % ++ties == 0)
            best = core;
    }
    if (threads_on[best]++ && !machine.chaotic)
        crash("more threads than cores are not modelled");
    return best;
}

int thread_id(void)
{
    return self && self != fibers ? threads[self - fibers].id : getpid();
}

int pthread_key_create(pthread_key_t *key, void (*destructor)(void *))
{
    int error = REAL(pthread_key_create)(key, NULL);
    if (!error)
        destructors[*key] = destructor;
    return error;
}

static void run_destructors(void)
{
    for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS; round++)
        for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) {
            void *value = destructors[key] ? pthread_getspecific(key) : NULL;
            if (value) {
                pthread_setspecific(key, NULL);
                destructors[key](value);
            }
        }
}

static void run_thread(void)
{
    struct thread *thread = &threads[self - fibers];
    thread->result = thread->body(thread->argument);
    run_destructors();
    threads_on[self->core]--;
    fence();
    spend(SYSCALL_NS);
    thread->ended = 1; /* no other fiber may run from here on, since a joiner frees this stack */
    rouse(&thread->ended, 1);
    end_fiber();
}

static void *lend(void *argument)
{
    struct thread *thread = argument;
    thread->id = (int)REAL(gettid)();
    thread->stack_top = (char *)__builtin_frame_address(0) - LENDER_STACK;
    sem_post(&thread->lent);
    /* No call into libc, which might set the fiber's errno. */
    while (!__atomic_load_n(&thread->joined, __ATOMIC_ACQUIRE)) {
        long number = SYS_futex;
        __asm__ volatile("xor %%r10d, %%r10d; syscall"
                         : "+a"(number)
                         : "D"(&thread->joined), "S"(FUTEX_WAIT_PRIVATE), "d"(0)
                         : "rcx", "r10", "r11", "memory");
    }
    return NULL;
}

static int create_lender(pthread_t *id, const pthread_attr_t *asked, struct thread *thread)
{
    pthread_attr_t attributes;
    size_t stack_size;
    sigset_t signals;
    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(asked ? asked : &attributes, &stack_size);
    pthread_attr_setstacksize(&attributes, stack_size + LENDER_STACK);
    sigfillset(&signals);
    pthread_attr_setsigmask_np(&attributes, &signals);
    sem_init(&thread->lent, 0, 0);
    int error = REAL(pthread_create)(id, &attributes, lend, thread);
    while (!error && sem_wait(&thread->lent) != 0)
        continue;
    pthread_attr_destroy(&attributes);
    return error;
}

int pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *argument)
{
    static double kernel_free; /* half of the call holds the lock on the address space */
    fence();
    spend(CREATE_NS / 2);
    kernel_free = MAX(kernel_free, self->now) + CREATE_NS / 2;
    spend(kernel_free - self->now);

    int index = 0;
    while (index < fiber_count && fibers[index].tls)
        index++;
    if (index == MOST_THREADS)
        return EAGAIN;
    threads[index] = (struct thread){.body = body, .argument = argument};
    struct fiber *creator = self;
    self = NULL;
    int error = create_lender(id, attributes, &threads[index]);
    self = creator;
    if (error)
        return error;
    fiber_count = MAX(fiber_count, index + 1);
    fibers[index] =
        (struct fiber){.now = self->now + START_NS, .core = take_core(), .tls = (void *)*id};
    start_fiber(&fibers[index], threads[index].stack_top, run_thread);
    return 0;
}

int pthread_join(pthread_t id, void **result)
{
    int index = 0;
    while (index < fiber_count && fibers[index].tls != (void *)id)
        index++;
    if (index == fiber_count)
        return ESRCH;
    struct thread *thread = &threads[index];
    while (!thread->ended)
        sleep_on(&thread->ended, 0, NEVER);
    if (result)
        *result = thread->result;
    struct fiber *joiner = self;
    self = NULL;
    __atomic_store_n(&thread->joined, 1, __ATOMIC_RELEASE);
    REAL(syscall)(SYS_futex, &thread->joined, FUTEX_WAKE_PRIVATE, 1);
    int error = REAL(pthread_join)(id, NULL);
    self = joiner;
    fibers[index].tls = NULL;
    return error;
}
