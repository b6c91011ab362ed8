/* The observers keep their own graph of the program: a record for each task, implicit or explicit,
 * and a junction wherever OpenMP orders one task after others. It has the orderings that the
 * program asked for, and none that the schedule happened to add. The profile's span is its longest
 * path, and the sanitizer is told its edges.
 *
 * A task signals a junction before the runtime's own release, and awaits it after the runtime's
 * acquire. So a junction needs no ordering of its own, and nobody ever blocks on one. */
#ifndef FJOMP_OBSERVE_RECORD_H
#define FJOMP_OBSERVE_RECORD_H

#include "omp/observe/constructs.h"
#include "omp/observe/hooks.h"
#include "omp/observe/track.h"

/* It lies on the heap, so that the sanitizer forgets it afterwards. */
struct fjomp_junction {
    _Atomic uint64_t span;
};

struct fjomp_region_record {
    struct fjomp_junction start;
    struct fjomp_junction phases[2];   /* barriers use them in turn */
    struct fjomp_record *encountering; /* NULL for a thread's initial task */
    void (*fn)(void *);
    uint64_t began;
    unsigned size;
    unsigned depth;       /* how many parallel regions it is in, counting itself */
    bool is_parallel;     /* and not an initial task, as of a target region */
    bool serial;          /* it would have one thread on any machine */
    uint64_t thread_span; /* if so, of what that thread did last */
    fj_lock lock;         /* guards `sequences` */
    struct fjomp_sequence *sequences;
};

struct fjomp_group_record {
    struct fjomp_junction end;
    struct fjomp_group_record *outer;
};

/* The junctions that one task awaits before it starts, and those that it signals at its end. */
struct fjomp_ties {
    struct fjomp_tie *tie;
    size_t count;
};

/* See loops.c. */
struct fjomp_loop_record {
    uint64_t grain;         /* the fewest iterations that one thread could get */
    uint64_t base, longest; /* the span before the loop, and after its longest piece */
    uint64_t overlap;       /* how many further threads could share the current piece */
    bool in_piece;
    struct fjomp_sequence *sequence;
};

struct fjomp_record {
    void (*fn)(void *);
    struct fjomp_region_record *region;
    struct fjomp_group_record *group; /* the innermost one, or NULL */
    struct fjomp_junction *phase;
    struct fjomp_junction children;
    _Atomic uint64_t references; /* its own until it is complete, and its unfinished children's */

    /* Only for the thread that runs it. */
    struct fjomp_record *outer; /* that thread's running task before it */
    uint64_t span, work;        /* so far, in nanoseconds */
    uint64_t began, wait_began;
    unsigned pauses;
    bool is_explicit;
    enum fjomp_wait wait;
    struct fjomp_ties ties; /* to what it waits for */
    uint64_t ordered_loops;
    struct fjomp_accesses *accesses; /* those that its children declared */
    struct fjomp_loop_record loop;
};

/* Raises *WORD to at least VALUE. */
void fjomp_raise(_Atomic uint64_t *word, uint64_t value);

void fjomp_signal(struct fjomp_junction *junction, uint64_t span);
void fjomp_await(struct fjomp_junction *junction, struct fjomp_record *record);

/* The calling thread's running task. */
static inline struct fjomp_record *fjomp_running(void)
{
    return fjomp_track()->running;
}

/* The same, with its work and span brought up to date. */
struct fjomp_record *fjomp_running_now(void);

/* The calling thread starts to run RECORD, and ends its running task. */
void fjomp_record_begin(struct fjomp_record *record);
struct fjomp_record *fjomp_record_end(void);

/* Adds an ended task's work to its construct, and COUNT to the construct's count. */
void fjomp_record_report(const struct fjomp_record *record, unsigned count);

void fjomp_record_release(struct fjomp_record *record);

/* The running task, which the first returns, waits. */
struct fjomp_record *fjomp_wait_begin(void);
void fjomp_wait_end(enum fjomp_slice kind);

#endif
