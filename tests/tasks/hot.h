/* One task construct that has proved numerous and tiny, which the runtime may run at once. */
#ifndef TESTS_HOT_H
#define TESTS_HOT_H

#include "tests/harness/helpers.h"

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

/* Calls `probe` from a few leaves of a tree of spawn() calls, too few to cool the construct. A
   thread never has more than 30 of the tree's tasks outstanding. */
static void in_hot_tree(void (*probe)(void))
{
    ON_ONE_THREAD_OF_A_TEAM
    grow(&(struct branch){1, probe});
}

static inline void set_flag(void *flag)
{
    RAISE(*(int *)flag);
}

#endif
