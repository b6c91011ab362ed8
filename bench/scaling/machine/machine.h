/* A simulated many-core machine, for x86-64 code that was compiled with -fsanitize=thread.
 *
 * Each thread is a fiber with a core and a clock of its own, and the one that is furthest behind
 * runs. Every load, store and atomic operation is charged by a model of coherent caches, and the
 * system calls that a runtime makes are answered here. All times are in nanoseconds. README.md, in
 * the folder above, gives the model and its limits. */
#ifndef BENCH_SCALING_MACHINE_H
#define BENCH_SCALING_MACHINE_H

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h>

#pragma GCC visibility push(hidden)

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
#define NEVER 1e18

/* Fixed costs. */
#define ACCESS_NS 0.3
#define CALL_NS 0.8
#define ATOMIC_NS 4.0
#define PAUSE_NS 20.0
#define CLOCK_NS 20.0
#define MALLOC_NS 20.0
#define YIELD_NS 250.0
#define SYSCALL_NS 1000.0
#define WAKE_EACH_NS 1000.0 /* to the waker */
#define WAKE_UP_NS 8000.0   /* until the sleeper runs */
#define TIMER_SLACK_NS 50000.0
#define CREATE_NS 15000.0 /* to the creator */
#define START_NS 40000.0  /* until the new thread runs */
#define PAGE_FAULT_NS 500.0
#define INTERRUPT_NS 1000.0
#define SERVE_NEAR_NS 2.0 /* between two reads of one line */
#define SERVE_FAR_NS 10.0

enum { MOST_CORES = 256, MOST_THREADS = 4096, MOST_LOADS = 8, MOST_STORES = 56 };

/* settings.c */

struct shape {
    const char *name;
    int cluster, socket;      /* cores in each */
    double near, far, remote; /* latency in a cluster, in a socket and between sockets */
};

extern struct machine {
    struct shape shape;
    int cores;
    bool scattered; /* threads land on cores at random */
    bool chaotic;   /* see chaos.c */
    bool lacks_membarrier;
    uint64_t dice;
} machine;

void boot(void); /* idempotent, since a runtime's constructor may run before ours */
_Noreturn void crash(const char *message);
void *map_zeros(size_t bytes);

static inline uint32_t roll(void)
{
    machine.dice = machine.dice * 6364136223846793005U + 1442695040888963407U;
    return machine.dice >> 32;
}

/* NS, give or take a quarter, so that threads do not fall into step. */
static inline double about(double ns)
{
    return ns * (0.75 + (roll() >> 22) / 2048.0);
}

/* turns.c */

struct fiber {
    double now;
    double drained, loaded; /* when its stores are visible; when its loads have come */
    struct {
        uintptr_t value;
        double arrival;
    } loads[MOST_LOADS];
    int load_count, store_count; /* in flight */
    int window;                  /* accesses that it may yet make before it needs those loads */
    int polling;                 /* accesses for which it still counts as spinning */
    int core, heap_index;
    void *stack, *tls;
    const void *futex; /* what it sleeps on */
};

extern struct fiber fibers[MOST_THREADS];
extern int fiber_count;
extern struct fiber *self; /* NULL while the machine is off */
extern double deadline;    /* at which machine_stop is called */

void start_fiber(struct fiber *fiber, void *stack_top, void (*body)(void));
_Noreturn void end_fiber(void);
void catch_up(double slack); /* runs every fiber that is more than SLACK behind the caller */
void spend(double ns);
int sleep_on(const void *word, uint32_t value, double timeout); /* returns 0 or an errno */
int wake(const void *word, int most);
int rouse(const void *word, int most); /* the part of that in which no other fiber runs */
void interrupt_all(void);

/* caches.c */

void map_caches(void);
void load(const volatile void *address);
void prefetch(const void *address);
void store(const volatile void *address);
void modify(const volatile void *address); /* an atomic read-modify-write */
void await_loads(void);
void fence(void);

/* chaos.c, for a chaotic machine only */

void maybe_stall(void);
void hide_store(const void *address, size_t size);    /* just before it is made */
void *visible_copy(const void *address, size_t size); /* what the running fiber sees there */
void reveal_address(const void *address);
void reveal_stores(const struct fiber *fiber);

/* threads.c */

int take_core(void);
int thread_id(void);

#pragma GCC visibility pop

#endif
