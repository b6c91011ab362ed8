/* Random OpenMP programs. A seed decides each one's shape and its result, which depends on no
 * schedule and no team size. Compiled without -fopenmp, the same source gives the serial result.
 *
 * Results travel through plain memory wherever OpenMP orders the accesses, so that ThreadSanitizer
 * reports any ordering that the runtime fails to provide. */
#ifndef TESTS_TORTURE_H
#define TESTS_TORTURE_H

#include "tests/harness/helpers.h"

#ifdef _OPENMP
#define OPENMP(...) __VA_ARGS__
#define EXPECT(condition) ((condition) ? (void)0 : fail(#condition, __FILE__, __LINE__))
#define THREAD omp_get_thread_num()
#define THREADS omp_get_num_threads()
#else
#define OPENMP(...)
#define EXPECT(condition) ((void)sizeof(condition))
#define THREAD 0
#define THREADS 1
#endif

_Noreturn void fail(const char *condition, const char *file, int line);

/* Lasts until the program ends, so that a task can be traced to ancestors that have ended. */
struct ancestor {
    const struct ancestor *parent;
    int depth;
};

/* What a piece of a program knows. Each child gets its own copy. */
struct scope {
    uint64_t dice;
    int budget;     /* roughly how many tasks it may make */
    uint64_t *sink; /* for results that only the enclosing taskgroup or barrier waits for */
    const struct ancestor *task;
    int level, room; /* of nesting; the largest team that it may start */
    int setting;     /* what the task's run-sched-var must hold as its chunk size */
    bool final;
};

static inline uint64_t roll(struct scope *scope)
{
    return mix(++scope->dice);
}

static inline int below(struct scope *scope, int bound)
{
    return random_below(&scope->dice, bound);
}

static inline bool one_in(struct scope *scope, int odds)
{
    return below(scope, odds) == 0;
}

/* The scope for part NUMBER of PARTS. */
static inline struct scope part_of(const struct scope *whole, int number, int parts)
{
    struct scope part = *whole;
    part.dice = mix(whole->dice + ((uint64_t)number << 32) + 1);
    part.budget = (whole->budget - 1) / parts;
    return part;
}

static inline void pour(uint64_t *sink, uint64_t value)
{
    __atomic_fetch_add(sink, value, __ATOMIC_RELAXED);
}

/* work.c. Each piece of a program returns its result. */
typedef uint64_t piece(struct scope *scope);
piece work;
void begin_child(struct scope *scope);                 /* makes scope->task a new child of itself */
uint64_t within_task(struct scope scope, piece *body); /* with scope.task as the thread's task */
uint64_t as_task(struct scope scope, piece *body);     /* the one, then the other */
const struct ancestor *suspend(const struct ancestor *next); /* returns the thread's old task */
void check_may_start(const struct ancestor *parent);
void dawdle(uint64_t dice);
void forget_ancestors(void);

/* tasks.c */
piece fork_and_join, fire_and_forget, group, task_loop, task_reduction, tiny_tree, flood, past_mark,
    chain, under_lock, cancelled_group;

/* graphs.c */
piece graph, detached;
void start_outsider(void);
void stop_outsider(void);

/* teams.c */
piece region, cancelled_region;

/* blocking.c. Every thread of a team calls these with equal scopes, while no task is outstanding.
 */
void blocked_owners(struct scope *scope);
void rendezvous(struct scope *scope, uint64_t *shared);
void orphans_under_taskwait(struct scope *scope);
void contend(struct scope *scope, uint64_t *shared);
void contend_once(struct scope *scope, uint64_t *shared);

/* loops.c. Every thread of a team calls these with equal scopes. */
void nowait_loops(struct scope *scope);
void tiny_chunks(struct scope *scope);
uint64_t ordered_loop(struct scope *scope, uint64_t *shared);
uint64_t doacross_loop(struct scope *scope, uint64_t *shared);

enum { SHARED_WORDS = 256, LARGEST_TEAM = 256 };

/* main.c. If it is not 0, most outermost teams are about this large. */
extern int large_team;

#endif
