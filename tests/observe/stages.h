/* What the programs for ThreadSanitizer share. */
#ifndef OBSERVE_STAGES_H
#define OBSERVE_STAGES_H

#include "tests/observe/scenes.h"

#include <sched.h>
#include <stdatomic.h>

enum { N = 200 };

long x, y, cell[N];

/* Relaxed atomics steer the schedule, and tell the sanitizer of no ordering. */
static atomic_int stage;

static void reach(int next)
{
    atomic_store_explicit(&stage, next, memory_order_relaxed);
}

static void await(int wanted)
{
    while (atomic_load_explicit(&stage, memory_order_relaxed) < wanted)
        sched_yield();
}

#endif
