/* What the runtime tells its listeners: OMPT tools, ThreadSanitizer and the reports. An event is
 * passive. It runs on the thread concerned, concerns that thread's running task unless it names
 * another, and returns nothing. With no listener it costs one test.
 *
 * An event that publishes (a task's creation or end, a wait's beginning, a lock's release) comes
 * before the runtime's own release. One that consumes comes after the runtime's acquire. */
#ifndef FJOMP_EVENTS_H
#define FJOMP_EVENTS_H

#include "libfj/base/watch.h"
#include "libfj/sched/depend.h"

/* Final once the process has a team. */
static inline bool fjomp_listening(void)
{
    return fj_is_watched();
}

#define FJOMP_EVENT(...) (fjomp_listening() ? fjomp_on_##__VA_ARGS__ : (void)0)

/* Once, before the first team: starts whichever listeners were asked for. */
void fjomp_listeners_start(void);

/* The boundaries between the program and the runtime. */

/* First in each entry point that can cause an event, or in a function that is inlined there.
 * Nothing marks the return, so an entry point can still end in a tail call. */
#define FJOMP_ENTRY() FJOMP_EVENT(entry(__builtin_return_address(0), __builtin_dwarf_cfa()))
FJ_COLD void fjomp_on_entry(const void *return_address, void *frame);

/* In the function that is about to call a task's code, implicit or explicit. The last one holds. */
#define FJOMP_BODY() FJOMP_EVENT(body(__builtin_frame_address(0)))
FJ_COLD void fjomp_on_body(void *frame);

/* A thread that may be in no team asks about itself. Programs do so to start a tool early. */
FJ_COLD void fjomp_on_inquiry(void);

/* Regions. */

enum fjomp_region_kind {
    FJOMP_THREAD_REGION, /* around an application thread's initial task */
    FJOMP_PARALLEL_REGION,
    FJOMP_TARGET_REGION,
    FJOMP_LEAGUE_REGION, /* its members are the teams' initial tasks, run in turn */
};

struct fjomp_new_region {
    enum fjomp_region_kind kind;
    const void *construct; /* the function that the compiler made of its body */
    unsigned size;
    bool is_serial; /* it would have one thread on any machine */
};

/* Optional, before region_begin: the size asked for, before any limit cut it. */
FJ_COLD void fjomp_on_threads_requested(unsigned count);

/* Optional, before region_begin: the construct, where the region's function is the runtime's. */
FJ_COLD void fjomp_on_next_construct(const void *construct);

/* Before region_begin, if that parallel region only carries a league of so many teams. */
FJ_COLD void fjomp_on_next_league(unsigned teams);

/* *SLOT is the listeners', for the region's other events. */
FJ_COLD void fjomp_on_region_begin(void **slot, const struct fjomp_new_region *region);
FJ_COLD void fjomp_on_region_end(void *slot);

/* A member's code begins and ends. After that it is in the region's last barrier, and may run
 * tasks, until region_end or until its thread begins another region or exits. */
FJ_COLD void fjomp_on_member_begin(void *region_slot, unsigned index);
FJ_COLD void fjomp_on_member_end(void);

/* Explicit tasks, taskloop chunks and undeferred ones included. */

struct fjomp_dependence {
    const void *address;
    enum fj_access_kind kind;
    bool is_mutex; /* it was written as mutexinoutset */
};

struct fjomp_new_task {
    const void *construct; /* as above; NULL for the empty task behind `taskwait nowait` */
    bool undeferred;       /* by the program's wish: if(0), in a final task, outside any region */
    bool serialized; /* undeferred only because its team has one thread, as libomp would have it */
    bool final, untied, mergeable, target;
    const void *event; /* the handle of its detach clause, or NULL */
    void *data;        /* its own, in fresh heap memory */
    size_t size;
    const struct fjomp_dependence *dependences; /* needed only during the call */
    size_t dependence_count;
    uint64_t first, iterations; /* of a taskloop's chunk; otherwise 0 */
};

/* After its data is complete, and before it can run. *SLOT is the listeners'. Each created task
 * then either begins and ends, or is discarded. An undeferred task lists its dependences too, and
 * its creator's wait for them is a depend_wait before this event. */
FJ_COLD void fjomp_on_task_created(void **slot, const struct fjomp_new_task *task);
FJ_COLD void fjomp_on_task_begin(void *slot);
FJ_COLD void fjomp_on_task_end(void *slot);
FJ_COLD void fjomp_on_task_discarded(void *slot); /* which also waives its event */
FJ_COLD void fjomp_on_event_fulfilled(const void *event);

FJ_COLD void fjomp_on_group_begin(void);

/* Waits. A thread runs queued tasks only inside one, or after member_end. */

