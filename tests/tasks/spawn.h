/* One task construct that knows whether it ran at once, and settings in which to probe it. */
#ifndef TESTS_TASKS_SPAWN_H
#define TESTS_TASKS_SPAWN_H

#include "tests/harness/helpers.h"

enum { MARK = 64 }; /* outstanding tasks a thread, up to which libgomp defers */

static __thread const void *being_created;
static __thread bool running_at_once; /* valid on entry to a task's body */

__attribute__((noipa)) static void spawn(void (*body)(void *), void *argument)
{
    const void *outer = being_created, *identity = &outer;
    being_created = identity;
#pragma omp task
    {
        running_at_once = being_created == identity;
        const void *interrupted = being_created;
        being_created = NULL;
        body(argument);
        being_created = interrupted;
    }
    being_created = outer;
}

static inline void do_nothing(void *unused)
{
    (void)unused;
}

static inline void expect_at_once(void *unused)
{
    (void)unused;
    CHECK(running_at_once);
}

struct branch {
    int number; /* children are 2n and 2n + 1 */
    void (*probe)(void);
};

static void grow(void *argument)
{
    enum { FIRST_LEAF = 1 << 14, LEAVES_PER_PROBE = 251 };
    const struct branch *self = argument;
    if (self->number < FIRST_LEAF) {
        struct branch left = {2 * self->number, self->probe},
                      right = {left.number + 1, self->probe};
        spawn(grow, &left);
        spawn(grow, &right);
#pragma omp taskwait
    } else if (self->number % LEAVES_PER_PROBE == 0) {
        self->probe();
    }
}

/* Calls `probe` from a few leaves of a tree of tiny tasks. A thread never has more than 30 of them
   outstanding, which is below the mark. */
static inline void in_busy_tree(void (*probe)(void))
{
    ON_ONE_THREAD_OF_A_TEAM
    grow(&(struct branch){1, probe});
}

/* Calls `probe` in a task while so many others are outstanding that new ones run at once. */
static inline void past_the_mark(void (*probe)(void))
{
    int probed = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
#pragma omp critical(defers_them_all)
        for (int i = 0; i < 200 * omp_get_num_threads(); i++) {
#pragma omp task
            AWAIT(PEEK(probed));
        }
        for (int i = 0; i < 64; i++) /* to use up what this thread may defer without a look */
            spawn(do_nothing, NULL);
#pragma omp task if (0)
        {
            spawn(expect_at_once, NULL);
            probe();
        }
        RAISE(probed);
    }
}

/* Calls `probe` on thread 0, while the others are busy outside the runtime and take no task. */
static inline void with_teammates_away(void (*probe)(void))
{
    int probed = 0;
#pragma omp parallel
    if (omp_get_thread_num() == 0) {
        probe();
        RAISE(probed);
    } else {
        while (!PEEK(probed))
            nap(1);
    }
}

static inline bool yield_and_peek(const int *flag)
{
#pragma omp taskyield
    return PEEK(*flag);
}

static inline void set_flag(void *flag)
{
    RAISE(*(int *)flag);
}

#endif
