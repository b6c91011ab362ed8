/* What the listeners know of the program: a record for each thread, region and task, and a point
 * wherever OpenMP orders one task after others. These are the orderings that the program asked for,
 * and none that the schedule happened to add. ThreadSanitizer is told of them, and the profile's
 * span is their longest path.
 *
 * A task releases a point before the runtime's own release, and acquires it after the runtime's
 * acquire. So nobody ever waits at one. */
#ifndef FJOMP_OBSERVE_RECORDS_H
#define FJOMP_OBSERVE_RECORDS_H

#include "omp/events.h"
#include "omp/observe/timing.h"
#include "omp/ompt/omp-tools.h"

/* It holds the number of the process that took it, so a fork() leaves none held. */
typedef _Atomic unsigned fjomp_spinlock;

/* It lies on the heap, so that the sanitizer forgets it afterwards. */
struct fjomp_point {
    fjomp_spinlock lock; /* held while the listeners hear of it */
    bool is_dependence;
    struct fjomp_point_timing timing;
};

/* Where the program last called the runtime. The address is NULL after a tail call. */
struct fjomp_call {
    const void *address;
    void *frame;
};

struct fjomp_region_record {
    _Atomic uint64_t references; /* its own until it ends, and its members' */
    enum fjomp_region_kind kind;
    const void *construct, *return_address;
    unsigned size, requested;
    unsigned depth; /* how many parallel regions it is in, counting itself */
    bool is_serial, is_league;
    _Atomic bool has_ended;
    struct fjomp_task_record *encountering; /* NULL around a thread's initial task */
    struct fjomp_point start, phases[2];    /* barriers use the phases in turn */
    fjomp_spinlock lock;                    /* guards `sequences` */
    struct fjomp_sequence *sequences;
    ompt_data_t tool_data;
    struct fjomp_region_timing timing;
};

struct fjomp_group_record {
    struct fjomp_point end;
    struct fjomp_group_record *outer;
};

/* The dependences that a task follows, and those that follow it. See dependences.c. */
struct fjomp_edges {
    struct fjomp_edge *edge;
    size_t count;
};

struct fjomp_work_record {
    bool is_open;
    enum fjomp_work kind;
    uint64_t count;
    const void *return_address;
    const struct fjomp_group_record *group; /* in which it began */
};

struct fjomp_task_record {
    /* Its own until it is complete, and one for each unfinished child, each task or region that ran
     * on top of it, and each set of dependences that lists it. */
    _Atomic uint64_t references;
    _Atomic unsigned unfinished; /* of its body and its event */
    bool is_explicit;
    unsigned index;             /* of its thread in the team */
    struct fjomp_new_task what; /* for an implicit task, only the construct */
    struct fjomp_region_record *region;
    struct fjomp_task_record *parent; /* of an explicit task */
    struct fjomp_group_record *group; /* the innermost one, or NULL */
    uint64_t barriers;                /* that its team has passed in the region */
    struct fjomp_point start, children;
    struct fjomp_edges edges;
    bool has_returned; /* from its body */

    /* Only for the thread that runs it, and that thread's signal handlers. */
    struct fjomp_task_record *outer; /* that thread's running task before it, or NULL */
    struct fjomp_call call;          /* while another task runs on top of it */
    enum fjomp_wait wait;
    bool is_in_region, is_cancelled;
    struct fjomp_task_record *awaited; /* stands for its depend_wait */
    struct fjomp_accesses *accesses;   /* those that its children declared */
    struct fjomp_work_record work, taskloop;
    struct fjomp_sequence *sequence; /* of its ordered loop */
    uint64_t sequences;              /* how many of those it has met */

    ompt_data_t tool_data;
    ompt_frame_t frame;
    struct fjomp_task_timing timing;
};

struct fjomp_thread_record {
    struct fjomp_task_record *running; /* NULL outside OpenMP */
    struct fjomp_call call;
    unsigned depth;  /* of events, since a tool may call OpenMP routines */
    bool is_ours;    /* the library started it */
    bool has_begun;  /* in OpenMP */
    int saved_errno; /* during an event */

    enum fjomp_mutex requested_kind; /* 0 unless it waits for a lock */
    const void *requested_lock;

    /* For its next region or barrier. */
    const void *next_construct;
    unsigned next_size, next_teams;
    enum fjomp_wait next_barrier;

    ompt_data_t tool_data;
    _Atomic uint64_t last_id; /* from ompt_get_unique_id */
    struct track *track;      /* the reports' */
};

static inline struct fjomp_point *fjomp_phase_of(const struct fjomp_task_record *task)
{
    return &task->region->phases[task->barriers % 2];
}

static inline bool fjomp_is_barrier(enum fjomp_wait wait)
{
    return wait <= FJOMP_REGION_BARRIER;
}

#endif
