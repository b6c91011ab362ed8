/* Teams and their members. Every thread that has called OpenMP is in one: outside any region, it is
 * the only member of its initial team. A team outlasts its region, and serves the next one. */
#ifndef FJOMP_TEAM_H
#define FJOMP_TEAM_H

#include "libfj/base/thread.h"
#include "libfj/sched/barrier.h"
#include "libfj/sched/cancel.h"
#include "omp/clauses.h"
#include "omp/combine.h"
#include "omp/events.h"
#include "omp/icvs.h"
#include "omp/loop.h"
#include "omp/settings/binding.h"
#include "omp/share.h"
#include "omp/single.h"

/* A taskgroup, or the like around an implicit task or a worksharing construct. */
struct fjomp_group {
    struct fj_taskgroup taskgroup;
    FJ_OWN_LINE struct fjomp_reductions *reductions; /* the innermost that apply, or NULL */
    struct fj_cancellation *cancellable; /* the taskgroup's that `cancel` means, or NULL */
    struct fj_cancellation cancellation;
    void *own_copies; /* a worksharing construct's, if this member frees them */
};

/* Bits of fjomp_member.mode, which is 0 or FJOMP_ALONE while tasks may take the fast paths. */
enum {
    FJOMP_UNDEFERRED = 1, /* outside any region, or in a final task */
    FJOMP_FINAL = 2,
    FJOMP_GENERAL = 4, /* cancellation or a listener needs a look at each task */
    FJOMP_ALONE = 8,   /* in a team of one */
    FJOMP_RANKED = 16, /* and its tasks may have priorities */
};

/* Where a team waits for its next region. See team_pool.c. */
struct fjomp_team_slot {
    _Atomic(struct fjomp_team *) team;
    unsigned size; /* of the nested team that its member last put there */
    bool is_outermost;
};

/* The teams that a member keeps for the regions that it starts. */
struct fjomp_nested {
    struct fjomp_team *solo; /* for those of one thread */
    /* For the others: `own_slot`. But a team of one uses its outer member's, idle meanwhile. */
    struct fjomp_team_slot *slot, own_slot;
};

/* Who runs a member other than the first. See workers.c. */
struct fjomp_runner {
    struct fjomp_thread *thread;
    fj_lock lock;
};

/* Only the member's own thread uses what follows `worker`. */
struct fjomp_member {
    struct fj_worker worker; /* its context is the running task's ICVs, or NULL for the region's */
    unsigned char mode;
    struct fjomp_team *team;
    struct fjomp_single_cursor singles;
    struct fjomp_share_cursor share;
    struct fjomp_loop_state loop;
    struct fjomp_clauses clauses;
    struct fjomp_reducing reducing;
    struct fjomp_placement placement;

    struct fjomp_nested nested;
    struct fjomp_runner runner;

    struct fjomp_group root;
    struct fjomp_combining combining;
    FJ_OWN_LINE void *arguments[16]; /* a face's, for the workers of the regions that it starts */
};

/* What the members share besides their code. It is rewritten only when it differs from the last
 * region's, so it has no padding. */
struct fjomp_region {
    struct fjomp_icvs icvs;
    struct fjomp_member *outer;   /* the member that met the construct, or NULL */
    _Atomic unsigned *extra_busy; /* threads at work in the contention group, less one */
    struct fjomp_reductions *reductions;
    unsigned level, active_level;
    unsigned cpus;   /* that this team can expect for itself */
    unsigned policy; /* an omp_proc_bind_t */
};

struct fjomp_team {
    struct fj_arena arena;

    /* See workers.c. */
    struct fjomp_start {
        FJ_OWN_LINE _Atomic uint64_t word; /* generation << 32 | size */
        void (*fn)(void *);
        void *data;
        uint64_t first_share, singles; /* where the members' counts begin */
        uint64_t float_mode;           /* if it is nested */
        bool is_nested, show_affinity;
    } start;

    FJ_OWN_LINE struct fjomp_region region;
    const struct fjomp_settings *settings;
    _Atomic uint64_t cancelled_phase; /* in which a loop or sections construct was cancelled */
    struct fjomp_combined_loop combined;

    /* The primary thread's. */
    FJ_OWN_LINE unsigned size;
    void *observed; /* the listeners' slot for the region */
    struct fjomp_primary {
        unsigned threads;  /* so many members have one, the first included */
        unsigned reserved; /* its part of extra_busy */
        bool is_nested;    /* in a region of several threads */
        bool unbinds;      /* it is bound only until this region ends */
        struct fjomp_shown {
            unsigned size, policy;
        } shown;                /* of its last outermost region, for OMP_DISPLAY_AFFINITY */
        uint64_t started;       /* start.word, without a look at its line */
        _Atomic uint64_t ended; /* that of the last region that has */
        _Atomic unsigned extra_busy;
    } primary;

    /* Changed under the pool's lock. */
    FJ_OWN_LINE struct fjomp_pooled {
        struct fjomp_team_slot *slot;
        struct fjomp_team *next, **link;
    } pooled;

    struct fjomp_singles singles;
    _Atomic(struct fjomp_abandoned *) abandoned; /* see reduction.c */
    struct fj_barrier barrier, gather;
    struct fjomp_shares shares;
};

/* NULL if the thread has not needed its initial team yet. */
static inline struct fjomp_member *fjomp_member_if_any(void)
{
    return (struct fjomp_member *)fj_self->worker[FJ_TEAMS];
}

struct fjomp_member *fjomp_member_create_initial(void);

static inline struct fjomp_member *fjomp_member(void)
{
    struct fjomp_member *member = fjomp_member_if_any();
    return FJ_LIKELY(member) ? member : fjomp_member_create_initial();
}

static inline struct fjomp_member *fjomp_team_member(const struct fjomp_team *team, unsigned index)
{
    return (struct fjomp_member *)fj_arena_worker(&team->arena, index);
}

static inline unsigned fjomp_team_size(const struct fjomp_team *team)
{
    return fj_load(&team->arena.size, relaxed);
}

static inline const struct fjomp_icvs *fjomp_member_icvs(const struct fjomp_member *member)
{
    return member->worker.context ? member->worker.context : &member->team->region.icvs;
}

/* The running task's, for reading. The first call in a process reads the environment. */
static inline const struct fjomp_icvs *fjomp_icvs(void)
{
    return fjomp_member_icvs(fjomp_member());
}

/* A team of one member, which has not begun. */
struct fjomp_team *fjomp_team_new(void);
struct fjomp_member *fjomp_member_new(struct fjomp_team *team);

/* TEAM has no threads, and its members keep no teams. */
void fjomp_team_free(struct fjomp_team *team);

/* The calling thread begins, and ends, MEMBER's implicit task. */
void fjomp_member_begin(struct fjomp_member *member);
void fjomp_member_end(struct fjomp_member *member);

/* Returns false if the region has been cancelled. */
bool fjomp_barrier(struct fjomp_member *member);

#endif