enum fjomp_wait {
    FJOMP_BARRIER, /* of unknown origin; a face that knows says so by next_barrier */
    FJOMP_EXPLICIT_BARRIER,
    FJOMP_WORKSHARE_BARRIER,
    FJOMP_RUNTIME_BARRIER, /* the program did not ask for it */
    FJOMP_REGION_BARRIER,  /* the listeners derive it from member_end */
    FJOMP_TASKWAIT,        /* even with no children */
    FJOMP_TASKGROUP,       /* its end closes the group */
    FJOMP_DEPEND_WAIT,     /* begun by depend_wait */
    FJOMP_TASKYIELD,
    FJOMP_THROTTLE,  /* a creator helps or waits, since it is too far ahead */
    FJOMP_DOACROSS,  /* for another iteration */
    FJOMP_COMBINING, /* for a neighbour in the tree of a reduction */
    FJOMP_NO_WAIT,
};

FJ_COLD void fjomp_on_next_barrier(enum fjomp_wait kind);
FJ_COLD void fjomp_on_wait_begin(enum fjomp_wait kind);
FJ_COLD void fjomp_on_depend_wait(const struct fjomp_dependence *dependences, size_t count);
FJ_COLD void fjomp_on_wait_end(void);

/* Worksharing. */

enum fjomp_work {
    FJOMP_STATIC_WORK,
    FJOMP_DYNAMIC_WORK,
    FJOMP_GUIDED_WORK,
    FJOMP_SECTIONS_WORK,
    FJOMP_SINGLE_WORK,
    FJOMP_SKIPPED_SINGLE_WORK, /* another member runs it; it needs no work_end */
    FJOMP_SCOPE_WORK,
    FJOMP_DISTRIBUTE_WORK,
    FJOMP_TASKLOOP_WORK, /* around the creation of its tasks */
};

struct fjomp_new_work {
    enum fjomp_work kind;
    uint64_t count; /* of iterations or sections */
    uint64_t chunk; /* the fewest iterations that one member could get, or 0 */
    bool ordered;
    unsigned depth;         /* of a doacross nest, or 0 */
    const uint64_t *counts; /* of each loop in it */
};

/* Where a compiler marks no end, the member's next construct or barrier implies work_end. */
FJ_COLD void fjomp_on_work_begin(const struct fjomp_new_work *work);
FJ_COLD void fjomp_on_work_end(void);

/* The member's next iterations, numbered from 0. COUNT is 0 when there are no more. */
FJ_COLD void fjomp_on_chunk(uint64_t first, uint64_t count);

/* ITERATION has a number from 0 for each loop of the nest. A sink comes after its wait. */
FJ_COLD void fjomp_on_doacross_source(const uint64_t *iteration);
FJ_COLD void fjomp_on_doacross_sink(const uint64_t *iteration);

/* Mutual exclusion. LOCK is the program's own variable where it has one, and NULL for `ordered`. */

enum fjomp_mutex {
    FJOMP_LOCK = 1,
    FJOMP_TEST_LOCK,
    FJOMP_NEST_LOCK,
    FJOMP_TEST_NEST_LOCK,
    FJOMP_CRITICAL,
    FJOMP_ATOMIC,
    FJOMP_ORDERED,
};

FJ_COLD void fjomp_on_lock_init(enum fjomp_mutex kind, const void *lock, unsigned hint);
FJ_COLD void fjomp_on_lock_destroy(enum fjomp_mutex kind, const void *lock);

/* An attempt is a request and, unless a test fails, `acquired`. For the owner of a nest lock it is
 * `nested` alone. An unset is `release`, or `unnested` if the owner keeps the lock. */
FJ_COLD void fjomp_on_lock_request(enum fjomp_mutex kind, const void *lock);
FJ_COLD void fjomp_on_lock_acquired(enum fjomp_mutex kind, const void *lock);
FJ_COLD void fjomp_on_lock_nested(enum fjomp_mutex kind, const void *lock);
FJ_COLD void fjomp_on_lock_unnested(const void *lock);
FJ_COLD void fjomp_on_lock_release(enum fjomp_mutex kind, const void *lock);

/* The rest. */

/* CONSTRUCT is 1 for parallel, 2 for a loop, 4 for sections and 8 for a taskgroup. The running task
 * cancels it, or else finds it cancelled. */
FJ_COLD void fjomp_on_cancel(int construct, bool activates);

FJ_COLD void fjomp_on_masked(bool begins);
FJ_COLD void fjomp_on_reduction(bool begins); /* around combining partial results */
FJ_COLD void fjomp_on_flush(void);
FJ_COLD void fjomp_on_error(bool fatal, const char *message, size_t length);

/* The runtime copies, fills or frees the program's own memory. */
FJ_COLD void fjomp_on_read(const void *memory, size_t size);
FJ_COLD void fjomp_on_write(void *memory, size_t size);

#endif
