/* Everything that is measured of one process, in one block of memory with no pointer that a reader
 * needs. Under fjrun the block is a file, so the reports can be made even if the process dies.
 *
 * Each thread writes only its own track, and what hangs from it. A reader may run at any time: an
 * object is filled before its link or count is stored (release), and the reader acquires those. */
#ifndef REPORTS_FIGURES_H
#define REPORTS_FIGURES_H

#include "tools/reports/system.h"

#include <limits.h>

/* An offset in the block, or 0. */
typedef uint32_t place;

/* What a thread's time goes to. */
enum use {
    WORK,
    SERIAL_CODE,
    IMBALANCE,
    LOCKS,
    NO_TASKS,
    THROTTLING,
    RUNTIME,
    NO_CPU,
    MEASURING,
    USES,
    NO_REGION = USES, /* which the reader infers as SERIAL_CODE */
    NO_THREAD,
};

/* The first four are known by a function, and the rest by a return address. */
enum site_kind {
    SERIAL_SITE, /* the code before a region, or with no function, after the last */
    START_SITE,  /* the same, before the first region */
    REGION_SITE,
    TASK_SITE,
    BARRIER_SITE,
    TASKWAIT_SITE,
    TASKGROUP_SITE,
    CREATION_SITE,
    LOCK_SITE,
    CRITICAL_SITE,
    ATOMIC_SITE,
    ORDERED_SITE,
    POOL_SITE, /* calls of a pool, and its threads between tasks */
    BEFORE_POOL_SITE,
};

/* One track's figures for one place in the program. Times are in nanoseconds. */
struct tally {
    place next, next_in_bucket, file;
    enum site_kind kind;
    uint64_t key;     /* its kind, and its address in the process */
    uint64_t address; /* as its file gives it */
    _Atomic uint64_t time[USES];
    _Atomic uint64_t count, longest;
    _Atomic uint64_t span;              /* its part of the track's longest chain */
    _Atomic uint64_t wall, thread_time; /* of outermost regions, and that times their sizes */
    struct site *site;                  /* the reader's */
};

enum counter {
    REGIONS,
    NESTED_REGIONS,
    LARGEST_TEAM,
    CREATED,
    AT_ONCE,
    RAN,
    MOVED,
    STEALS,
    SLEEPS,
    POOL_TASKS,
    POOL_VISITS,
    BUSY,
    IDLE,
    REGION_WORK,
    DIVISIBLE_WORK, /* the part of that in tasks and in chunks of loops */
    SPAN,           /* the longest that any task has had here */
    REGION_SPAN,    /* the sum over its outermost regions that have ended */
    OPEN_SPAN,      /* one more than the span before the one that has not, or 0 */
    DROPPED,
    COUNTERS,
};

enum slice_kind {
    REGION_SLICE,
    MEMBER_SLICE,
    TASK_SLICE,
    POOL_TASK_SLICE,
    BARRIER_SLICE,
    TASKWAIT_SLICE,
    TASKGROUP_SLICE,
    IDLE_SLICE,
    CREATE_MARK, /* a tiny slice at the tail of an arrow */
    STEAL_ARROW,
    DEPENDENCE_ARROW,
    POOL_SLICE, /* never shown */
};

struct slice {
    uint64_t began;
    union {
        uint64_t ended;
        const void *owner; /* while it is open */
    };
    place tally;
    uint32_t from; /* the track where an arrow begins */
    enum slice_kind kind;
};

enum { PAGE_SLICES = 64, TRACE_PAGES = 1 << 14 };

struct page {
    _Atomic place next;
    _Atomic unsigned count;
    struct slice slice[PAGE_SLICES];
};

/* One thread's figures. After that thread's exit, it serves a new one. */
struct track {
    _Atomic place next, tallies, pages;
    unsigned number;
    _Atomic uint64_t counter[COUNTERS];

    /* What it has been doing since its last look at the clock. */
    _Atomic uint64_t since;
    _Atomic enum use use;
    _Atomic place tally;
    /* Written by the thread that ends a region: when the wait in its last barrier was over. */
    _Atomic uint64_t cutoff;

    _Atomic place open; /* the slices that have not ended, outermost first */
    _Atomic unsigned open_count;

    /* Only for its thread. */
    unsigned open_room;
    struct page *last_page;
    place buckets[256]; /* of its tallies */
    place last_file;
    struct track *next_free;
    bool is_idle, awaits_pool;
    uint64_t idle_since, pool_clock;
    uint64_t preempted, preempted_at; /* the system's figure, and when it was read */
    uint64_t preempted_lately;        /* since it last worked */
};

struct figures {
    _Atomic uint64_t format; /* stored last; it differs between releases */
    size_t size;
    _Atomic size_t used;
    _Atomic place tracks;
    _Atomic bool is_active; /* it has met a region, a task or a pool */
    _Atomic bool is_reported;
    bool is_forked;

    bool stats, profile, trace, json;
    char trace_path[PATH_MAX], output_path[PATH_MAX]; /* absolute, or empty */
    char program[NAME_MAX + 1], host[HOST_NAME_MAX + 1];
    int rank;
    struct birth process, leader; /* see trace_file.c */

    uint64_t began, began_of_day; /* the same moment, on the stopwatch and in Unix time */
    uint64_t run_before;          /* the first thread's CPU time until then */
    uint64_t inherited_span;

    /* See timeline.c. */
    FJ_OWN_LINE _Atomic uint64_t shortest_slice;
    _Atomic uint64_t whole_until;
    FJ_OWN_LINE _Atomic int pages_left;
};

static inline bool is_serial(enum site_kind kind)
{
    return kind == SERIAL_SITE || kind == START_SITE || kind == BEFORE_POOL_SITE;
}

static inline void *at(const struct figures *figures, place offset)
{
    return offset ? (char *)figures + offset : NULL;
}

static inline place place_of(const struct figures *figures, const void *object)
{
    return object ? (place)((const char *)object - (const char *)figures) : 0;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declarator */
#define EACH_TRACK(track, figures)                                                 \
    const struct track *track = at(figures, fj_load(&(figures)->tracks, acquire)); \
    track;                                                                         \
    track = at(figures, fj_load(&track->next, acquire))
/* NOLINTEND(bugprone-macro-parentheses) */

/* For a word that only the calling thread writes. */
static inline void add(_Atomic uint64_t *word, uint64_t amount)
{
    fj_store(word, fj_load(word, relaxed) + amount, relaxed);
}

static inline void raise_to(_Atomic uint64_t *word, uint64_t value)
{
    if (value > fj_load(word, relaxed))
        fj_store(word, value, relaxed);
}

static inline uint64_t elapsed(uint64_t from, uint64_t to)
{
    return to > from ? to - from : 0;
}

/* Zeroed, in a new file in SPOOL unless that is NULL or fails. NULL if there is no memory. */
struct figures *figures_create(const char *spool, bool trace, char **path);
void figures_publish(struct figures *figures);

/* A private view of another process's, or NULL if the file is not complete yet. */
struct figures *figures_read(const char *path);

/* Zeroed, and on lines of its own. NULL if the block is full. */
void *figures_allocate(struct figures *figures, size_t size);

/* How much of the time from the track's last look at the clock until NOW counts for its use. */
uint64_t open_time(const struct track *track, uint64_t now);
bool counts_as_busy(enum use use);

uint64_t counter_of(const struct track *track, enum counter counter, uint64_t now);
uint64_t sum_of(const struct figures *figures, enum counter counter);
uint64_t most_of(const struct figures *figures, enum counter counter);

#endif
